"""Join, transform and weld loose triangles, the form that every reader gives, and cut polygons into them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._support.extras import needing
from .limits import check_count

Triangles = NDArray[np.float64]  # shape (n, 3, 3): triangle, corner, axis


def joined(parts: Iterable[Triangles]) -> Triangles:
    """Stops drawing on `parts` as soon as they are too many."""
    kept, count = [np.empty((0, 3, 3))], 0
    for part in parts:
        count += len(part)
        check_count(count)
        kept.append(part)
    return np.concatenate(kept)


def transformed(triangles: Triangles, matrix: NDArray[np.float64]) -> Triangles:
    return np.asarray(triangles @ matrix[:3, :3].T + matrix[:3, 3])


def welded(triangles: Triangles) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Vertices in the order of z, y and x, and faces, with one vertex for all corners at the same place."""
    corners = triangles.reshape(-1, 3)
    x, y, z = corners.T
    # One key sorts far faster than three, and brings nearly all repeats together.
    fewer, places = _without_repeats(corners, np.argsort(x + np.e * y + np.pi * z))
    vertices, final_places = _without_repeats(fewer, np.lexsort(fewer.T))
    return vertices + 0.0, final_places[places].reshape(-1, 3)  # with no -0.0, whichever repeat was kept


def _without_repeats(
    points: NDArray[np.float64], order: NDArray[np.intp]
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The points in that order, less each that equals the one before, and where each has gone."""
    ordered = points.take(order, axis=0)
    x, y, z = (ordered[1:] != ordered[:-1]).T
    is_new = np.append(True, x | y | z)
    places = np.empty(len(points), dtype=np.int64)
    places[order] = np.cumsum(is_new) - 1
    return ordered.compress(is_new, axis=0), places


def triangulated(corners: NDArray[np.float64], corner_counts: ArrayLike) -> Triangles:
    """Cut up polygons, whose corners follow each other in `corners`."""
    counts = np.asarray(corner_counts, dtype=np.int64)
    starts = np.cumsum(counts) - counts
    return joined(
        _cut(corners.take(starts[counts == count, None] + np.arange(count), axis=0))
        for count in np.unique(counts[counts >= 3])
    )


def _cut(polygons: NDArray[np.float64]) -> Triangles:
    """A fan would close the mouth of a concave polygon, such as a bucket's side plate."""
    if polygons.shape[1] == 3:
        return polygons
    fans = polygons[:, [(0, corner, corner + 1) for corner in range(1, polygons.shape[1] - 1)]]
    turns = np.cross(fans[:, :, 1] - fans[:, :, 0], fans[:, :, 2] - fans[:, :, 0])
    normals = turns.sum(axis=1)
    folded = ((turns * normals[:, None]).sum(axis=2) < 0).any(axis=1)
    return joined([fans[~folded].reshape(-1, 3, 3), *map(_clip_ears, polygons[folded], normals[folded])])


def _clip_ears(polygon: NDArray[np.float64], normal: NDArray[np.float64]) -> Triangles:
    with needing("meshes"):
        from mapbox_earcut import triangulate_float64

    outline = np.ascontiguousarray(np.delete(polygon, abs(normal).argmax(), axis=1))
    ears: NDArray[np.uint32] = triangulate_float64(outline, np.array([len(outline)], dtype=np.uint32))
    return np.asarray(polygon[ears.reshape(-1, 3)])
