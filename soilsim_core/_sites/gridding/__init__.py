"""Lay rasters, points and triangles on a site's cells."""
