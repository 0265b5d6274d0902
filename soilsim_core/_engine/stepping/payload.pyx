"""Find a body's payload: the soil that would stay in it if it were lifted clear, at the tilt that it has.

That is all of a load that has come to rest on the body's own lattice. Any other is tried on a copy of the
footprint, once for each change. Bodies that hold a load between them are lifted together.
"""

from libc.stdint cimport int64_t

from ..base.area cimport Area, grown, overlap
from ..base.containers cimport vector
from ..base.relief cimport HIGHEST_LOAD
from ..bodies.joining cimport join_footprint, joined_layer
from ..bodies.place cimport place
from ..bodies.shedding cimport shed_load
from ..data.body cimport has_tilted_to
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport Footprint, Layer, Stack, area_of, soil_in, soil_on, stack_at, stacks_in_row
from ..data.world cimport FOOTPRINT_SLACK, Extent, extent_of, next_within, quantum_volume
from ..forces.weight cimport load_density


cdef bint needs_trial(Body* body) noexcept nogil:
    """If not, `find_payload` needs no scratch."""
    return not (body.is_tried or keeps_all(body))


cdef void find_payload(World* world, Body* body, Payload* payload) noexcept nogil:
    if needs_trial(body):
        body.kept = kept_at_new_tilt(world, body) if body.is_dormant else kept_from_site(world, body)
        body.is_tried = True
    payload.volume = (body.kept if body.is_tried else body.weighed) * quantum_volume(world)
    payload.mass = payload.volume * load_density(world, body)


cdef inline bint keeps_all(Body* body) noexcept nogil:
    if not body.weighed:
        return True
    if body.is_dormant:
        return not has_tilted_to(body, &body.dormant_frame)
    return not body.grounded or body.is_load_cached


cdef int64_t kept_from_site(World* world, Body* body) noexcept nogil:
    cdef Footprint* trial = &world.scratch.joined
    cdef vector[Body*]* lifted = &world.scratch.partners
    cdef size_t member = 0
    trial[0] = body.footprint
    lifted.assign(1, body)
    while member < lifted.size():
        add_partners(world, lifted, &lifted[0][member].footprint)
        if member:
            join_footprint(world.scratch, trial, &lifted[0][member].footprint)
        member += 1
    shed_load(world, body.shape, trial)
    return soil_in(trial) if lifted.size() == 1 else share_of(trial, &body.footprint)


cdef int64_t kept_at_new_tilt(World* world, Body* body) noexcept nogil:
    """A dormant body's load is held as it lay. It would slide to fit, so what counts is the room for it."""
    cdef Footprint* trial = &world.scratch.joined
    cdef Body stand_in
    cdef Body* other
    cdef size_t index
    fill_to_top(world, &stand_in, body)
    trial[0] = stand_in.footprint
    cdef Footprint own = trial[0]
    cdef Extent extent = extent_of(area_of(trial))
    index = next_within(world, extent, FOOTPRINT_SLACK, 0)
    while index < world.bodies.size():
        other, index = &world.bodies[index], next_within(world, extent, FOOTPRINT_SLACK, index + 1)
        if other != body and other.is_dormant:
            fill_to_top(world, &stand_in, other)
            if touches(&own, &stand_in.footprint) and not stands_in(&own, &stand_in.footprint):
                join_footprint(world.scratch, trial, &stand_in.footprint)
    shed_load(world, body.shape, trial)
    return min(share_of(trial, &own), body.weighed)


cdef void fill_to_top(World* world, Body* stand_in, const Body* dormant) noexcept nogil:
    cdef Layer* layer
    cdef size_t index
    stand_in.shape = dormant.shape
    place(world, stand_in, &dormant.dormant_frame)
    for index in range(stand_in.footprint.layers.size()):
        layer = &stand_in.footprint.layers[index]
        layer.surface = min(layer.ceiling, HIGHEST_LOAD)


cdef void add_partners(World* world, vector[Body*]* lifted, Footprint* member) noexcept nogil:
    """The bodies that touch a member, but for any that the first stands in, as a bucket does in a bed."""
    cdef Extent extent = extent_of(area_of(member))
    cdef size_t index = next_within(world, extent, FOOTPRINT_SLACK, 0)
    cdef Body* other
    while index < world.bodies.size():
        other, index = &world.bodies[index], next_within(world, extent, FOOTPRINT_SLACK, index + 1)
        if other.grounded and not is_among(other, lifted) and touches(member, &other.footprint):
            if not stands_in(&lifted[0][0].footprint, &other.footprint):
                lifted.push_back(other)


cdef inline bint is_among(const Body* body, vector[Body*]* bodies) noexcept nogil:
    cdef Body* other
    for other in bodies.data()[:bodies.size()]:
        if other == body:
            return True
    return False


cdef bint touches(Footprint* ours, Footprint* theirs) noexcept nogil:
    """Is there steel of both at one height in neighbouring columns?"""
    cdef Area area = overlap(area_of(ours), grown(area_of(theirs), 1))
    cdef Stack row, stack
    cdef int i, direction
    for i in range(area.i, area.end_i if area.j < area.end_j else area.i):
        row = stacks_in_row(ours, i, area.j, area.end_j)
        while row.first != row.end:
            for direction in range(8):
                stack = stack_at(theirs, i + STEP_I[direction], row.first.j + STEP_J[direction])
                while stack.first != stack.end:
                    if stack.first.bottom <= row.first.top and row.first.bottom <= stack.first.top:
                        return True
                    stack.first += 1
            row.first += 1
    return False


cdef bint stands_in(Footprint* ours, Footprint* theirs) noexcept nogil:
    """Is most of our steel over theirs?"""
    cdef size_t index, count = 0
    cdef Layer* layer
    cdef Stack stack
    for index in range(ours.layers.size()):
        layer = &ours.layers[index]
        stack = stack_at(theirs, layer.i, layer.j)
        count += stack.first != stack.end and stack.first.bottom <= layer.top
    return 2 * count > ours.layers.size()


cdef int64_t share_of(Footprint* trial, Footprint* own) noexcept nogil:
    """The soil that is left in a joined footprint, on one body's layers."""
    cdef int64_t total = 0
    cdef Layer* layer
    cdef size_t index
    for index in range(own.layers.size()):
        layer = &own.layers[index]
        if soil_on(layer) > 0:
            total += min(soil_on(layer), soil_on(joined_layer(trial, layer)))
    return total
