# The surveyed heights, and the limits of all heights. The array is the `Terrain`'s own, and never changes.

from libc.stdint cimport int32_t


cdef enum:
    QUANTA = 1024  # height quanta in the length of a cell
    SKY = 0x40000000  # above all steel, and all soil that is at rest
    ABYSS = -0x40000000  # below everything, and the level of a hole
    # Only soil that holes pen in can come to rest this high. Any more is booked as having left.
    HIGHEST_GROUND = 0x30000000
    HIGHEST_LOAD = 0x3C000000  # leaves room for bodies 100 m above that ground, at the smallest cells


cdef struct Relief:
    int ni, nj  # the site has columns 0 <= i < ni, 0 <= j < nj
    const int32_t* levels
    Py_ssize_t stride_i, stride_j  # in items; a flat site has one for all its columns


cdef inline bint is_on_site(const Relief* relief, int i, int j) noexcept nogil:
    return 0 <= i < relief.ni and 0 <= j < relief.nj


cdef inline int32_t surveyed_level(const Relief* relief, int i, int j) noexcept nogil:
    """ABYSS in a hole and beyond the site."""
    return relief.levels[i * relief.stride_i + j * relief.stride_j] if is_on_site(relief, i, j) else ABYSS
