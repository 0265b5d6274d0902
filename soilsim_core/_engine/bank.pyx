"""Bank soil, which lies under the ground's floor, stands until it is undermined. Then it comes loose.

A face may be as steep as the angle of repose, or a little steeper than it was surveyed. So a cliff stays as
it is, and a cut at its foot brings down a piece in proportion to the cut.
"""

from .flow cimport can_pass
from .lattice cimport GROUND, ground_beside
from .relief cimport surveyed_level
from .world cimport wake_raised


cdef void undermine(World* world, Pocket* target) noexcept nogil:
    """Loosen the bank that stands too high over a pocket."""
    cdef Pocket* bank
    cdef int direction
    if target.surface >= surveyed_level(&world.site.relief, target.i, target.j):
        return
    for direction in range(8):
        bank = ground_beside(&world.site, target, direction)
        if is_undermining(world, target, bank, direction):
            bank.floor = target.surface + world.slopes.settled[direction & 1] + bonus(
                world, target, bank, direction
            )
            wake_raised(world, bank)


cdef bint is_undermining(
    World* world, const Pocket* target, const Pocket* bank, int direction
) noexcept nogil:
    cdef int64_t excess = bank.floor - target.surface - world.slopes.steepest[direction & 1]
    return (
        excess > 0
        and bank.owner == GROUND
        and can_pass(bank, target)
        and excess > bonus(world, target, bank, direction)
    )


cdef inline int64_t bonus(
    World* world, const Pocket* target, const Pocket* bank, int direction
) noexcept nogil:
    """How much more of a drop than loose soil the bank has shown that it holds."""
    cdef int64_t drop = surveyed_level(&world.site.relief, bank.i, bank.j)
    drop -= surveyed_level(&world.site.relief, target.i, target.j)
    return max(0, drop - world.slopes.gentle[direction & 1])
