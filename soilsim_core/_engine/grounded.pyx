"""The sub-step of a body that is on the site's lattice, where it meets the ground and other bodies.

A load is resampled whenever its body turns on a lattice, and each time a little runs over the rim. So
while no other soil reaches it, the load is stowed: it stays in the footprint where it came to rest, and
an empty footprint works the ground in its stead.
"""

from .body cimport Footprint, has_tilted, payload, soil_in
from .carry cimport carry, place_and_carry
from .contact cimport gap_to_others
from .containers cimport swap
from .displace cimport displace_body_soil, displace_terrain
from .flow cimport reaches_under
from .geometry cimport (
    Frame, Vec, absolute, corner, minus, motion_between, rotate, round_nearest, times, translation
)
from .lattice cimport (
    QUANTA, STEP_I, STEP_J, Pocket, depth, gaps_meet, ground_at, link, pocket_under, room, tops_around, unlink
)
from .place cimport place, shift
from .relax cimport relax
from .scoop cimport scoop
from .world cimport Parcel, Pressed, give, wake

# Cells. A body that has turned by less keeps its footprint, and its load is not resampled.
cdef double LEAST_TURN = 1.0 / 64

cdef enum:
    PRESSING = 2 * QUANTA  # steel this close above soil may be inside it after one sub-step


cdef void move_on_site(World* world, Body* body) noexcept nogil:
    cdef Sweep sweep
    sweep.body = body
    cdef bint turned = has_turned(body), stowing = turned and can_stow(world, body)
    lift_off(world, body)
    if turned:
        sweep.undo = motion_between(&body.frame, &body.footprint.frame)
        place_anew(world, body, stowing)
    else:
        sweep.undo = shift_along(world, body)
    set_down(world, body)
    scoop(world, body, &sweep.undo)
    disturb(world, body)
    settle_site(world, &sweep)


cdef void join_site(World* world, Body* body) noexcept nogil:
    body.grounded, body.unsettled = True, False
    place_anew(world, body, payload(body) > 0)
    set_down(world, body)
    disturb(world, body)
    settle_site(world, NULL)


cdef void leave_site(World* world, Body* body) noexcept nogil:
    if must_unstow(world, body):
        unstow(world, body)
    lift_off(world, body)
    body.grounded = False
    disturb(world, body)
    settle_site(world, NULL)
    if body.is_stowed:
        swap(body.footprint, body.stowed)
        body.is_stowed = False


cdef bint must_unstow(World* world, Body* body) noexcept nogil:
    return body.is_stowed and (has_tilted(body) or soil_in(&body.footprint) or gap_to_others(world, body) < 1)


cdef void unstow(World* world, Body* body) noexcept nogil:
    body.is_stowed = False
    carry(world, body, &body.stowed)
    drop_strays(world)
    disturb(world, body)
    settle_site(world, NULL)


cdef void settle_site(World* world, const Sweep* sweep) noexcept nogil:
    cdef size_t index
    displace_body_soil(world, &world.site)
    displace_terrain(world, &world.site, sweep)
    relax(world, &world.site)
    for index in range(world.scratch.spills.size()):
        world.left += world.scratch.spills[index].amount
    world.scratch.spills.clear()


cdef bint has_turned(Body* body) noexcept nogil:
    cdef Vec point, moved
    cdef int index
    for index in range(8):
        point = corner(&body.box, index)
        moved = absolute(minus(rotate(&body.frame, point), rotate(&body.footprint.frame, point)))
        if max(moved.x, moved.y, moved.z) > LEAST_TURN:
            return True
    return False


cdef bint can_stow(World* world, Body* body) noexcept nogil:
    """Is there a load, with all other soil too low to lean on it?"""
    cdef Pocket* pocket
    cdef Pocket* ground
    cdef size_t index
    cdef int direction
    if not soil_in(&body.footprint) or gap_to_others(world, body) < 1:
        return False
    for index in range(body.footprint.pockets.size()):
        pocket = &body.footprint.pockets[index]
        for direction in range(8):
            ground = ground_at(&world.site, pocket.i + STEP_I[direction], pocket.j + STEP_J[direction])
            if gaps_meet(pocket, ground) and ground.surface + world.slopes.steepest[1] > pocket.floor:
                return False
    return True


