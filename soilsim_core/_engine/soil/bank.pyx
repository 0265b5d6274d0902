"""Loosen bank soil, the undisturbed soil under the ground's floor, where a cut has undermined it.

Without cohesion, a face may be as steep as the angle of repose. With it, a face may be vertical up to the
critical height, and slope on from there. Either may be a little steeper than it was surveyed. So a cliff
stays as it is, and a cut at its foot brings down a piece in proportion to the cut.

With strata, both rules hold, each for its own soils: see faces.pyx.
"""

from libc.stdint cimport int32_t

from ..base.constants cimport THIN_SCAR
from ..base.containers cimport vector
from ..base.relief cimport surveyed_level
from ..data.directions cimport STEP_I, STEP_J
from ..data.patch cimport (
    BY_STEEL, ON_RIM, WOKEN, Patch, beside_top, depth, ground_beside, i_of, is_roofed, j_of, room,
)
from ..data.patch_layout cimport grow_around
from ..data.strata cimport material_at
from ..data.world cimport wake_raised
from .faces cimport highest_face, lowest_scar
from .flow cimport can_pass
from .loosening cimport swell_in_place


cdef bint is_undermining(World* world, Pocket* target, Pocket* bank, int direction) noexcept nogil:
    if world.has_cohesionless_soil and crumbled_level(world, target, bank, direction) != SKY:
        return True
    if not world.has_cohesive_soil or target.owner != GROUND or bank.owner != GROUND:
        return False
    if room(target) <= 0:
        return not world.strata_count and bank.floor > most_beside(world, target, bank, direction, SKY)
    return (
        bank.floor > most_beside(world, target, bank, direction, target.surface)
        or most_over(world, target) < most_bank(world, target)[0]
    )


cdef void crumble_beside(World* world, Pocket* target) noexcept nogil:
    """Loosen the bank without cohesion that stands too steep over a pocket.

    The rest of a gentle face follows, a column at a time, as this soil slides away. A steep one waits for
    `collapse_faces`, or each thin slice would run down it by itself. But a thick slice cannot come loose in
    one piece, so it goes on at once wherever the face has been laid bare.
    """
    cdef Pocket* bank
    cdef int64_t level
    cdef bint is_steep, is_bared
    cdef int direction
    if not (target.flags & BY_STEEL or is_below_bank(world, target)):
        return
    for direction in range(8):
        bank = ground_beside(&world.scratch.patch, target, direction)
        level = crumbled_level(world, target, bank, direction)
        if level != SKY:
            is_steep = was_steep(world, target, direction) or world.scratch.is_collapsing
            is_bared = target.owner == GROUND and depth(target) <= 0
            if is_steep and not (is_bared and bank.surface - level > THIN_SCAR):
                world.scratch.undercut.push_back(target)
                return
            loosen_in_place(world, bank, level)
            wake_raised(world, bank)


cdef inline bint is_below_bank(World* world, const Pocket* top) noexcept nogil:
    """A quick test, which most pockets on a slope of loose soil fail."""
    cdef int32_t highest = ABYSS
    cdef int direction
    for direction in range(8):
        highest = max(highest, beside_top(&world.scratch.patch, top, direction).floor)
    return highest - top.surface > world.slopes.steepest[0]


cdef void collapse_faces(World* world, int64_t loosened_before) noexcept nogil:
    """Loosen the thin scars over the undercut pockets in one piece, and the first column of any other.

    That counts on the loosened soil sliding away. Since it may not, the scars spread only until they have
    doubled the bank that has come loose since `loosened_before`.
    """
    cdef vector[Pocket*]* failing = &world.scratch.failing
    cdef Pocket* target
    cdef Pocket* bank
    cdef size_t index = 0
    cdef int64_t level
    cdef int direction
    for target in world.scratch.undercut.data()[:world.scratch.undercut.size()]:
        for direction in range(8):
            bank = ground_beside(&world.scratch.patch, target, direction)
            level = crumbled_level(world, target, bank, direction)
            if level != SKY:
                loosen_in_place(world, bank, level)
                if depth(bank) <= THIN_SCAR:
                    failing.push_back(bank)
                else:
                    wake_raised(world, bank)
    world.scratch.undercut.clear()
    world.scratch.is_collapsing = True
    cdef int64_t most = 2 * world.books.loosened - loosened_before
    while index < failing.size() and world.books.loosened < most:
        target, index = failing[0][index], index + 1
        if target.flags & ON_RIM:
            target = grow_around(world, target)
        if is_roofed(target):
            continue
        for direction in range(8):
            bank = ground_beside(&world.scratch.patch, target, direction)
            level = scar_level(world, target, target.floor, bank, direction)
            if level != SKY:
                loosen_in_place(world, bank, level)
                failing.push_back(bank)
    # From the top down, so that the soil gathers as it goes.
    while not failing.empty():
        wake_raised(world, failing.back())
        failing.pop_back()


