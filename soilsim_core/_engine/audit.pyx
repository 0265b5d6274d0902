"""Check the invariants that hold between steps, trusting no cache and changing nothing."""

from libc.stdint cimport int64_t

from .base.containers cimport guarded
from .base.relief cimport ABYSS, surveyed_level
from .data.body cimport Body, link_all, payload, unlink_all
from .data.ground cimport ground_gain
from .data.lattice cimport (
    GROUND, STEP_I, STEP_J, TILE_AREA, TILE_BITS, Lattice, Pocket, Tile, depth, find_tile, lay_ground,
    peek_beside, room, top_at,
)
from .soil.bank cimport is_undermining
from .soil.flow cimport would_slide


cdef int audit(World* world) except -1:
    cdef int64_t found = 0
    cdef size_t index
    for index in range(world.site.tiles.size()):
        found += audit_tile(world, &world.site.tiles[index])
    if found != ground_gain(world):
        raise RuntimeError("the ledger has missed a change in the ground")
    for index in range(world.bodies.size()):
        if not world.bodies[index].is_dormant:  # its load is held as it lay
            audit_body(world, &world.bodies[index])
        found += payload(&world.bodies[index])
    found += world.left - world.swollen
    if found != world.poured:
        raise RuntimeError(f"the ledger is out by {found - world.poured} height quanta")
    if loosened_bank(world) != world.loosened:
        raise RuntimeError("the ledger has missed some bank that has come loose")
    return 0


cdef int64_t loosened_bank(World* world) noexcept:
    cdef int64_t total = 0
    cdef Pocket* ground
    cdef size_t tile
    cdef int index
    for tile in range(world.site.tiles.size()):
        for index in range(TILE_AREA):
            ground = &world.site.tiles[tile].ground[index]
            if ground.floor != ABYSS:
                total += surveyed_level(&world.site.relief, ground.i, ground.j) - ground.floor
    return total


cdef object audit_tile(World* world, Tile* tile):
    """Return what its ground has gained."""
    cdef int64_t total = 0, gain
    cdef Pocket* ground
    cdef int index
    for index in range(TILE_AREA):
        ground = &tile.ground[index]
        gain = ground.surface - surveyed_level(&world.site.relief, ground.i, ground.j)
        if ground.owner != GROUND:
            if gain:
                fail("soil lies where there is no ground", ground, "the site")
        elif gain or ground.column[0] != ground:
            audit_pocket(world, &world.site, ground, "the site")
            total += gain
    return total


cdef int audit_body(World* world, Body* body) except -1:
    cdef Lattice* lattice = &world.site if body.grounded else &world.air
    cdef size_t index
    where = "the site" if body.grounded else f"the lattice of body {body.index}"
    if not body.grounded:
        guarded(link_all, lattice, &body.footprint)
    try:
        for index in range(body.footprint.pockets.size()):
            audit_pocket(world, lattice, &body.footprint.pockets[index], where)
    finally:
        if not body.grounded:
            unlink_all(lattice, &body.footprint)
    return 0


cdef int audit_pocket(World* world, Lattice* lattice, Pocket* pocket, str where) except -1:
    cdef Pocket* above = top_at(lattice, pocket.i, pocket.j)
    cdef int direction
    while above != pocket:
        if above == NULL:
            fail("a pocket is missing from its column", pocket, where)
        if depth(pocket) > 0 and pocket.surface > above.bottom:
            fail("soil is inside steel", pocket, where)
        above = above.below
    if depth(pocket) < 0 or room(pocket) < 0:
        fail("soil is outside its pocket", pocket, where)
    for direction in range(8):
        audit_slope(world, lattice, pocket, direction, where)
    return 0


cdef int audit_slope(World* world, Lattice* lattice, Pocket* pocket, int direction, str where) except -1:
    cdef int i = pocket.i + STEP_I[direction], j = pocket.j + STEP_J[direction]
    cdef Pocket* beside = peek_beside(pocket, direction)
    cdef Pocket untouched
    cdef bint is_made = find_tile(lattice, i >> TILE_BITS, j >> TILE_BITS) != NULL
    if beside != (top_at(lattice, i, j) if is_made else &lattice.unmade):
        fail("a tile's rim is out of date", pocket, where)
    if not is_made:
        beside = &untouched
        lay_ground(lattice, beside, i, j)
    while beside != NULL:
        if would_slide(&world.slopes, pocket, beside, direction):
            fail("soil is steeper than its angle of repose", pocket, where)
        if would_slide(&world.slopes, beside, pocket, direction):
            fail("soil is steeper than its angle of repose beside the pocket", pocket, where)
        if lattice.has_bank and is_undermining(world, pocket, beside, direction):
            fail("the bank is undermined", pocket, where)
        beside = beside.below
    return 0


cdef int fail(str fault, const Pocket* pocket, str where) except -1:
    raise RuntimeError(f"{fault} at cell [{pocket.i}, {pocket.j}] of {where}")
