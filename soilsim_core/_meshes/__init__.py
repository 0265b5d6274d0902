"""Triangles from mesh files and URDFs."""
