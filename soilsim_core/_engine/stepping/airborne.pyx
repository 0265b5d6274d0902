"""Tilt and settle a load that touches nothing, on a lattice that travels and yaws with its body.

Translation and swing then change nothing and cost nothing. Only tilt moves the load. That goes for a body in
the air, and for the cached load of one that is grounded.
"""

from libc.stdint cimport int32_t, int64_t

from ..base.area cimport Area, area_under, grown
from ..base.assertions cimport ensure
from ..base.constants cimport CRUMBS, MOST_SKEW_IN_AIR
from ..base.containers cimport swap, vector
from ..base.geometry cimport (
    Box, Frame, Vec, box_around, motion_between, rotate, round_down, times, transform, translation, unturn,
)
from ..base.relief cimport QUANTA, SKY
from ..bodies.carry cimport place_and_carry
from ..bodies.chute cimport slide_off
from ..bodies.joining cimport join_footprint, joined_layer
from ..bodies.load_cache cimport find_sharers
from ..bodies.place cimport shift
from ..bodies.tilting cimport Tilt, choose_tilt, lean_of
from ..data.body cimport Group, group_of, load_of, payload
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport Footprint, Layer, Stack, soil_in, soil_on, stack_at
from ..data.patch cimport Pocket, is_overfull, pocket_on
from ..data.patch_layout cimport open_air
from ..data.steel cimport stack_on_site
from ..data.world cimport wake_raised
from ..forces.contacts cimport clear_contacts
from ..forces.weight cimport weigh_load
from ..soil.displace cimport displace_body_soil
from ..soil.fall cimport fall
from ..soil.relax cimport relax
from .settle cimport open_site, settle_worked_site


cdef void take_off(Body* body) noexcept nogil:
    """Keep the footprint as it is, but near the origin, where its heights have the most room."""
    cdef Vec centre = transform(&body.footprint.frame, body.shape.box.centre)
    cdef int di = -round_down(centre.x), dj = -round_down(centre.y)
    ensure(not body.grounded)
    shift(body, di, dj, -round_down(centre.z) * QUANTA)
    clear_contacts(body)
    body.unsettled = True


cdef void tilt_in_air(World* world, Body* body) noexcept nogil:
    """Place the body at its true tilt, about its centre."""
    cdef int64_t load = payload(body)
    ensure(not body.grounded)
    if not load:
        # With nothing to resample, it can line up with its lattice, where walls take the least room.
        body.footprint.frame = translation(times(body.shape.box.centre, -1))
    tilt_together(world, Group(&body, 1), not load or is_crumbs(&body.footprint, load))
    rest_in_air(world, body)


cdef void settle_in_air(World* world, Body* body) noexcept nogil:
    """Bring the load to rest, and let fall what slides off."""
    cdef bint is_being_loaded = payload(body) > body.weighed
    rest_in_air(world, body)
    if is_being_loaded and lean_of(&body.footprint) > MOST_SKEW_IN_AIR:  # more must land and heap up truly
        tilt_together(world, Group(&body, 1), True)
        rest_in_air(world, body)


cdef void rest_in_air(World* world, Body* body) noexcept nogil:
    ensure(not body.grounded)
    body.unsettled = False
    relax_load(world, body)
    weigh_load(world, body)
    let_spills_fall(world, Group(&body, 1))


cdef void tilt_cached_load(World* world, Body* body) noexcept nogil:
    """With those of the bodies that share it."""
    cdef vector[Body*]* sharers = &world.scratch.partners
    find_sharers(world, body, sharers)
    cdef Group group = group_of(sharers)
    swap_cached_loads(group)
    body = group.bodies[0]
    tilt_together(world, group, is_crumbs(&body.footprint, soil_in(&body.footprint)))
    if group.count == 1:
        relax_load(world, body)
    else:
        relax_shared_load(world, group)
    swap_cached_loads(group)
    let_spills_fall(world, group)


cdef inline void swap_cached_loads(Group group) noexcept nogil:
    cdef Body* body
    for body in group.bodies[:group.count]:
        ensure(body.is_load_cached)
        swap(body.footprint, body.cached_load)


cdef inline bint is_crumbs(Footprint* footprint, int64_t load) noexcept nogil:
    return load < CRUMBS * <int64_t>footprint.layers.size()


cdef void tilt_together(World* world, Group group, bint aligns) noexcept nogil:
    """For bodies on one lattice, which follows the first. What misses them goes to `scratch.spills`."""
    cdef Body* body = group.bodies[0]
    cdef Tilt tilt = choose_tilt(world, body, aligns)
    cdef Frame frame = tilt.frame, motion = motion_between(&body.footprint.frame, &frame), old
    cdef Vec up = rotate(&body.frame, tilt.up)
    for body in group.bodies[:group.count]:
        if body != group.bodies[0]:
            old = body.footprint.frame
            frame.x, frame.y, frame.z = rotate(&motion, old.x), rotate(&motion, old.y), rotate(&motion, old.z)
            frame.origin = transform(&motion, old.origin)
        place_and_carry(world, body, &frame)
        body.footprint.up = unturn(&body.frame, up)
    world.scratch.spills.swap(world.scratch.strays)


