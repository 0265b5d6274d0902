"""Convert the angle of repose into the drops from cell to cell at which soil slides and comes to rest."""

from libc.math cimport sqrt, tan

from .constants cimport DIAGONAL_STEP, GENTLE_SLOPE, SETTLED_SLOPE, STEEPEST_SLOPE
from .relief cimport QUANTA


cdef Slopes slopes_at(double repose_angle) noexcept nogil:
    cdef Slopes slopes
    cdef double step
    cdef int diagonal, salt, direction
    slopes.repose = tan(repose_angle) * QUANTA
    for diagonal in range(2):
        step = DIAGONAL_STEP if diagonal else 1
        slopes.steepest[diagonal] = <int>(slopes.repose * STEEPEST_SLOPE * step)
        slopes.settled[diagonal] = <int>(slopes.repose * SETTLED_SLOPE * step)
        slopes.gentle[diagonal] = <int>(slopes.repose * GENTLE_SLOPE * step)
    slopes.shortcut = <int>(slopes.settled[0] * (1 + DIAGONAL_STEP - sqrt(5)))
    for salt in range(8):
        for direction in range(8):
            slopes.costs[salt][direction] = slopes.steepest[direction & 1] * KEY_SCALE
            slopes.costs[salt][direction] += (direction ^ salt) * 8 + direction
    return slopes
