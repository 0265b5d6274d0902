"""A reader for each format of mesh. To add one, list it in `by_suffix`."""
