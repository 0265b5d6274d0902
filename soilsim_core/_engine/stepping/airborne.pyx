"""Tilt and settle the load of a body that touches nothing, on a lattice that travels and yaws with it.

Translation and swing then change nothing and cost nothing. Only tilt moves the load.
"""

from libc.math cimport atan2, cos, sin
from libc.stdint cimport int64_t

from ..base.area cimport Area, area_under, grown
from ..base.assertions cimport ensure
from ..base.constants cimport CRUMBS, MOST_SKEW_IN_AIR
from ..base.geometry cimport (
    Box, Frame, Vec, box_around, cross, length, minus, motion_between, rotate, round_down, times, transform,
    translation, transposed, upward,
)
from ..base.relief cimport QUANTA
from ..bodies.carry cimport place_and_carry
from ..bodies.chute cimport slide_off
from ..bodies.place cimport shift
from ..data.body cimport payload
from ..data.footprint cimport Layer, soil_on
from ..data.patch cimport Pocket, is_overfull, pocket_on
from ..data.patch_layout cimport open_air
from ..data.scratch cimport Parcel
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
    cdef Frame rows = transposed(&body.footprint.frame), frame
    cdef Vec centre = body.shape.box.centre
    cdef int64_t load = payload(body)
    cdef bint is_crumbs = load < CRUMBS * <int64_t>body.footprint.layers.size()
    ensure(not body.grounded)
    if not load:
        # With nothing to resample, it can line up with its lattice, where walls take the least room.
        body.footprint.frame = translation(times(centre, -1))
        frame = least_yawed(body)
    elif not is_crumbs and length(minus(cross(rows.x, rows.y), upward(&body.frame))) < MOST_SKEW_IN_AIR:
        rows.z = upward(&body.frame)
        frame = transposed(&rows)
    else:
        frame = least_yawed(body)
    frame.origin = minus(transform(&body.footprint.frame, centre), rotate(&frame, centre))
    place_and_carry(world, body, &frame)
    world.scratch.spills.swap(world.scratch.strays)
    settle_in_air(world, body)


cdef Frame least_yawed(Body* body) noexcept nogil:
    """The body's true axes, swung as near to its footprint's as they go."""
    cdef Frame motion = motion_between(&body.frame, &body.footprint.frame), yaw = translation(Vec(0, 0, 0))
    cdef double angle = atan2(motion.x.y - motion.y.x, motion.x.x + motion.y.y)
    yaw.x, yaw.y = Vec(cos(angle), sin(angle), 0), Vec(-sin(angle), cos(angle), 0)
    return Frame(
        rotate(&yaw, body.frame.x), rotate(&yaw, body.frame.y), rotate(&yaw, body.frame.z), Vec(0, 0, 0)
    )


cdef void settle_in_air(World* world, Body* body) noexcept nogil:
    """Bring the load to rest, and let fall what slides off."""
    ensure(not body.grounded)
    body.unsettled = False
    if payload(body):
        open_air(world, body)
        wake_load(world, body)
        displace_body_soil(world)
        world.scratch.overfull.clear()
        relax(world, False)
        while slide_off(world, body):
            relax(world, False)
        world.scratch.patch.area = Area(0, 0, 0, 0)
    weigh_load(world, body)
    if not world.scratch.spills.empty():
        let_spills_fall(world, body)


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


cdef void let_spills_fall(World* world, Body* body) noexcept nogil:
    cdef Frame to_site = motion_between(&body.footprint.frame, &body.frame)
    cdef Box box = box_around(&body.frame, &body.shape.box)
    cdef double middle = transform(&body.footprint.frame, body.shape.box.centre).z
    cdef Parcel spill
    cdef size_t index

    if is_near_site(world, &box):
        open_site(world, grown(area_under(&box), 3), body)
    # Soil that falls into the site's void adds to the spills, so these move out of its way.
    world.scratch.strays.swap(world.scratch.spills)
    for index in range(world.scratch.strays.size()):
        spill = world.scratch.strays[index]
        spill.point = transform(&to_site, Vec(spill.point.x, spill.point.y, middle))
        fall(world, Vec(spill.point.x, spill.point.y, box.centre.z - box.half.z), box.centre, spill.amount)
    world.scratch.strays.clear()
    settle_worked_site(world, body)


cdef inline bint is_near_site(World* world, const Box* box) noexcept nogil:
    return (
        -box.half.x < box.centre.x < world.ground.relief.ni + box.half.x
        and -box.half.y < box.centre.y < world.ground.relief.nj + box.half.y
    )
