"""Buckets and blocks, drawn out from an outline. A bucket's origin is its edge, and it digs towards +x."""

from soilsim_core import Mesh

HOE = [(0, 0), (-0.9, 0), (-1.25, 0.2), (-1.35, 0.5), (-1.2, 0.8), (-0.9, 0.95)]
LOADER = [(0, 0), (-1.1, 0), (-1.45, 0.35), (-1.35, 0.9), (-0.9, 1.3)]
PRISM = [(0, 0), (-1.2, 0), (-1.2, 0.9)]


def shell(outline, width, is_closed=False):
    """With side plates. Unless it is closed, its mouth is from the outline's last point to its first."""
    count = len(outline)
    vertices = [(x, y, z) for y in (-width / 2, width / 2) for x, z in outline]
    faces = [(side, side + k, side + k + 1) for side in (0, count) for k in range(1, count - 1)]
    for start in range(count - 1 + is_closed):
        end = (start + 1) % count
        faces += [(start, end, count + end), (start, count + end, count + start)]
    return Mesh(vertices, faces)


def block(length, width, height=0.5):
    """Its origin is the middle of its underside."""
    outline = [(-length / 2, 0), (length / 2, 0), (length / 2, height), (-length / 2, height)]
    return shell(outline, width, is_closed=True)
