from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.relief cimport ABYSS, SKY
from ..data.ground cimport History, note_level
from ..data.patch cimport GROUND, Pocket, history_of, was_under_steel
from ..data.world cimport World, wake_lowered


cdef void undermine(World* world, Pocket* target) noexcept nogil
cdef void collapse_faces(World* world, int64_t loosened_before) noexcept nogil
cdef bint is_undermining(World* world, Pocket* target, Pocket* bank, int direction) noexcept nogil


cdef inline int64_t loosen(World* world, Pocket* pocket, int64_t level) noexcept nogil:
    """Lower the floor to `level`, and return the soil that swelling adds, for the caller to place."""
    if pocket.floor <= level:
        return 0
    ensure(pocket.owner == GROUND)
    cdef double room = world.books.swell_remainder + (pocket.floor - level) * world.material.swell
    cdef int64_t added = <int64_t>room
    world.books.loosened += pocket.floor - level
    world.books.swollen += added
    world.books.swell_remainder = room - added
    pocket.floor = level
    return added


cdef inline int64_t cut_down(World* world, Pocket* pocket, int64_t level) noexcept nogil:
    """Take away all the soil above `level`, and return the room that it takes when loose.

    Ground that is pressed rather than cut remembers the level to which it would spring back.
    """
    cdef int64_t amount = pocket.surface - level
    cdef History* history
    ensure(amount >= 0)
    if pocket.owner == GROUND:
        amount += loosen(world, pocket, level)
        history = history_of(&world.scratch.patch, pocket)
        history.rebound = max(history.rebound, min(pocket.surface, SKY)) if was_under_steel(pocket) else ABYSS
        note_level(history, pocket.floor, level)
    pocket.surface, pocket.floor = level, min(pocket.floor, level)
    wake_lowered(world, pocket)
    return amount
