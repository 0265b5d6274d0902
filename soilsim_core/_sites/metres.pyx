"""Turn levels into heights in metres, in one pass over them."""

from libc.math cimport NAN
from libc.stdint cimport int32_t

from .._engine.base.relief cimport ABYSS

import numpy as np


def in_metres(const int32_t[:, :] levels, double quantum, double datum):
    """With NaN for holes."""
    result = np.empty((levels.shape[0], levels.shape[1]))
    cdef double[:, ::1] heights = result
    cdef Py_ssize_t i, j
    for i in range(levels.shape[0]):
        for j in range(levels.shape[1]):
            heights[i, j] = levels[i, j] * quantum + (NAN if levels[i, j] == ABYSS else datum)
    return result
