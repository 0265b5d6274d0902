# A pyramid of planes that lie just over the ground, above which a ray may leap.
#
# A block of rank r holds 2^r by 2^r squares of surface.pxd. Its roof is worked out when a ray first asks for
# it, and forgotten when its ground changes, so the cost follows what is seen and not the site.

from libc.stdint cimport int16_t, int32_t, uint64_t

from ..data.ground cimport Ground

cdef enum:
    # A ray takes longer to go down through more ranks than to cross more blocks.
    LEAST_RANK = 3
    RANK_STEP = 2
    RANKS = 18  # the last has one block for the largest site


cdef struct Roof:
    # In quanta. It slopes with the ground, since a level one would stand far above the foot of a hillside.
    int32_t level  # at the block's first corner; never 0, which is that of a roof that is not yet known
    int16_t rise_i, rise_j  # over a square


cdef class Roofs:
    cdef object storage
    cdef Roof* known[RANKS]
    cdef int rows[RANKS]
    cdef int columns[RANKS]
    cdef int top_rank
    cdef uint64_t revision  # of the ground

    cdef void catch_up(self, Ground* ground) noexcept nogil


cdef Roof find_roof(Ground* ground, int i, int j, int side) noexcept nogil


cdef inline Roof roof_over(Roofs roofs, Ground* ground, int rank, int i, int j) noexcept nogil:
    """That of the block whose first square this is."""
    cdef Roof* roof = &roofs.known[rank][(i >> rank) * roofs.columns[rank] + (j >> rank)]
    if not roof.level:
        roof[0] = find_roof(ground, i, j, 1 << rank)
    return roof[0]
