"""Measure how far a body is from the ground and from other bodies."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.constants cimport LOOK_AHEAD, YARD_HEIGHT, YARD_WIDTH
from ..base.containers cimport swap
from ..base.geometry cimport (
    Box, Frame, Vec, box_around, box_gap, level_gap, motion_between, round_down, transform,
)
from ..base.relief cimport ABYSS, QUANTA
from ..data.body cimport Footprint, load_of, point_in
from ..data.ground cimport highest_in_tile
from ..data.lattice cimport STEP_I, STEP_J, TILE, TILE_BITS, Pocket, Tile, ground_level
from .place cimport place


cdef double clearance(World* world, Body* body, double touching) noexcept nogil:
    """Cells that the body can travel freely: 0 if anything is nearer than `touching`, else at least 0.5."""
    cdef Box box = box_around(&body.frame, &body.box)
    cdef Box yard = site_box(world, YARD_WIDTH / world.cell_size, YARD_HEIGHT / world.cell_size)
    cdef double gap = box_gap(&box, &yard), least
    if gap > 0:
        return max(gap, 0.5)
    least = min(ground_clearance(world, body, &box, touching), LOOK_AHEAD)
    gap = gap_to_others(world, body) if least else 0
    return 0 if gap < touching else min(least, max(gap / 2, 0.5))  # the other may come to meet it


cdef double gap_to_others(World* world, Body* body) noexcept nogil:
    """Between the boxes around the bodies and their loads."""
    cdef double least = INFINITY
    cdef Box box = box_around(&body.frame, &body.box)
    cdef int index
    for index in range(<int>world.bodies.size()):
        if index != body.index:
            least = min(least, gap_between(body, &box, &world.bodies[index], min(least, LOOK_AHEAD)))
    return least


cdef bint are_neighbours(const Body* body, const Body* other) noexcept nogil:
    """Are they close enough, in plan, for one to narrow the other's clearance?"""
    cdef Box ours = box_around(&body.frame, &body.box), theirs = box_around(&other.frame, &other.box)
    return level_gap(&ours, &theirs) < 2 * LOOK_AHEAD


cdef bint are_within(Body* body, Body* other, double gap) noexcept nogil:
    cdef Box box = box_around(&body.frame, &body.box)
    return gap_between(body, &box, other, gap) < gap


cdef inline double gap_between(Body* body, const Box* box, Body* other, double near) noexcept nogil:
    """Measuring the loads takes a while, so a gap of at least `near` in plan is returned as it is."""
    cdef Box ours, theirs = box_around(&other.frame, &other.box)
    cdef double gap = level_gap(box, &theirs)
    if gap >= near:
        return gap
    ours, theirs = box_with_load(body), box_with_load(other)
    return box_gap(&ours, &theirs)


cdef bint is_in_ground(World* world, Body* body) noexcept nogil:
    """For a body that is not grounded: would ground be in its steel, above it, or able to slide onto it?"""
    cdef Box box = box_around(&body.frame, &body.box), site = site_box(world, 0, 0)
    cdef Footprint* trial = &world.scratch.footprint
    cdef Pocket* pocket
    cdef int64_t beside
    cdef size_t index
    cdef int direction
    ensure(not body.grounded)
    if box_gap(&box, &site) > 2 or (box.centre.z - box.half.z) * QUANTA > highest_ground(world, &box):
        return False
    swap(body.footprint, trial[0])
    place(world, body, &body.frame)
    swap(body.footprint, trial[0])
    for index in range(trial.pockets.size()):
        pocket = &trial.pockets[index]
        if pocket.bottom < ground_level(&world.site, pocket.i, pocket.j):
            return True
        for direction in range(8):
            beside = ground_level(&world.site, pocket.i + STEP_I[direction], pocket.j + STEP_J[direction])
            if pocket.floor + world.slopes.steepest[direction & 1] < beside:
                return True
    return False


cdef bint is_covered(World* world, Body* body) noexcept nogil:
    """Is all the ground over it, and two cells around, higher than the body and its load?"""
    cdef Box box = box_with_load(body)
    cdef double top = (box.centre.z + box.half.z) * QUANTA
    cdef int i, j
    for i in range(round_down(box.centre.x - box.half.x) - 2, round_down(box.centre.x + box.half.x) + 3):
        for j in range(round_down(box.centre.y - box.half.y) - 2, round_down(box.centre.y + box.half.y) + 3):
            if ground_level(&world.site, i, j) <= top:
                return False
    return True