cdef inline bint was_steep(World* world, const Pocket* target, int direction) noexcept nogil:
    """As it was surveyed: so steep that loose soil would slide off a scar in it."""
    cdef int64_t drop = world.slopes.settled[direction & 1] + extra_drop(world, target, direction)
    return drop > world.slopes.steepest[direction & 1]


cdef inline int64_t crumbled_level(
    World* world, const Pocket* target, const Pocket* bank, int direction
) noexcept nogil:
    cdef int64_t level = scar_level(world, target, target.surface, bank, direction)
    return level if level != SKY and can_pass(bank, target) else SKY


cdef inline int64_t scar_level(
    World* world, const Pocket* target, int64_t foot, const Pocket* bank, int direction
) noexcept nogil:
    """To which the bank crumbles over a level in the target's column, or SKY if it stands."""
    cdef const Patch* patch = &world.scratch.patch
    cdef int diagonal = direction & 1
    if bank.floor - foot <= world.slopes.steepest[diagonal] or bank.owner != GROUND:
        return SKY
    cdef int64_t extra = extra_drop(world, target, direction)
    return lowest_scar(world, i_of(patch, bank), j_of(patch, bank), bank.floor, foot, extra, diagonal)


cdef void fail_around(World* world, Pocket* target) noexcept nogil:
    """Spread a cone from the critical height over the target, for as far as it is the lowest so far.

    The patch may grow. With strata, the columns beside the target may be weaker than its own.
    """
    cdef vector[Pocket*]* failing = &world.scratch.failing
    cdef int64_t foot = target.surface, level
    cdef Pocket* bank
    cdef size_t index = 0
    cdef int direction
    if target.owner != GROUND:
        return
    level = most_over(world, target)
    if level >= most_bank(world, target)[0] and not world.strata_count:
        return
    most_bank(world, target)[0] = min(level, most_bank(world, target)[0])
    failing.push_back(target)
    while index < failing.size():
        target, index = failing[0][index], index + 1
        if target.flags & ON_RIM:
            target = grow_around(world, target)
        for direction in range(8):
            bank = ground_beside(&world.scratch.patch, target, direction)
            if bank.owner != GROUND or most_bank(world, bank)[0] <= most_bank(world, target)[0]:
                continue
            level = most_beside(world, target, bank, direction, min(foot, target.surface))
            if level < most_bank(world, bank)[0]:
                most_bank(world, bank)[0] = level
                bank.flags |= WOKEN
                if bank.floor > level:
                    loosen_in_place(world, bank, level)
                    wake_raised(world, bank)
                failing.push_back(bank)
    failing.clear()


cdef inline int32_t* most_bank(World* world, const Pocket* ground) noexcept nogil:
    return &history_of(&world.scratch.patch, ground).most_bank


cdef inline int64_t most_over(World* world, const Pocket* target) noexcept nogil:
    """The top of the highest face that stands over a pocket."""
    cdef const Patch* patch = &world.scratch.patch
    if not world.strata_count:
        return target.surface + world.material.critical_height
    return highest_face(world, i_of(patch, target), j_of(patch, target), target.surface)


cdef inline int64_t most_beside(
    World* world, const Pocket* target, const Pocket* bank, int direction, int64_t foot
) noexcept nogil:
    """On the cone. But a column of stronger strata stands as high over the cone's foot as it can itself."""
    cdef int64_t level = most_bank(world, target)[0] + extra_drop(world, target, direction)
    if not world.strata_count:
        return level + world.material.standing[direction & 1]
    cdef int i = i_of(&world.scratch.patch, bank), j = j_of(&world.scratch.patch, bank)
    level += material_at(world, i, j, level + 1).standing[direction & 1]
    return level if level >= most_bank(world, bank)[0] else max(level, highest_face(world, i, j, foot))


cdef inline int64_t extra_drop(World* world, const Pocket* target, int direction) noexcept nogil:
    """How much more of a drop than loose soil the bank beside a pocket has shown that it holds."""
    cdef const Patch* patch = &world.scratch.patch
    cdef int i = i_of(patch, target), j = j_of(patch, target)
    cdef int64_t drop = surveyed_level(&world.ground.relief, i + STEP_I[direction], j + STEP_J[direction])
    drop -= surveyed_level(&world.ground.relief, i, j)
    return max(0, drop - world.slopes.gentle[direction & 1])


cdef inline void loosen_in_place(World* world, Pocket* bank, int64_t level) noexcept nogil:
    swell_in_place(world, bank, loosen(world, bank, level))
