"""How far a body is from the ground and from other bodies."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from .body cimport Footprint, load_of, point_in
from .geometry cimport Box, Frame, Vec, box_around, box_gap, level_gap, motion_between, round_down, transform
from .ground cimport highest_in_tile
from .lattice cimport TILE_BITS, Pocket, ground_level
from .relief cimport ABYSS, QUANTA

# Metres. Bodies further than this from the site pass through each other, so a path there costs nothing.
cdef double YARD_WIDTH = 20
cdef double YARD_HEIGHT = 100

cdef enum:
    LOOK_AHEAD = 16  # cells; further means fewer tests, but more ground counts as near


cdef double clearance(World* world, Body* body, double touching) noexcept nogil:
    """Cells that the body can travel freely: 0 if anything is nearer than `touching`, else at least 0.5."""
    cdef Box box = box_around(&body.frame, &body.box)
    cdef Box yard = site_box(world, YARD_WIDTH / world.cell_size, YARD_HEIGHT / world.cell_size)
    cdef double gap = box_gap(&box, &yard), least
    if gap > 0:
        return max(gap, 0.5)
    least = ground_clearance(world, body, &box, touching)
    gap = gap_to_others(world, body) if least else 0
    return 0 if gap < touching else min(least, max(gap / 2, 0.5))  # the other may come to meet it


cdef double gap_to_others(World* world, Body* body) noexcept nogil:
    """Between the boxes around the bodies and their loads."""
    cdef double least = INFINITY, gap
    cdef Box box = box_around(&body.frame, &body.box), other, loaded
    cdef int index
    for index in range(<int>world.bodies.size()):
        if index == body.index:
            continue
        other = box_around(&world.bodies[index].frame, &world.bodies[index].box)
        gap = level_gap(&box, &other)
        if gap < min(least, LOOK_AHEAD):  # measuring the loads takes a while
            loaded, other = box_with_load(body), box_with_load(&world.bodies[index])
            gap = box_gap(&loaded, &other)
        least = min(least, gap)
    return least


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
    gap = max(gap, min(box.centre.z - box.half.z - highest, LOOK_AHEAD))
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
