"""Check the invariants that hold between steps, trusting no cache and changing nothing."""

from libc.stdint cimport int64_t

from .audit_soils cimport audit_soils
from .base.area cimport Area
from .base.containers cimport guarded
from .base.relief cimport ABYSS, surveyed_level
from .data.body cimport Body, payload
from .data.footprint cimport area_of
from .data.ground cimport TILE, TILE_AREA, TILE_BITS, Cells, Tile, columns_of, pressed_in
from .data.patch cimport (
    GROUND, Patch, Pocket, depth, ground_under, i_of, j_of, pocket_on, room, top_at, top_beside, top_of,
)
from .data.patch_layout cimport cover, open_air
from .data.scratch cimport Scratch
from .soil.bank cimport is_undermining
from .soil.flow cimport would_slide
from .workspace cimport Workspace


cdef int audit(World* world) except -1:
    """In a workspace of its own, since a signal handler may call it in the middle of a step."""
    cdef Workspace workspace = Workspace()
    cdef Scratch* before = world.scratch
    cdef size_t index
    world.scratch = &workspace.scratch
    try:
        audit_books(world)
        audit_soils(world)
        for index in range(world.ground.tiles.size()):
            audit_tile(world, &world.ground.tiles[index])
        for index in range(world.bodies.size()):
            # A dormant body's load is held as it lay.
            if not (world.bodies[index].is_dormant or world.bodies[index].gear.outline.kind):
                audit_body(world, &world.bodies[index])
    finally:
        world.scratch = before
    return 0


cdef int audit_books(World* world) except -1:
    cdef int64_t found = 0, loosened = 0, surveyed
    cdef const Cells* cells
    cdef size_t number
    cdef int index, i, j
    for number in range(world.ground.tiles.size()):
        cells = world.ground.tiles[number].cells.read()
        for index in range(0 if cells == NULL else TILE_AREA):
            i, j = world.ground.tiles[number].i + index // TILE, world.ground.tiles[number].j + index % TILE
            surveyed = surveyed_level(&world.ground.relief, i, j)
            if (surveyed == ABYSS) != (cells.surfaces[index] == ABYSS):
                raise RuntimeError(f"soil lies where there is no ground at cell [{i}, {j}] of the site")
            found += cells.surfaces[index] - surveyed
            loosened += 0 if cells.floors[index] == ABYSS else surveyed - cells.floors[index]
            loosened -= pressed_in(&world.ground.tiles[number], index).sunk
    if found != world.ground.gain:
        raise RuntimeError("the ledger has missed a change in the ground")
    if loosened != world.books.loosened:
        raise RuntimeError("the ledger has missed some bank that has come loose")

    for number in range(world.bodies.size()):
        if payload(&world.bodies[number]) != world.bodies[number].weighed:
            raise RuntimeError(f"the ledger has missed a change in the load of body {number}")
        found += world.bodies[number].weighed
    found += world.books.left + world.books.compacted - world.books.swollen
    if found != world.books.poured:
        raise RuntimeError(f"the ledger is out by {found - world.books.poured} height quanta")
    return 0


cdef int audit_tile(World* world, const Tile* tile) except -1:
    cdef Area area = columns_of(tile.i >> TILE_BITS, tile.j >> TILE_BITS)
    cdef Pocket* ground
    cdef int i, j
    guarded(cover, world, area)
    for i in range(area.i, area.end_i):
        for j in range(area.j, area.end_j):
            ground = ground_under(top_at(&world.scratch.patch, i, j))
            if ground.surface != surveyed_level(&world.ground.relief, i, j):
                audit_pocket(world, ground, "the site")
    world.scratch.patch.area = Area(0, 0, 0, 0)
    return 0


cdef int audit_body(World* world, Body* body) except -1:
    cdef Pocket* pocket
    cdef size_t index
    where = "the site" if body.grounded else f"the lattice of body {body.index}"
    if body.grounded:
        guarded(cover, world, area_of(&body.footprint))
    else:
        guarded(open_air, world, body)
    for index in range(body.footprint.layers.size()):
        pocket = pocket_on(&world.scratch.patch, body, &body.footprint.layers[index])
        audit_pocket(world, pocket, where)
        if pocket.below.owner == GROUND:
            audit_pocket(world, pocket.below, where)
    world.scratch.patch.area = Area(0, 0, 0, 0)
    return 0


cdef int audit_pocket(World* world, Pocket* pocket, str where) except -1:
    cdef Pocket* above = top_of(&world.scratch.patch, pocket)
    cdef int direction
    while above != pocket:
        if depth(pocket) > 0 and pocket.surface > above.bottom:
            fail(world, "soil is inside steel", pocket, where)
        above = above.below
    if depth(pocket) < 0 or room(pocket) < 0:
        fail(world, "soil is outside its pocket", pocket, where)
    for direction in range(8):
        audit_slope(world, pocket, direction, where)
    return 0


cdef int audit_slope(World* world, Pocket* pocket, int direction, str where) except -1:
    cdef Pocket* beside = top_beside(&world.scratch.patch, pocket, direction)
    while beside != NULL:
        if would_slide(&world.slopes, pocket, beside, direction):
            fail(world, "soil is steeper than its angle of repose", pocket, where)
        if would_slide(&world.slopes, beside, pocket, direction):
            fail(world, "soil is steeper than its angle of repose beside the pocket", pocket, where)
        if world.scratch.patch.has_bank and is_undermining(world, pocket, beside, direction):
            fail(world, "the bank is undermined", pocket, where)
        beside = beside.below
    return 0


cdef int fail(World* world, str fault, const Pocket* pocket, str where) except -1:
    cdef const Patch* patch = &world.scratch.patch
    raise RuntimeError(f"{fault} at cell [{i_of(patch, pocket)}, {j_of(patch, pocket)}] of {where}")
