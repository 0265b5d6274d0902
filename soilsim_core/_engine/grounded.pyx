"""The sub-step of a body that is on the site's lattice, where it meets the ground and other bodies.

A load is resampled whenever its body turns on a lattice, and each time a little runs over the rim. So
while no other soil reaches it, the load is stowed: it stays in the footprint where it came to rest, and
an empty footprint works the ground in its stead.
"""

from .body cimport has_tilted, payload, soil_in
from .carry cimport carry, place_and_carry
from .contact cimport gap_to_others
from .containers cimport swap
from .displace cimport displace_body_soil, displace_terrain
from .disturb cimport disturb, is_exposed, lift_off
from .geometry cimport (
    Frame, Vec, absolute, corner, minus, motion_between, rotate, round_nearest, times, translation
)
from .lattice cimport QUANTA, STEP_I, STEP_J, Pocket, gaps_meet, ground_at, link, pocket_under
from .place cimport place, shift
from .relax cimport relax
from .schedule cimport note_placed
from .scoop cimport scoop
from .world cimport Parcel, give

# Cells. A body that has turned by less keeps its footprint, and its load is not resampled.
cdef double LEAST_TURN = 1.0 / 64


cdef bint move_on_site(World* world, Body* body) noexcept nogil:
    """Return whether the body has pushed into soil."""
    cdef bint turned = has_turned(body), stowing = turned and can_stow(world, body), pushed
    cdef Sweep sweep = Sweep(body, motion_between(&body.frame, &body.footprint.frame))

    lift_off(world, body)
    if turned:
        place_anew(world, body, stowing)
    else:
        sweep.undo = shift_along(world, body)
    note_placed(body)
    set_down(world, body)
    scoop(world, body, &sweep.undo)
    drop_strays(world)
    disturb(world, body, turned)
    pushed = is_in_other_soil(world, body)
    settle_site(world, &sweep)
    return pushed


cdef void join_site(World* world, Body* body) noexcept nogil:
    body.grounded = body.is_striding = True
    place_anew(world, body, payload(body) > 0)
    note_placed(body)
    set_down(world, body)
    disturb(world, body, True)
    settle_site(world, NULL)


cdef void leave_site(World* world, Body* body) noexcept nogil:
    if must_unstow(world, body):
        unstow(world, body)
    lift_off(world, body)
    body.grounded = False
    disturb(world, body, True)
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
    disturb(world, body, True)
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


cdef bint is_in_other_soil(World* world, Body* body) noexcept nogil:
    cdef size_t index
    for index in range(world.scratch.overfull.size()):
        if world.scratch.overfull[index].owner != body.index:
            return True
    return False


cdef bint can_stow(World* world, Body* body) noexcept nogil:
    """Is there a load, with all other soil too low to lean on it?"""
    cdef Pocket* pocket
    cdef Pocket* ground
    cdef size_t index
    cdef int direction
    if body.is_stowed or not soil_in(&body.footprint) or gap_to_others(world, body) < 1:
        return False
    for index in range(body.footprint.pockets.size()):
        pocket = &body.footprint.pockets[index]
        if not is_exposed(pocket):
            continue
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


cdef void set_down(World* world, Body* body) noexcept nogil:
    cdef size_t index
    for index in range(body.footprint.pockets.size()):
        link(&world.site, &body.footprint.pockets[index])


cdef void drop_strays(World* world) noexcept nogil:
    cdef Parcel stray
    cdef size_t index
    for index in range(world.scratch.strays.size()):
        stray = world.scratch.strays[index]
        give(world, pocket_under(&world.site, stray.point), stray.amount)
    world.scratch.strays.clear()
