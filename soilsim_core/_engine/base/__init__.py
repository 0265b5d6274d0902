"""Geometry, containers, and the constants of a site and its soil."""
