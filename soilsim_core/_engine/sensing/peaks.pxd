# A pyramid of the ground's highest levels, over which a ray leaps.
#
# A block of rank r holds 2^r by 2^r squares of surface.pxd. Each peak is worked out when a ray first asks for
# it, and forgotten when its ground changes, so the cost follows what is seen and not the site.

from libc.stdint cimport int32_t, uint64_t

from ..base.relief cimport ABYSS
from ..data.ground cimport Ground

cdef enum:
    LEAST_RANK = 2
    RANKS = 18  # the last has one block for the largest site


cdef class Peaks:
    cdef object storage
    cdef int32_t* known[RANKS]  # each rank's peaks, counted from just under ABYSS, so that 0 is unknown
    cdef int rows[RANKS]
    cdef int columns[RANKS]
    cdef int top_rank
    cdef uint64_t revision  # of the ground

    cdef void catch_up(self, Ground* ground) noexcept nogil
    cdef int32_t find(self, Ground* ground, int rank, int row, int column) noexcept nogil


cdef inline int32_t peak_of(Peaks peaks, Ground* ground, int rank, int row, int column) noexcept nogil:
    """No less than the highest level in a block."""
    cdef int32_t* known = &peaks.known[rank][row * peaks.columns[rank] + column]
    if not known[0]:
        known[0] = peaks.find(ground, rank, row, column) - (ABYSS - 1)
    return known[0] + (ABYSS - 1)