cdef bint has_ground_changed_near(World* world, Body* body, uint64_t since) noexcept nogil:
    """In the tiles under and around it, after the site's revision was `since`."""
    cdef Box box = box_around(&body.frame, &body.box)
    cdef Box square = Box(Vec(0, 0, 0), Vec(TILE // 2, TILE // 2, 0))
    cdef Tile* tile = world.site.newest
    while tile != NULL and tile.revision > since:
        square.centre = Vec(tile.ground[0].i + square.half.x, tile.ground[0].j + square.half.y, 0)
        if level_gap(&box, &square) < LOOK_AHEAD:
            return True
        tile = tile.older
    return False


cdef Box site_box(World* world, double beside, double above) noexcept nogil:
    cdef double top = world.summit / <double>QUANTA + above, bottom = ABYSS / <double>QUANTA
    cdef Vec centre = Vec(world.site.relief.ni / 2.0, world.site.relief.nj / 2.0, (top + bottom) / 2)
    return Box(centre, Vec(centre.x + beside, centre.y + beside, (top - bottom) / 2))


cdef Box box_with_load(Body* body) noexcept nogil:
    cdef Box box = box_around(&body.frame, &body.box)
    cdef Footprint* load = load_of(body)
    cdef int64_t soil = ABYSS, steel = ABYSS
    cdef double heap
    cdef size_t index
    for index in range(load.pockets.size()):
        soil = max(soil, load.pockets[index].surface)
        steel = max(steel, load.pockets[index].top)
    heap = max(0, soil - steel) / <double>QUANTA
    box.centre.z += heap / 2
    box.half.z += heap / 2
    return box


cdef double ground_clearance(World* world, Body* body, const Box* box, double touching) noexcept nogil:
    cdef Box site = site_box(world, 0, 0)
    cdef double gap = box_gap(box, &site), highest
    if gap > LOOK_AHEAD:
        return gap
    highest = highest_ground(world, box) / <double>QUANTA
    gap = max(level_gap(box, &site), min(box.centre.z - box.half.z - highest, LOOK_AHEAD))
    if gap >= touching:
        return max(gap, 0.5)
    return 0 if underside_touches(world, body, highest, touching) else 0.5


cdef int64_t highest_ground(World* world, const Box* box) noexcept nogil:
    """In the tiles under and around a box."""
    cdef int first_i = max(0, round_down(box.centre.x - box.half.x) - LOOK_AHEAD)
    cdef int first_j = max(0, round_down(box.centre.y - box.half.y) - LOOK_AHEAD)
    cdef int last_i = min(world.site.relief.ni - 1, round_down(box.centre.x + box.half.x) + LOOK_AHEAD)
    cdef int last_j = min(world.site.relief.nj - 1, round_down(box.centre.y + box.half.y) + LOOK_AHEAD)
    cdef int64_t highest = ABYSS
    cdef int tile_i, tile_j
    for tile_i in range(first_i >> TILE_BITS, (last_i >> TILE_BITS) + 1):
        for tile_j in range(first_j >> TILE_BITS, (last_j >> TILE_BITS) + 1):
            highest = max(highest, highest_in_tile(world, tile_i, tile_j))
    return highest


cdef bint underside_touches(World* world, Body* body, double highest, double touching) noexcept nogil:
    cdef Frame to_site = motion_between(&body.footprint.frame, &body.frame)
    cdef Pocket* pocket
    cdef Vec point
    cdef size_t index
    cdef int i, j, near
    for index in range(body.footprint.pockets.size()):
        pocket = &body.footprint.pockets[index]
        point = transform(&to_site, point_in(pocket, pocket.bottom))
        if point.z - touching >= highest:
            continue
        i, j = round_down(point.x - 0.5), round_down(point.y - 0.5)
        for near in range(4):
            if ground_level(&world.site, i + (near & 1), j + (near >> 1)) > (point.z - touching) * QUANTA:
                return True
    return False
