"""A reader for each format of survey or design. To add one, list it in `by_suffix`."""
