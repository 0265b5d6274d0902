"""Lay out the patch from the ground and the footprints, and lay it out larger when soil reaches its rim."""

from libc.stdint cimport int32_t

from ..base.area cimport around, contains, grown, hull, is_empty, overlap
from ..base.assertions cimport ensure
from ..base.containers cimport reset, swap, vector
from ..base.relief cimport ABYSS, SKY, is_on_site
from .directions cimport STEP_I, STEP_J
from .footprint cimport area_of
from .ground cimport (
    Cells, Ground, History, columns_of, find_cells, index_in_tile, lay_as_surveyed, site_of, tiles_over,
)
from .linking cimport link_bodies
from .patch cimport GROUND, HOLE, ON_RIM, VOID, Patch, i_of, j_of, top_at, top_of
from .scratch cimport Scratch, Visit, WorkList
from .world cimport FOOTPRINT_SLACK, Extent, extent_of, next_within

cdef enum:
    LEAST_GROWTH = 8  # columns


cdef void open_air(World* world, Body* body) noexcept nogil:
    """On the body's own lattice, where there is nothing else."""
    cdef Patch* patch = &world.scratch.patch
    cdef Py_ssize_t cell
    ensure(is_empty(patch.area))
    patch.airborne = body
    patch.bodies.assign(1, body)
    allot(world.scratch, grown(area_of(&body.footprint), 2))
    for cell in range((patch.area.end_i - patch.area.i) * patch.stride):
        patch.tops[cell] = bare_pocket(ABYSS, ABYSS, cell, VOID)
    link_bodies(patch)


cdef void cover(World* world, Area area) noexcept nogil:
    """Open or grow the site's patch, so that it takes in an area and a rim. Pockets may move."""
    cdef Patch* patch = &world.scratch.patch
    area = grown(area, 1)
    if is_empty(patch.area):
        lay_out(world, area)
    elif not contains(patch.area, area):
        area = overlap(with_growth(patch, area), hull(area, site_and_rim(world)))
        outgrow(world, hull(patch.area, area))


cdef Pocket* grow_around(World* world, Pocket* pocket) noexcept nogil:
    """For a pocket on the rim. All pockets move: return this one's new place."""
    cdef Patch* patch = &world.scratch.patch
    ensure(pocket.flags & ON_RIM)
    cover(world, around(i_of(patch, pocket), j_of(patch, pocket), 0))
    return moved(world.scratch, pocket)


