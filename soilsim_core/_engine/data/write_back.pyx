"""Write the soil in the patch back to the footprints and the ground, once it is at rest."""

from libc.stdint cimport int64_t, uint64_t

from ..base.area cimport hull, is_empty, overlap
from ..base.assertions cimport ensure
from ..base.relief cimport HIGHEST_GROUND
from .footprint cimport Stack, area_of, stacks_in_row
from .ground cimport Cells, History, change_tile, columns_of, index_in_tile, note_level, site_of, tiles_over
from .patch cimport WOKEN, Pocket, ground_under, pocket_under, row_at


cdef bint write_load(const Patch* patch, Body* body) noexcept nogil:
    """Return whether it has changed."""
    cdef Area area = overlap(patch.area, area_of(&body.footprint))
    cdef int64_t surface, changes = 0
    cdef Stack stack
    cdef Pocket* row
    cdef int i, owner = body.index
    for i in range(area.i, area.end_i):
        row, stack = row_at(patch, i), stacks_in_row(&body.footprint, i, area.j, area.end_j)
        while stack.first != stack.end:
            surface = pocket_under(&row[stack.first.j], owner, stack.first).surface
            changes |= surface ^ stack.first.surface
            stack.first.surface = surface
            stack.first += 1
    return changes != 0


cdef Area write_ground(World* world) noexcept nogil:
    """Return the area in which it may have changed."""
    cdef Area area = overlap(world.scratch.patch.area, site_of(&world.ground)), changed = Area(0, 0, 0, 0)
    cdef Area tiles = tiles_over(area)
    cdef uint64_t revision = world.ground.revision + 1
    cdef Area written
    cdef int tile_i, tile_j
    for tile_i in range(tiles.i, tiles.end_i):
        for tile_j in range(tiles.j, tiles.end_j):
            written = write_tile(world, overlap(area, columns_of(tile_i, tile_j)), revision)
            changed = hull(changed, written)
            if world.strata_count and not (is_empty(area) or is_empty(written)):
                world.unmixed.push_back(written)
    return changed


cdef inline Area write_tile(World* world, Area area, uint64_t revision) noexcept nogil:
    """In each row, from the first column that was woken to the last."""
    cdef Patch* patch = &world.scratch.patch
    cdef Area changed = Area(area.end_i, area.end_j, area.i, area.j)
    cdef Cells* cells = NULL
    cdef Pocket* row
    cdef int i, j, end_j
    for i in range(area.i, area.end_i):
        row, j, end_j = row_at(patch, i), area.j, area.end_j
        while j < end_j and not ground_under(&row[j]).flags & WOKEN:
            j += 1
        if j >= end_j:
            continue
        while not ground_under(&row[end_j - 1]).flags & WOKEN:
            end_j -= 1
        if cells == NULL:
            world.ground.revision, changed.i = revision, i
            cells = change_tile(&world.ground, i, j)
        write_row(world, &row[j], cells, index_in_tile(i, j), end_j - j)
        changed.j, changed.end_i, changed.end_j = min(changed.j, j), i + 1, max(changed.end_j, end_j)
    return changed


cdef inline void write_row(
    World* world, Pocket* tops, Cells* cells, Py_ssize_t start, Py_ssize_t count
) noexcept nogil:
    cdef const History* histories = &world.scratch.patch.histories[tops.cell]
    cdef int64_t gain = 0, scraped = 0, summit = world.ground.summit
    cdef Pocket* ground
    cdef Py_ssize_t index
    for index in range(count):
        ground = ground_under(&tops[index])
        ensure(ground.surface <= HIGHEST_GROUND)
        gain += ground.surface - cells.surfaces[start + index]
        summit = max(summit, ground.surface)
        cells.surfaces[start + index], cells.floors[start + index] = ground.surface, ground.floor
        scraped += cells.histories[start + index].most_bank
        cells.histories[start + index] = histories[index]
        note_level(&cells.histories[start + index], ground.floor, ground.surface)
        scraped -= cells.histories[start + index].most_bank
    world.ground.gain += gain
    if not world.ground.is_all_bank:  # with no cohesion, `most_bank` changes only where there is no floor
        world.ground.scraped += scraped
    world.ground.summit = summit
