"""The topics of driven machines, and the clock that the node may own."""
