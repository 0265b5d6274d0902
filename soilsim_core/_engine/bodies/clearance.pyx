"""Measure how far a body is from the ground and from other bodies."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from ..base.area cimport Area, area_under, grown
from ..base.assertions cimport ensure
from ..base.constants cimport LOOK_AHEAD, YARD_HEIGHT, YARD_WIDTH
from ..base.containers cimport swap
from ..base.geometry cimport (
    Frame, Vec, box_around, box_gap, level_gap, motion_between, round_down, transform,
)
from ..base.relief cimport ABYSS, QUANTA
from ..data.body cimport Group, load_of
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport Footprint, Layer, point_in
from ..data.ground cimport ground_level, highest_in
from ..data.world cimport active_bodies
from .place cimport place


cdef double clearance(World* world, Body* body, double touching) noexcept nogil:
    """Cells that the body can travel freely: 0 if anything is nearer than `touching`, else at least 0.5."""
    cdef Box box = box_around(&body.frame, &body.shape.box)
    cdef Box yard = site_box(world, YARD_WIDTH / world.cell_size, YARD_HEIGHT / world.cell_size)
    cdef double gap = box_gap(&box, &yard), least
    if gap > 0:
        return max(gap, 0.5)
    least = min(ground_clearance(world, body, &box, touching), LOOK_AHEAD)
    gap = gap_to_others(world, body) if least else 0
    return 0 if gap < touching else min(least, max(gap / 2, 0.5))  # the other may come to meet it


cdef double gap_to_others(World* world, Body* body) noexcept nogil:
    """Between the boxes around an active body and its neighbours, with their loads."""
    cdef double least = INFINITY
    cdef Box box = box_around(&body.frame, &body.shape.box)
    cdef Group near = active_bodies(world)
    cdef Body* other
    for other in near.bodies[:near.count]:
        if other != body:
            least = min(least, gap_between(body, &box, other, min(least, LOOK_AHEAD)))
    return least


cdef bint are_within(Body* body, Body* other, double gap) noexcept nogil:
    cdef Box box = box_around(&body.frame, &body.shape.box)
    return gap_between(body, &box, other, gap) < gap


cdef inline double gap_between(Body* body, const Box* box, Body* other, double near) noexcept nogil:
    """Measuring the loads takes a while, so a gap of at least `near` in plan is returned as it is."""
    cdef Box ours, theirs = box_around(&other.frame, &other.shape.box)
    cdef double gap = level_gap(box, &theirs)
    if gap >= near:
        return gap
    ours, theirs = box_with_load(body), box_with_load(other)
    return box_gap(&ours, &theirs)


cdef bint is_in_ground(World* world, Body* body) noexcept nogil:
    """For a body that is not grounded: would ground be in its steel, above it, or able to slide onto it?"""
    cdef Box box = box_around(&body.frame, &body.shape.box), site = site_box(world, 0, 0)
    cdef Footprint* trial = &world.scratch.footprint
    cdef Layer* layer
    cdef int64_t beside
    cdef size_t index
    cdef int direction
    ensure(not body.grounded)
    if box_gap(&box, &site) > 2 or (box.centre.z - box.half.z) * QUANTA > highest_ground(world, &box):
        return False
    swap(body.footprint, trial[0])
    place(world, body, &body.frame)
    swap(body.footprint, trial[0])
    for index in range(trial.layers.size()):
        layer = &trial.layers[index]
        if layer.bottom < ground_level(&world.ground, layer.i, layer.j):
            return True
        for direction in range(8):
            beside = ground_level(&world.ground, layer.i + STEP_I[direction], layer.j + STEP_J[direction])
            if layer.floor + world.slopes.steepest[direction & 1] < beside:
                return True
    return False


cdef bint is_covered(World* world, Body* body) noexcept nogil:
    """Is all the ground over it, and two cells around, higher than the body and its load?"""
    cdef Box box = box_with_load(body)
    cdef double top = (box.centre.z + box.half.z) * QUANTA
    cdef Area area = grown(area_under(&box), 2)
    cdef int i, j
    for i in range(area.i, area.end_i):
        for j in range(area.j, area.end_j):
            if ground_level(&world.ground, i, j) <= top:
                return False
    return True


cdef Box site_box(World* world, double beside, double above) noexcept nogil:
    cdef double top = world.ground.summit / <double>QUANTA + above, bottom = ABYSS / <double>QUANTA
    cdef Vec centre = Vec(world.ground.relief.ni / 2.0, world.ground.relief.nj / 2.0, (top + bottom) / 2)
    return Box(centre, Vec(centre.x + beside, centre.y + beside, (top - bottom) / 2))


cdef Box box_with_load(Body* body) noexcept nogil:
    cdef Box box = box_around(&body.frame, &body.shape.box)
    cdef Footprint* load = load_of(body)
    cdef int64_t soil = ABYSS, steel = ABYSS
    cdef double heap
    cdef size_t index
    for index in range(load.layers.size()):
        soil = max(soil, load.layers[index].surface)
        steel = max(steel, load.layers[index].top)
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
    return highest_in(&world.ground, grown(area_under(box), LOOK_AHEAD))


cdef bint underside_touches(World* world, Body* body, double highest, double touching) noexcept nogil:
    cdef Frame to_site = motion_between(&body.footprint.frame, &body.frame)
    cdef Layer* layer
    cdef Vec point
    cdef size_t index
    cdef int i, j, near
    for index in range(body.footprint.layers.size()):
        layer = &body.footprint.layers[index]
        point = transform(&to_site, point_in(layer, layer.bottom))
        if point.z - touching >= highest:
            continue
        i, j = round_down(point.x - 0.5), round_down(point.y - 0.5)
        for near in range(4):
            if ground_level(&world.ground, i + (near & 1), j + (near >> 1)) > (point.z - touching) * QUANTA:
                return True
    return False