cdef void relax_load(World* world, Body* body) noexcept nogil:
    """The soil in its footprint, with nothing around it. What slides off goes to `scratch.spills`."""
    if not soil_in(&body.footprint):
        return
    open_air(world, body)
    wake_load(world, body)
    displace_body_soil(world)
    world.scratch.overfull.clear()
    relax(world, False)
    while slide_off(world, body):
        relax(world, False)
    world.scratch.patch.area = Area(0, 0, 0, 0)


cdef void relax_shared_load(World* world, Group group) noexcept nogil:
    """The first body stands in for all, with their footprints joined."""
    cdef Footprint* joined = &world.scratch.joined
    cdef Body* body
    joined[0] = group.bodies[0].footprint
    for body in group.bodies[1:group.count]:
        join_footprint(world.scratch, joined, &body.footprint)
    swap(group.bodies[0].footprint, joined[0])
    relax_load(world, group.bodies[0])
    swap(group.bodies[0].footprint, joined[0])
    for body in group.bodies[:group.count]:
        take_share(&body.footprint, joined)
    ensure(not soil_in(joined))


cdef void take_share(Footprint* own, Footprint* joined) noexcept nogil:
    """Move the soil to the layers that make the tops of the joined ones."""
    cdef Layer* layer
    cdef Layer* whole
    cdef size_t index
    for index in range(own.layers.size()):
        layer = &own.layers[index]
        layer.surface, whole = layer.floor, joined_layer(joined, layer)
        if whole.top == layer.top:
            layer.surface += soil_on(whole)
            whole.surface = whole.floor


cdef void wake_load(World* world, Body* body) noexcept nogil:
    cdef Layer* layer
    cdef Pocket* pocket
    cdef size_t index
    for index in range(body.footprint.layers.size()):
        layer = &body.footprint.layers[index]
        if soil_on(layer) > 0:
            pocket = pocket_on(&world.scratch.patch, body, layer)
            wake_raised(world, pocket)
            if is_overfull(pocket):
                world.scratch.overfull.push_back(pocket)


cdef void let_spills_fall(World* world, Group group) noexcept nogil:
    """From the lattice of the first body's load, clear of all the bodies."""
    if world.scratch.spills.empty():
        return
    cdef Body* body = group.bodies[0]
    cdef Footprint* load = load_of(body)
    cdef Frame to_site = motion_between(&load.frame, &body.frame)
    cdef Box box = box_around(&body.frame, &body.shape.box)
    cdef double middle = transform(&load.frame, body.shape.box.centre).z
    cdef Vec point
    cdef size_t index

    if is_near_site(world, &box):
        open_site(world, grown(area_under(&box), 3), body)
    # Soil that falls into the site's void adds to the spills, so these move out of its way.
    world.scratch.strays.swap(world.scratch.spills)
    for index in range(world.scratch.strays.size()):
        point = world.scratch.strays[index].point
        point = transform(&to_site, Vec(point.x, point.y, height_of_brink(group, point, middle)))
        point.z = under_steel(group, point) if body.grounded else box.centre.z - box.half.z
        fall(world, point, box.centre, world.scratch.strays[index].amount)
    world.scratch.strays.clear()
    settle_worked_site(world, body)


cdef inline double height_of_brink(Group group, Vec point, double otherwise) noexcept nogil:
    """Of the steel that soil has left for this column. Columns lean, so it decides where the soil lands."""
    cdef int i = round_down(point.x), j = round_down(point.y), direction
    cdef int32_t lowest = SKY
    cdef Body* body
    cdef Stack stack
    for body in group.bodies[:group.count]:
        for direction in range(8):
            stack = stack_at(load_of(body), i + STEP_I[direction], j + STEP_J[direction])
            if stack.first != stack.end:
                lowest = min(lowest, stack.first.top)
    return otherwise if lowest == SKY else lowest / <double>QUANTA


cdef inline double under_steel(Group group, Vec point) noexcept nogil:
    """On the site's lattice, where the bodies are rounded outwards anew, and would catch their own spills."""
    cdef Body* body
    cdef Stack stack
    for body in group.bodies[:group.count]:
        stack = stack_on_site(body, round_down(point.x), round_down(point.y))
        if stack.first != stack.end:
            point.z = min(point.z, (stack.first.bottom - 1) / <double>QUANTA)
    return point.z


cdef inline bint is_near_site(World* world, const Box* box) noexcept nogil:
    return (
        -box.half.x < box.centre.x < world.ground.relief.ni + box.half.x
        and -box.half.y < box.centre.y < world.ground.relief.nj + box.half.y
    )
