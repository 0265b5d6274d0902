"""Write the soil in the patch back to the footprints and the ground, once it is at rest."""

from libc.stdint cimport int64_t, uint64_t

from ..base.area cimport hull, overlap
from ..base.assertions cimport ensure
from ..base.relief cimport HIGHEST_GROUND
from .footprint cimport Stack, area_of, stacks_in_row
from .ground cimport Cells, History, change_tile, columns_of, index_in_tile, site_of, tiles_over
from .patch cimport GROUND, WOKEN, Pocket, ground_under, pocket_on, top_at


cdef bint write_load(const Patch* patch, Body* body) noexcept nogil:
    """Return whether it has changed."""
    cdef Area area = overlap(patch.area, area_of(&body.footprint))
    cdef int64_t surface, changes = 0
    cdef Stack stack
    cdef int i
    for i in range(area.i, area.end_i):
        stack = stacks_in_row(&body.footprint, i, area.j, area.end_j)
        while stack.first != stack.end:
            surface = pocket_on(patch, body, stack.first).surface
            changes |= surface ^ stack.first.surface
            stack.first.surface = surface
            stack.first += 1
    return changes != 0


cdef Area write_ground(World* world) noexcept nogil:
    """Return the area in which it may have changed."""
    cdef Area area = overlap(world.scratch.patch.area, site_of(&world.ground)), changed = Area(0, 0, 0, 0)
    cdef Area tiles = tiles_over(area)
    cdef uint64_t revision = world.ground.revision + 1
    cdef int tile_i, tile_j
    for tile_i in range(tiles.i, tiles.end_i):
        for tile_j in range(tiles.j, tiles.end_j):
            changed = hull(changed, write_tile(world, overlap(area, columns_of(tile_i, tile_j)), revision))
    return changed


cdef inline Area write_tile(World* world, Area area, uint64_t revision) noexcept nogil:
    cdef Patch* patch = &world.scratch.patch
    cdef Area changed = Area(area.end_i, area.end_j, area.i, area.j)
    cdef Cells* cells = NULL
    cdef const History* histories = patch.histories.data()
    cdef int64_t gain = 0, summit = world.ground.summit
    cdef Pocket* row
    cdef Pocket* ground
    cdef int i, j, start
    for i in range(area.i, area.end_i):
        row, start = top_at(patch, i, area.j) - area.j, index_in_tile(i, area.j) - area.j
        for j in range(area.j, area.end_j):
            ground = ground_under(&row[j])
            if not ground.flags & WOKEN or ground.owner != GROUND:
                continue
            if cells == NULL:
                world.ground.revision, changed.i = revision, i
                cells = change_tile(&world.ground, i, j)
            ensure(ground.surface <= HIGHEST_GROUND)
            gain += ground.surface - cells.surfaces[start + j]
            summit = max(summit, ground.surface)
            cells.surfaces[start + j], cells.floors[start + j] = ground.surface, ground.floor
            cells.histories[start + j] = histories[ground.cell]
            changed.j, changed.end_i, changed.end_j = min(changed.j, j), i + 1, max(changed.end_j, j + 1)
    world.ground.gain += gain
    world.ground.summit = summit
    return changed
