# Random numbers, by SplitMix64. The caller owns the state, so one seed gives one result.

from libc.stdint cimport uint64_t

from ..base.assertions cimport ensure
from ..base.containers cimport swap
from .patch cimport Pocket

ctypedef Pocket* PocketLink

ctypedef fused Item:
    int
    PocketLink


cdef inline uint64_t draw(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = state[0]
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


cdef inline int draw_below(uint64_t* state, int limit) noexcept nogil:
    ensure(limit > 0)
    return <int>(((draw(state) >> 32) * <uint64_t>limit) >> 32)


cdef inline double draw_fraction(uint64_t* state) noexcept nogil:
    """From 0 up to, but never, 1."""
    return <double>(draw(state) >> 32) / 4294967296.0


cdef inline void shuffle(uint64_t* state, Item* items, int count) noexcept nogil:
    cdef int last
    for last in range(count - 1, 0, -1):
        swap(items[last], items[draw_below(state, last + 1)])
