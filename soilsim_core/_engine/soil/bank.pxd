from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.relief cimport ABYSS, SKY
from ..data.ground cimport History, note_level
from ..data.patch cimport GROUND, Pocket, history_of, was_under_steel
from ..data.world cimport World, wake_lowered
from .loosening cimport book_loosened, loosen_bank, loosen_fill


cdef void crumble_beside(World* world, Pocket* target) noexcept nogil
cdef void fail_around(World* world, Pocket* target) noexcept nogil
cdef void collapse_faces(World* world, int64_t loosened_before) noexcept nogil
cdef bint is_undermining(World* world, Pocket* target, Pocket* bank, int direction) noexcept nogil


cdef inline int64_t loosen(World* world, Pocket* pocket, int64_t level) noexcept nogil:
    """Lower the floor to `level`, and return the soil that swelling adds, for the caller to place."""
    if pocket.floor <= level:
        return 0
    ensure(pocket.owner == GROUND)
    cdef int64_t added
    if world.strata_count or world.books.compacted:
        added = loosen_bank(world, pocket, level)
    else:
        added = book_loosened(world, pocket.floor - level, world.material.swell)
    pocket.floor = level
    return added


cdef inline int64_t cut_down(World* world, Pocket* pocket, int64_t level) noexcept nogil:
    """Take away all the soil above `level`, and return the room that it takes when loose."""
    cdef int64_t amount = pocket.surface - level
    ensure(amount >= 0)
    if pocket.owner == GROUND:
        if world.books.compacted:
            amount += loosen_fill(world, pocket, level)
        amount += loosen(world, pocket, level)
        note_cut(world, pocket, level)
    pocket.surface, pocket.floor = level, min(pocket.floor, level)
    wake_lowered(world, pocket)
    return amount


cdef inline void note_cut(World* world, const Pocket* ground, int64_t level) noexcept nogil:
    """Ground that is pressed rather than cut remembers the level to which it would spring back."""
    cdef History* history = history_of(&world.scratch.patch, ground)
    history.rebound = max(history.rebound, min(ground.surface, SKY)) if was_under_steel(ground) else ABYSS
    note_level(history, ground.floor, level)
