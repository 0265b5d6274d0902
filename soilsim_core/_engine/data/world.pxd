# Everything that a simulator holds, and the one way in which a stage hands soil to a pocket.

from libc.stdint cimport int32_t, int64_t, uint64_t

from ..base.assertions cimport ensure
from ..base.containers cimport vector
from ..base.geometry cimport Vec
from ..base.material cimport Material
from .body cimport NONE, Body, Footprint
from .contacts cimport Contact
from .lattice cimport LOWERED, RAISED, VOID, Lattice, Pocket, is_overfull


cdef struct Parcel:
    # Soil that is between pockets.
    Vec point
    int64_t amount


cdef struct Span:
    # Steel in one column, while a body is being placed.
    int32_t bottom, top, floor, face
    int32_t above  # the next span up, or -1


cdef struct Visit:
    # A pocket that an avalanche or a growing pile reaches.
    Pocket* pocket
    int64_t run  # the height that a slope loses on the way here
    int64_t level  # its surface plus `run`: on an even slope, every level is the same


cdef struct Pressed:
    # A pocket that has WAS_UNDER_STEEL set.
    Pocket* pocket
    bint was_full


cdef struct Footing:
    # Soil close under a contact that may press it. In cells.
    Contact* press
    Pocket* soil
    Vec normal  # of the steel
    double area, height, gap


cdef struct Slopes:
    # Drops in quanta, to a straight neighbour and to a diagonal one.
    int64_t steepest[2]  # soil slides beyond this
    int64_t settled[2]  # and comes to rest at this
    int64_t shortcut  # less this at a bend, which soil would cut; without it, piles have eight sides
    double repose  # quanta per cell, between the two
    int64_t gentle[2]  # no slide cuts into ground that is this steep or less


cdef struct Scratch:
    # Kept only to save allocations: nothing here outlives a sub-step.
    vector[Vec] vertices
    vector[Span] spans
    vector[int32_t] lowest_spans
    vector[double] row_bottoms, row_tops
    vector[Pocket*] gaps
    vector[Body*] members  # storage for a `Group`
    Footprint footprint
    vector[Parcel] strays  # carried past the body's edge
    vector[Parcel] spills  # dropped where there is no ground, or swollen where there is no room
    vector[Pressed] pressed
    vector[Pocket*] overfull
    vector[Pocket*] towers  # seen above HIGHEST_GROUND
    vector[Pocket*] raised, lowered, batch, failing
    vector[Visit] visits, frontier
    vector[Footing] footings


cdef struct World:
    Vec origin  # metres; the low corner of the site's first cell, at level 0
    double cell_size  # metres
    Slopes slopes
    Material material

    Lattice site
    Lattice air
    vector[Body] bodies
    uint64_t random_state
    double time  # from 0 to 1 along the bodies' paths

    # In cell areas times quanta.
    int64_t poured, left
    int64_t loosened, swollen  # the bank that has come loose, and the room that this has added
    double swell_remainder  # the part of a quantum that rounding has held back from `swollen`
    int64_t summit  # the ground has never been higher

    # Caches.
    int64_t gain  # of the ground, up to `gain_revision`
    uint64_t gain_revision
    uint64_t contacts_revision  # of the site, when the bodies' contacts were found
    vector[int32_t] peaks  # each tile's highest surveyed level, or SKY until it is asked for
    Scratch scratch


cdef inline bint is_moving(World* world, const Pocket* pocket) noexcept nogil:
    """Is it on steel that moves in the sub-step in hand?"""
    return pocket.owner >= 0 and world.bodies[pocket.owner].move.change != NONE


cdef inline bint is_work_done(Scratch* scratch) noexcept nogil:
    """Is no soil between pockets, and no pocket waiting for a stage?"""
    return (
        scratch.strays.empty() and scratch.spills.empty() and scratch.pressed.empty()
        and scratch.overfull.empty() and scratch.raised.empty() and scratch.lowered.empty()
    )


cdef inline void wake_raised(World* world, Pocket* pocket) noexcept nogil:
    """Have `relax` see whether soil slides out of a pocket."""
    if not pocket.flags & RAISED:
        pocket.flags |= RAISED
        world.scratch.raised.push_back(pocket)


cdef inline void wake_lowered(World* world, Pocket* pocket) noexcept nogil:
    """Have `relax` see whether soil slides into a pocket."""
    if not pocket.flags & LOWERED:
        pocket.flags |= LOWERED
        world.scratch.lowered.push_back(pocket)


cdef inline void wake(World* world, Pocket* pocket) noexcept nogil:
    wake_raised(world, pocket)
    wake_lowered(world, pocket)


cdef inline void give(World* world, Pocket* pocket, int64_t amount) noexcept nogil:
    ensure(amount >= 0)
    if pocket.owner <= VOID:
        world.scratch.spills.push_back(Parcel(Vec(pocket.i + 0.5, pocket.j + 0.5, 0), amount))
        return
    pocket.surface += amount
    wake_raised(world, pocket)
    if is_overfull(pocket):
        world.scratch.overfull.push_back(pocket)