cdef inline Area with_growth(const Patch* patch, Area area) noexcept nogil:
    """In proportion to the patch's sides, so that all its growing costs only a few times its last layout."""
    cdef int along_i = max(LEAST_GROWTH, (patch.area.end_i - patch.area.i) // 2)
    cdef int along_j = max(LEAST_GROWTH, (patch.area.end_j - patch.area.j) // 2)
    return Area(area.i - along_i, area.j - along_j, area.end_i + along_i, area.end_j + along_j)


cdef inline Area site_and_rim(World* world) noexcept nogil:
    return grown(site_of(&world.ground), 2)


cdef void lay_out(World* world, Area area) noexcept nogil:
    cdef Patch* patch = &world.scratch.patch
    cdef Area tiles = tiles_over(area)
    cdef int tile_i, tile_j
    patch.airborne = NULL
    find_bodies(world, area, &patch.bodies)
    allot(world.scratch, area)
    for tile_i in range(tiles.i, tiles.end_i):
        for tile_j in range(tiles.j, tiles.end_j):
            lay_ground(patch, &world.ground, overlap(area, columns_of(tile_i, tile_j)))
    mark_rim(patch)
    link_bodies(patch)


cdef void find_bodies(World* world, Area area, vector[Body*]* found) noexcept nogil:
    cdef Extent extent = extent_of(area)
    cdef size_t index = next_within(world, extent, FOOTPRINT_SLACK, 0)
    cdef Body* body
    found.clear()
    while index < world.bodies.size():
        body = &world.bodies[index]
        if body.grounded and not is_empty(overlap(area, area_of(&body.footprint))):
            found.push_back(body)
        index = next_within(world, extent, FOOTPRINT_SLACK, index + 1)


cdef void allot(Scratch* scratch, Area area) noexcept nogil:
    """With spare pockets all round, so that neither a flag beside the rim nor a quick test goes astray."""
    cdef Patch* patch = &scratch.patch
    cdef int stride = area.end_j - area.j + 1, direction
    cdef size_t columns = <size_t>(area.end_i - area.i) * stride, pockets = columns + 3 * (stride + 1)
    cdef Body* body
    for body in patch.bodies.data()[:patch.bodies.size()]:
        pockets += body.footprint.layers.size()
    scratch.most_pockets = max(scratch.most_pockets, pockets)
    if patch.storage.size() < pockets:
        reset(patch.storage)  # so that nothing is copied
        patch.storage.resize(pockets)
    patch.histories.resize(max(columns, patch.histories.size()))
    scratch.raised.items.resize(max(pockets, scratch.raised.items.size()))
    scratch.lowered.items.resize(max(pockets, scratch.lowered.items.size()))
    scratch.batch.items.resize(max(pockets, scratch.batch.items.size()))

    patch.area, patch.stride, patch.has_bank = area, stride, False
    patch.tops = patch.storage.data() + stride + 1
    for direction in range(8):
        patch.steps[direction] = (STEP_I[direction] * stride + STEP_J[direction]) * <Py_ssize_t>sizeof(Pocket)


cdef void lay_ground(Patch* patch, Ground* ground, Area area) noexcept nogil:
    """For an area within one tile."""
    cdef const Cells* cells = find_cells(ground, area.i, area.j)
    cdef Cells surveyed
    cdef Pocket* row
    cdef History* histories
    cdef int i, start
    cdef Py_ssize_t j, cell, count = area.end_j - area.j
    if cells == NULL:
        lay_as_surveyed(ground, &surveyed, area)
        cells = &surveyed
    for i in range(area.i, area.end_i):
        row, start = top_at(patch, i, area.j), index_in_tile(i, area.j)
        cell = row - patch.tops
        histories = patch.histories.data() + cell
        for j in range(count):
            row[j] = bare_pocket(cells.surfaces[start + j], cells.floors[start + j], cell + j, GROUND)
            histories[j] = cells.histories[start + j]
    patch.has_bank |= cells.has_bank
    if cells.has_holes:
        mark_holes(patch, ground, area)


cdef inline Pocket bare_pocket(int32_t surface, int32_t floor, int32_t cell, int owner) noexcept nogil:
    return Pocket(surface, floor, cell, SKY, ABYSS, ABYSS, owner, 0, NULL)


cdef void mark_holes(Patch* patch, const Ground* ground, Area area) noexcept nogil:
    cdef int i, j
    for i in range(area.i, area.end_i):
        for j in range(area.j, area.end_j):
            if top_at(patch, i, j).surface == ABYSS:
                top_at(patch, i, j).owner = HOLE if is_on_site(&ground.relief, i, j) else VOID


cdef void mark_rim(Patch* patch) noexcept nogil:
    cdef int i, j
    for i in range(patch.area.i, patch.area.end_i):
        top_at(patch, i, patch.area.j).flags = top_at(patch, i, patch.area.end_j - 1).flags = ON_RIM
    for j in range(patch.area.j, patch.area.end_j):
        top_at(patch, patch.area.i, j).flags = top_at(patch, patch.area.end_i - 1, j).flags = ON_RIM


cdef void outgrow(World* world, Area area) noexcept nogil:
    """Lay out a larger patch, and bring into it all that has happened in the old one."""
    cdef Scratch* scratch = world.scratch
    cdef Patch* old = &scratch.outgrown
    cdef Pocket* before
    cdef Pocket* after
    cdef int i, j
    ensure(scratch.patch.airborne == NULL)
    swap(scratch.patch, old[0])
    lay_out(world, area)
    for i in range(old.area.i, old.area.end_i):
        for j in range(old.area.j, old.area.end_j):
            before, after = top_at(old, i, j), top_at(&scratch.patch, i, j)
            scratch.patch.histories[after.cell] = old.histories[before.cell]
            while before != NULL:
                after.surface, after.floor = before.surface, before.floor
                after.flags |= before.flags & ~ON_RIM
                before, after = before.below, after.below

    move_work(scratch, &scratch.raised)
    move_work(scratch, &scratch.lowered)
    move_work(scratch, &scratch.batch)
    move_pockets(scratch, scratch.overfull.data(), scratch.overfull.size())
    move_pockets(scratch, scratch.failing.data(), scratch.failing.size())
    move_pockets(scratch, scratch.undercut.data(), scratch.undercut.size())
    move_pockets(scratch, scratch.towers.data(), scratch.towers.size())
    move_visits(scratch, &scratch.visits)
    move_visits(scratch, &scratch.frontier)
    if scratch.slide.source != NULL:
        move_pockets(scratch, &scratch.slide.source, 1)
        move_pockets(scratch, &scratch.slide.target, 1)


cdef inline void move_work(Scratch* scratch, WorkList* work) noexcept nogil:
    move_pockets(scratch, work.items.data(), work.count)


cdef void move_pockets(Scratch* scratch, Pocket** pockets, size_t count) noexcept nogil:
    cdef size_t index
    for index in range(count):
        pockets[index] = moved(scratch, pockets[index])


cdef void move_visits(Scratch* scratch, vector[Visit]* visits) noexcept nogil:
    cdef size_t index
    for index in range(visits.size()):
        visits[0][index].pocket = moved(scratch, visits[0][index].pocket)


cdef Pocket* moved(Scratch* scratch, const Pocket* pocket) noexcept nogil:
    """Where a pocket of the outgrown patch is now."""
    cdef const Patch* old = &scratch.outgrown
    cdef Pocket* before = top_of(old, pocket)
    cdef Pocket* after = top_at(&scratch.patch, i_of(old, pocket), j_of(old, pocket))
    while before != pocket:
        before, after = before.below, after.below
    return after
