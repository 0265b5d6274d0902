# Random numbers, by a linear congruential generator, whose upper bits are sound. The caller owns the state.

from libc.stdint cimport uint32_t, uint64_t

from ..base.assertions cimport ensure
from ..base.containers cimport swap
from .patch cimport Pocket

ctypedef Pocket* PocketLink

ctypedef fused Item:
    int
    PocketLink


cdef inline uint64_t draw(uint64_t* state) noexcept nogil:
    """32 random bits."""
    state[0] = state[0] * 0xD1342543DE82EF95ULL + 0x9E3779B97F4A7C15ULL
    return state[0] >> 32


cdef inline int draw_below(uint64_t* state, int limit) noexcept nogil:
    ensure(limit > 0)
    return <int>((draw(state) * <uint64_t>limit) >> 32)


cdef inline double draw_fraction(uint64_t* state) noexcept nogil:
    """From 0 up to, but never, 1."""
    return <double><uint32_t>draw(state) / 4294967296.0


cdef inline void shuffle(uint64_t* state, Item* items, int count) noexcept nogil:
    cdef int last
    for last in range(count - 1, 0, -1):
        swap(items[last], items[draw_below(state, last + 1)])
