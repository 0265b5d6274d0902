from libc.stdint cimport int64_t

from ..data.patch cimport Pocket
from ..data.world cimport World, spill


cdef int64_t loosen_bands(World* world, const Pocket* ground, int64_t low, int64_t high) noexcept nogil
cdef int64_t loosen_bank(World* world, const Pocket* ground, int64_t level) noexcept nogil
cdef int64_t loosen_fill(World* world, const Pocket* ground, int64_t level) noexcept nogil
cdef void loosen_slid_fill(World* world) noexcept nogil


cdef inline int64_t book_loosened(World* world, int64_t thickness, double swell) noexcept nogil:
    """Return the room that swelling adds to so much bank."""
    cdef double room = world.books.swell_remainder + thickness * swell
    cdef int64_t added = <int64_t>room
    world.books.loosened += thickness
    world.books.swollen += added
    world.books.swell_remainder = room - added
    return added


cdef inline void swell_in_place(World* world, Pocket* ground, int64_t swelling) noexcept nogil:
    """What swells past the steel above is spilled."""
    cdef int64_t fitting = min(swelling, ground.ceiling - ground.surface)
    ground.surface += fitting
    if swelling > fitting:
        spill(world, ground, swelling - fitting)
