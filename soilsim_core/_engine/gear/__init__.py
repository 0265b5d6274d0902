"""Wheels and tracks, which bear on the ground through pads, and leave ruts in it."""
