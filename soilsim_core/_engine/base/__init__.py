"""Geometry, containers, the model's constants, and the fixed properties of a site and its soil."""
