"""Interpolate a raster with holes at places that need not follow its rows."""

from libc.math cimport NAN, isnan, rint

import numpy as np


def bilinear(const double[:, :] pixels, const double[::1] u, const double[::1] v):
    """Whole numbers are the pixels' middles, and a place beyond the outermost counts as on them.

    Holes add nothing to a height, and a place is a hole if the nearest pixel is.
    """
    cdef double[::1] heights = np.empty(u.shape[0])
    cdef Py_ssize_t last_i = pixels.shape[0] - 1, last_j = pixels.shape[1] - 1, place, i, j, di, dj
    cdef double x, y, share, corner, total, weight
    for place in range(u.shape[0]):
        x, y = min(max(u[place], 0.0), <double>last_i), min(max(v[place], 0.0), <double>last_j)
        i, j, total, weight = <Py_ssize_t>x, <Py_ssize_t>y, 0, 0
        for di in range(2):
            for dj in range(2):
                corner = pixels[min(i + di, last_i), min(j + dj, last_j)]
                if not isnan(corner):
                    share = (x - i if di else 1 - (x - i)) * (y - j if dj else 1 - (y - j))
                    total, weight = total + share * corner, weight + share
        heights[place] = NAN if isnan(pixels[<Py_ssize_t>rint(x), <Py_ssize_t>rint(y)]) else total / weight
    return heights.base