cdef void place_anew(World* world, Body* body, bint stowing) noexcept nogil:
    if stowing:
        swap(body.footprint, body.stowed)
        body.is_stowed = True
        place(world, body, &body.frame)
    else:
        place_and_carry(world, body, &body.frame)


cdef Frame shift_along(World* world, Body* body) noexcept nogil:
    """Follow the body by whole cells, and return the motion that undoes it."""
    cdef Vec offset = minus(body.frame.origin, body.footprint.frame.origin)
    cdef int di = round_nearest(offset.x), dj = round_nearest(offset.y)
    shift(body, di, dj, round_nearest(offset.z * QUANTA))
    if di or dj:
        return translation(Vec(-di, -dj, -offset.z))
    # Sinking between two steps forward, a blade still pushes soil ahead.
    return translation(times(minus(body.path.start.position, body.path.goal.position), 1 / world.cell_size))


cdef void lift_off(World* world, Body* body) noexcept nogil:
    """Unlink the body, and mark the soil that it was pressing on."""
    cdef Pocket* pocket
    cdef Pocket* under
    cdef size_t index
    for index in range(body.footprint.pockets.size()):
        pocket = &body.footprint.pockets[index]
        under = pocket.below
        while under != NULL:
            if not under.marked and under.surface + PRESSING > pocket.bottom:
                under.marked = True
                world.scratch.pressed.push_back(Pressed(under, room(under) <= 0))
            under = under.below
        unlink(&world.site, pocket)


cdef void set_down(World* world, Body* body) noexcept nogil:
    cdef size_t index
    for index in range(body.footprint.pockets.size()):
        link(&world.site, &body.footprint.pockets[index])
    drop_strays(world)


cdef void drop_strays(World* world) noexcept nogil:
    cdef Parcel stray
    cdef size_t index
    for index in range(world.scratch.strays.size()):
        stray = world.scratch.strays[index]
        give(world, pocket_under(&world.site, stray.point), stray.amount)
    world.scratch.strays.clear()


cdef void disturb(World* world, Body* body) noexcept nogil:
    """List the soil that the body's move has left inside steel, or free to slide."""
    cdef Pressed pressed
    cdef Body* other
    cdef size_t index
    for index in range(world.scratch.pressed.size()):
        pressed = world.scratch.pressed[index]
        pressed.pocket.marked = False
        if pressed.was_full and room(pressed.pocket) > 0:
            wake(world, pressed.pocket)
    world.scratch.pressed.clear()

    for index in range(world.bodies.size()):
        other = &world.bodies[index]
        if other.grounded and are_near(&body.footprint, &other.footprint):
            disturb_pockets(world, &other.footprint)


cdef inline bint are_near(const Footprint* a, const Footprint* b) noexcept nogil:
    """Within a neighbour's reach of where one of them was a sub-step ago."""
    return a.i - 3 < b.i + b.ni and b.i - 3 < a.i + a.ni and a.j - 3 < b.j + b.nj and b.j - 3 < a.j + a.nj


cdef void disturb_pockets(World* world, Footprint* footprint) noexcept nogil:
    cdef Pocket* pocket
    cdef size_t index
    for index in range(footprint.pockets.size()):
        pocket = &footprint.pockets[index]
        if depth(pocket) > 0 or is_exposed(world, pocket):
            wake(world, pocket)
        if room(pocket) < 0:
            world.scratch.overfull.push_back(pocket)
        if pocket.below.below == NULL and room(pocket.below) < 0:
            world.scratch.overfull.push_back(pocket.below)


cdef inline bint is_exposed(World* world, const Pocket* pocket) noexcept nogil:
    """Could soil reach it from anywhere but its own body?"""
    cdef Pocket* tops[8]
    cdef int strangers = 0, direction
    tops_around(&world.site, pocket.i, pocket.j, tops)
    for direction in range(8):
        strangers |= tops[direction].owner ^ pocket.owner
    return strangers or reaches_under(pocket, tops)
