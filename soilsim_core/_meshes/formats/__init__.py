"""Read each format of mesh. To add one, write its module here and list it in `by_suffix`."""
