# A pose as seven lengths, which can be added and averaged, for measuring noise and filtering it.

from libc.math cimport sqrt

cdef enum:
    LEVER = 4  # metres
    FIRST_TURN = 3
    AXES = 7


cdef struct Coordinates:
    # A position, and a quaternion that is scaled to give the metres that a turn moves a point at LEVER.
    double along[AXES]


cdef inline Coordinates zero() noexcept:
    cdef Coordinates a
    cdef int axis
    for axis in range(AXES):
        a.along[axis] = 0
    return a


cdef inline Coordinates plus(Coordinates a, Coordinates b) noexcept:
    cdef int axis
    for axis in range(AXES):
        a.along[axis] += b.along[axis]
    return a


cdef inline Coordinates times(double factor, Coordinates a) noexcept:
    cdef int axis
    for axis in range(AXES):
        a.along[axis] *= factor
    return a


cdef inline Coordinates minus(Coordinates a, Coordinates b) noexcept:
    return plus(a, times(-1, b))


cdef inline double dot(Coordinates a, Coordinates b, int first, int end) noexcept:
    """Over the axes from `first` up to `end`."""
    cdef double total = 0
    cdef int axis
    for axis in range(first, end):
        total += a.along[axis] * b.along[axis]
    return total


cdef inline double length(Coordinates a) noexcept:
    return sqrt(dot(a, a, 0, AXES))
