"""How far a body is from the ground and from other bodies."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from .body cimport Footprint, load_of, point_in
from .geometry cimport Box, Frame, Vec, box_around, box_gap, motion_between, round_down, transform
from .lattice cimport ABYSS, QUANTA, TILE_BITS, Pocket, Tile, find_tile, ground_at, survey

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
    cdef double gap = INFINITY
    cdef Box box, other
    cdef int index
    if world.bodies.size() > 1:
        box = box_with_load(body)
    for index in range(<int>world.bodies.size()):
        if index != body.index:
            other = box_with_load(&world.bodies[index])
            gap = min(gap, box_gap(&box, &other))
    return gap


cdef Box site_box(World* world, double beside, double above) noexcept nogil:
    cdef double top = world.summit / <double>QUANTA + above, bottom = ABYSS / <double>QUANTA
    cdef Vec centre = Vec(world.site.site_ni / 2.0, world.site.site_nj / 2.0, (top + bottom) / 2)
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
    cdef int last_i = min(world.site.site_ni - 1, round_down(box.centre.x + box.half.x) + LOOK_AHEAD)
    cdef int last_j = min(world.site.site_nj - 1, round_down(box.centre.y + box.half.y) + LOOK_AHEAD)
    cdef int64_t highest = ABYSS
    cdef int tile_i, tile_j
    cdef Tile* tile
    for tile_i in range(first_i >> TILE_BITS, (last_i >> TILE_BITS) + 1):
        for tile_j in range(first_j >> TILE_BITS, (last_j >> TILE_BITS) + 1):
            tile = find_tile(&world.site, tile_i, tile_j)
            if tile != NULL:
                survey(tile)
            highest = max(highest, 0 if tile == NULL else tile.highest)
    return highest


cdef bint underside_touches(World* world, Body* body, double highest, double touching) noexcept nogil:
    cdef Frame to_site = motion_between(&body.footprint.frame, &body.frame)
    cdef Pocket* pocket
    cdef Pocket* ground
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
            ground = ground_at(&world.site, i + (near & 1), j + (near >> 1))
            if ground.surface > (point.z - touching) * QUANTA:
                return True
    return False
