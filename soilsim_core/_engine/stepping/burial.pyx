"""Keep a body that is added in the ground, or jumps into it, from moving soil until it has to.

It lies dormant: off the site's lattice, with its load held as it lay. So it can jump out again without a
trace. It wakes when it moves, or when soil or another body comes near. The soil above its steel then stays
where it is. Terrain has no overhangs, so that counts as load, and is left behind if the body jumps out.
"""

from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.constants cimport STILL, STILL_IF_COVERED, WAKING_GAP
from ..base.geometry cimport Box, Frame, Vec, box_around, corner, length, minus, transform
from ..base.relief cimport ABYSS, QUANTA, SKY
from ..bodies.clearance cimport are_within, is_covered, is_in_ground
from ..bodies.path cimport frame_of
from ..data.body cimport Group, payload
from ..data.footprint cimport Footprint, Layer, soil_on
from ..data.ground cimport ground_level
from ..data.patch cimport GROUND, Patch, Pocket, ground_under, pocket_on, top_at
from ..data.world cimport active_bodies, give
from ..forces.weight cimport weigh_load
from ..soil.bank cimport cut_down
from ..soil.compaction cimport only_rests, press_down


cdef void make_dormant(World* world, Body* body) noexcept nogil:
    ensure(not body.grounded)
    body.is_dormant, body.unsettled, body.is_stirred = True, False, False
    body.dormant_frame = body.frame
    weigh_load(world, body)


cdef bint is_beside_dormant(World* world, Body* body) noexcept nogil:
    """Does it touch a dormant body that is jumping with it?"""
    cdef Body* other
    cdef Group near = active_bodies(world)
    for other in near.bodies[:near.count]:
        if other.is_dormant and other.is_jumping and are_within(body, other, WAKING_GAP):
            return True
    return False


cdef bint moves_enough_to_wake(World* world, Body* body) noexcept nogil:
    """For a dormant body, in the step in hand."""
    cdef Frame goal = frame_of(world, &body.path.goal)
    cdef double distance = 0
    cdef Vec point, move
    cdef int index
    for index in range(8):
        point = corner(&body.shape.box, index)
        move = minus(transform(&goal, point), transform(&body.dormant_frame, point))
        distance = max(distance, length(move))
    return distance > STILL_IF_COVERED or (distance > STILL and not is_covered(world, body))


cdef bint must_wake(World* world, Body* body) noexcept nogil:
    """For a dormant body: has soil reached it, or is a body that touches it moving or holding soil?"""
    cdef bint is_stirred = body.is_stirred
    cdef Group near = active_bodies(world)
    cdef Body* other
    ensure(body.is_dormant)
    body.is_stirred = False
    if body.unsettled or (is_stirred and not body.is_jumping and not is_covered(world, body)):
        return True
    for other in near.bodies[:near.count]:
        if (other.needs_substep or not other.is_dormant) and are_within(body, other, WAKING_GAP):
            if other.needs_substep or payload(other):
                return True
    return False


cdef void embed(World* world, Body* body) noexcept nogil:
    """For a waking body that is in the patch. What its steel takes up is left to be displaced."""
    cdef const Patch* patch = &world.scratch.patch
    cdef Pocket* pocket
    cdef Pocket* ground
    cdef int64_t level = ABYSS, part
    cdef bint is_resting = only_rests(world, body)
    cdef size_t index
    for index in range(body.footprint.layers.size()):
        pocket = pocket_on(patch, body, &body.footprint.layers[index])
        ground = ground_under(pocket)
        if pocket.below.owner != pocket.owner:
            level = ground.surface
            if level > ground.ceiling:
                if is_resting:
                    part = press_down(world, ground, level - ground.ceiling)
                else:
                    part = cut_down(world, ground, ground.ceiling)
                ground.surface += part
        part = min(min(level, pocket.ceiling) - pocket.surface, ground.surface - ground.ceiling)
        if part > 0 and ground.owner == GROUND:
            ground.surface -= part
            give(world, pocket, part)


cdef void leave_overburden(World* world, Body* body) noexcept nogil:
    """For a body that has just left the site. The top of its load drops straight down."""
    cdef Footprint* load = &body.footprint
    cdef int64_t low = ABYSS, high = SKY, middle, part
    cdef Layer* layer
    cdef size_t index
    while low < high:
        middle = (low + high) >> 1
        if soil_above(load, middle) > body.overburden:
            low = middle + 1
        else:
            high = middle
    for index in range(load.layers.size()):
        layer = &load.layers[index]
        part = min(layer.surface - high, soil_on(layer))
        if part > 0:
            layer.surface -= part
            give(world, ground_under(top_at(&world.scratch.patch, layer.i, layer.j)), part)


cdef inline int64_t soil_above(Footprint* load, int64_t level) noexcept nogil:
    cdef int64_t total = 0
    cdef size_t index
    for index in range(load.layers.size()):
        total += min(max(load.layers[index].surface - level, 0), soil_on(&load.layers[index]))
    return total


cdef bint is_buried(World* world, Body* body) noexcept nogil:
    cdef Box box = box_around(&body.frame, &body.shape.box)
    cdef int64_t beside = ground_level(&world.ground, body.footprint.i - 1, body.footprint.j - 1)
    return (box.centre.z + box.half.z) * QUANTA < beside


cdef void bury_jumpers(World* world) noexcept nogil:
    """Make dormant those that have landed in the ground, and with them those that their loads may lean on."""
    cdef bint again = False
    cdef Body* body
    cdef Group active = active_bodies(world)
    for body in active.bodies[:active.count]:
        if body.is_jumping and is_in_ground(world, body):
            make_dormant(world, body)
            again = True
    while again:
        again = False
        for body in active.bodies[:active.count]:
            if body.is_jumping and not body.is_dormant and is_beside_dormant(world, body):
                make_dormant(world, body)
                again = True
