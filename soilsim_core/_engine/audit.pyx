"""Check the invariants that hold between steps, trusting no cache."""

from .body cimport Body, link_all, payload, unlink_all
from .flow cimport would_slide
from .lattice cimport (
    GROUND, STEP_I, STEP_J, TILE_AREA, Lattice, Pocket, Tile, depth, peek_beside, room, survey, top_at
)


cdef int64_t ground_volume(World* world) noexcept:
    """What the terrain has gained since the start."""
    cdef int64_t volume = 0
    cdef size_t index
    for index in range(world.site.tiles.size()):
        survey(&world.site.tiles[index])
        volume += world.site.tiles[index].volume
    return volume


cdef int audit(World* world) except -1:
    cdef int64_t found = world.left
    cdef size_t index
    for index in range(world.site.tiles.size()):
        found += audit_tile(world, &world.site.tiles[index])
    for index in range(world.bodies.size()):
        audit_body(world, &world.bodies[index])
        found += payload(&world.bodies[index])
    if found != world.poured:
        raise RuntimeError(f"the ledger is out by {found - world.poured} height quanta")
    return 0


cdef object audit_tile(World* world, Tile* tile):
    cdef int64_t volume = 0
    cdef Pocket* ground
    cdef int index
    for index in range(TILE_AREA):
        ground = &tile.ground[index]
        if ground.owner != GROUND:
            if depth(ground):
                fail("soil lies where there is no ground", ground, "the site")
        elif ground.surface or ground.column[0] != ground:
            audit_pocket(world, &world.site, ground, "the site")
            volume += ground.surface
    if tile.surveyed and tile.volume != volume:
        fail("the ledger has missed a change in the tile that starts", &tile.ground[0], "the site")
    return volume


cdef int audit_body(World* world, Body* body) except -1:
    cdef Lattice* lattice = &world.site if body.grounded else &world.air
    cdef size_t index
    where = "the site" if body.grounded else f"the lattice of body {body.index}"
    if not body.grounded:
        link_all(lattice, &body.footprint)
    try:
        for index in range(body.footprint.pockets.size()):
            audit_pocket(world, lattice, &body.footprint.pockets[index], where)
    finally:
        if not body.grounded:
            unlink_all(lattice, &body.footprint)
    return 0


cdef int audit_pocket(World* world, Lattice* lattice, Pocket* pocket, str where) except -1:
    cdef Pocket* above = top_at(lattice, pocket.i, pocket.j)
    cdef Pocket* beside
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
        beside = top_at(lattice, pocket.i + STEP_I[direction], pocket.j + STEP_J[direction])
        if beside != peek_beside(pocket, direction):
            fail("a tile's rim is out of date", pocket, where)
        while beside != NULL:
            if would_slide(&world.slopes, pocket, beside, direction):
                fail("soil is steeper than its angle of repose", pocket, where)
            if would_slide(&world.slopes, beside, pocket, direction):
                fail("soil is steeper than its angle of repose beside the pocket", pocket, where)
            beside = beside.below
    return 0


cdef int fail(str fault, const Pocket* pocket, str where) except -1:
    raise RuntimeError(f"{fault} at cell [{pocket.i}, {pocket.j}] of {where}")
