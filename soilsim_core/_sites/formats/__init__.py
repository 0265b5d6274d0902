"""A reader for each format of survey or design.

To add one, list it in `by_suffix.POINT_OR_TRIANGLE_READERS`, or give a raster a branch in `open_site` there.
"""
