"""Drop soil from a point in the air onto whatever is below, on whichever lattice."""

from libc.math cimport INFINITY, fabs

from ..base.area cimport around
from ..base.assertions cimport ensure
from ..base.geometry cimport (
    Box, Frame, box_around, length, minus, motion_between, plus, round_down, transform,
)
from ..base.relief cimport QUANTA, SKY
from ..data.body cimport Body, Group
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport Layer, Stack, point_in, stack_at
from ..data.ground cimport find_ground_near
from ..data.patch cimport ground_under, top_at
from ..data.patch_layout cimport cover
from ..data.scratch cimport Parcel
from ..data.world cimport active_bodies, give


cdef void fall(World* world, Vec point, Vec source, int64_t amount) noexcept nogil:
    """Points are on the site's lattice. What catches the soil is left for the caller to settle."""
    cdef Pocket* landing = pocket_on_site(world, point, source)
    cdef double highest = -INFINITY if landing == NULL else landing.floor / <double>QUANTA, height
    cdef Body* catcher = NULL
    cdef Layer* catching = NULL
    cdef Group near = active_bodies(world)
    cdef Body* body
    cdef Layer* layer

    ensure(amount >= 0)
    for body in near.bodies[:near.count]:
        layer = layer_in_air(body, point, &height)
        if layer != NULL and height > highest:
            catcher, catching, highest = body, layer, height

    if catcher != NULL:
        catching.surface += amount
        catcher.unsettled = True
    elif landing != NULL:
        give(world, landing, amount)
    else:
        world.books.left += amount


cdef void land_spills(World* world) noexcept nogil:
    """Each comes down on the nearest other ground, such as a hole's edge. Beyond the site, it has left."""
    cdef Parcel spill
    cdef size_t index
    cdef int i, j
    for index in range(world.scratch.spills.size()):
        spill = world.scratch.spills[index]
        i, j = round_down(spill.point.x), round_down(spill.point.y)
        if find_ground_near(&world.ground, &i, &j):
            cover(world, around(i, j, 0))
            give(world, ground_under(top_at(&world.scratch.patch, i, j)), spill.amount)
        else:
            world.books.left += spill.amount
    world.scratch.spills.clear()


cdef Pocket* pocket_on_site(World* world, Vec point, Vec source) noexcept nogil:
    """NULL beyond the site and beyond the grounded bodies that hang over its edge."""
    cdef bint reached = 0 <= point.x < world.ground.relief.ni and 0 <= point.y < world.ground.relief.nj
    cdef Group near = active_bodies(world)
    cdef Body* body
    for body in near.bodies[:near.count]:
        reached = reached or (body.grounded and is_over(body, point))
    if not reached:
        return NULL
    return landing_on_site(world, point, source)


cdef Pocket* landing_on_site(World* world, Vec point, Vec source) noexcept nogil:
    """The pocket under a point. Soil that has come from `source` into a wall stays on the near side."""
    cover(world, around(round_down(point.x), round_down(point.y), 1))
    cdef Pocket* landing = pocket_under(world, point)
    cdef Pocket* pocket
    cdef Vec beside
    cdef double distance, least = INFINITY
    cdef int direction
    if is_open_at(landing, point):
        return landing
    for direction in range(8):
        beside = plus(point, Vec(STEP_I[direction], STEP_J[direction], 0))
        pocket, distance = pocket_under(world, beside), length(minus(beside, source))
        if is_open_at(pocket, beside) and distance < least:
            landing, least = pocket, distance
    return landing


cdef inline Pocket* pocket_under(World* world, Vec point) noexcept nogil:
    cdef Pocket* pocket = top_at(&world.scratch.patch, round_down(point.x), round_down(point.y))
    while pocket.below != NULL and pocket.top > point.z * QUANTA:
        pocket = pocket.below
    return pocket


cdef inline bint is_open_at(const Pocket* pocket, Vec point) noexcept nogil:
    return pocket.ceiling == SKY or pocket.ceiling > point.z * QUANTA


cdef Layer* layer_in_air(Body* body, Vec point, double* height) noexcept nogil:
    """The body's top layer under a point, if any, and the height of its floor over the site."""
    cdef Frame to_body, to_site
    cdef Vec near
    cdef Stack stack
    if body.grounded or not is_over(body, point):
        return NULL
    to_body = motion_between(&body.frame, &body.footprint.frame)
    near = transform(&to_body, Vec(point.x, point.y, transform(&body.frame, body.shape.box.centre).z))
    stack = stack_at(&body.footprint, round_down(near.x), round_down(near.y))
    if stack.first == stack.end:
        return NULL
    to_site = motion_between(&body.footprint.frame, &body.frame)
    height[0] = transform(&to_site, point_in(stack.end - 1, (stack.end - 1).floor)).z
    return stack.end - 1


cdef bint is_over(Body* body, Vec point) noexcept nogil:
    """Soil spills from the bottom of a body's box, so it can only pass to ever lower bodies."""
    cdef Box box = box_around(&body.frame, &body.shape.box)
    return (
        point.z > box.centre.z - box.half.z
        and fabs(point.x - box.centre.x) <= box.half.x + 1
        and fabs(point.y - box.centre.y) <= box.half.y + 1
    )
