"""The largest survey files that are read. `soilsim_core.limits` has the limits on cells."""

MAX_POINTS = 50_000_000  # in memory at once
MAX_FACES = 5_000_000  # in a file of triangles
MAX_FACE_LINES = 2**28  # lines of cells that the faces cross, summed over the faces
MAX_FACE_COVER = 2**30  # cells under the faces, summed likewise
MAX_DXF_BYTES = 2**28
MAX_PIXELS = 2**30  # of a raster, under the site
MAX_PIXELS_ACROSS_CELL = 1024
MAX_BLOCK_BYTES = 2**30  # of the part of an image that must be decoded in one go
MAX_TEXT_BYTES = 2**31
MAX_LINE_LENGTH = 2**26
