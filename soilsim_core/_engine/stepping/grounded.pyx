"""The sub-step of a body that is on the site's lattice, where it meets the ground and other bodies."""

from libc.stdint cimport uint64_t

from ..base.containers cimport swap
from ..base.geometry cimport (
    Frame, Vec, level_length, minus, motion_between, round_nearest, times, transform, translation
)
from ..base.relief cimport QUANTA
from ..bodies.carry cimport carry, place_and_carry
from ..bodies.disturb cimport disturb, forget_pressed, lift_off
from ..bodies.load_cache cimport must_unstow, plan_stowing
from ..bodies.place cimport place, shift
from ..bodies.scoop cimport scoop
from ..data.body cimport NONE, SHIFTED, TURNED, link_all, payload
from ..data.world cimport Parcel, give
from ..soil.displace cimport displace_body_soil, displace_terrain
from ..soil.fall cimport land_spills, landing_on_site
from ..soil.relax cimport relax
from .burial cimport embed, is_buried, leave_overburden
from .schedule cimport note_placed

cdef double ZIGZAG = 0.6  # the cosine of a little over 45°


cdef bint move_on_site(World* world) noexcept nogil:
    """Take `scratch.team` through each stage together, and disband it. Return whether it pushed any soil."""
    cdef Body** team = world.scratch.team.data()
    cdef Body* body
    cdef size_t count = world.scratch.team.size()

    plan_stowing(world)
    for body in team[:count]:
        body.move.undo = undoing(world, body)
        lift_off(world, body)
    for body in team[:count]:
        if body.move.change == SHIFTED:
            shift_to(body, &body.move.frame)
        else:
            place_anew(world, body, &body.move.frame, body.move.is_stowing)
        note_placed(body)
        link_all(&world.site, &body.footprint)
    for body in team[:count]:
        scoop(world, body, &body.move.undo)
    drop_strays(world, team[0])
    for body in team[:count]:
        disturb(world, body, body.move.change != SHIFTED)
    cdef bint has_pushed = is_in_other_soil(world, team[0])
    settle_site(world)
    for body in team[:count]:
        body.move.change, body.needs_substep = NONE, False
        if body.overburden and not is_buried(world, body):  # it digs on, so all that it holds is its load
            body.overburden = 0
    world.scratch.team.clear()
    return has_pushed


cdef void join_site(World* world, bint stowing) noexcept nogil:
    """Put all of `scratch.team` on the site's lattice at once, and disband it."""
    cdef Body** team = world.scratch.team.data()
    cdef Body* body
    cdef size_t count = world.scratch.team.size()

    for body in team[:count]:
        body.grounded, body.is_striding, body.unsettled = True, True, False
        place_anew(world, body, &body.frame, stowing and payload(body) > 0)
        note_placed(body)
        link_all(&world.site, &body.footprint)
    for body in team[:count]:
        if body.is_dormant:
            embed(world, body)
    for body in team[:count]:
        drop_strays(world, body)
        disturb(world, body, True)
    settle_site(world)
    world.scratch.team.clear()


cdef void leave_site(World* world) noexcept nogil:
    """Take all of `scratch.team` off the site's lattice at once, and disband it."""
    cdef Body** team = world.scratch.team.data()
    cdef Body* body
    cdef size_t count = world.scratch.team.size()

    for body in team[:count]:
        if body.pact or must_unstow(world, body):
            unstow(world, body)
    for body in team[:count]:
        body.grounded, body.move.change = False, SHIFTED
    for body in team[:count]:
        lift_off(world, body)
    for body in team[:count]:
        if body.is_jumping and body.overburden:
            leave_overburden(world, body)
        disturb(world, body, True)
        body.move.change, body.overburden = NONE, 0
    settle_site(world)
    for body in team[:count]:
        if body.is_stowed:
            swap(body.footprint, body.stowed)
            body.is_stowed = False
    world.scratch.team.clear()


cdef void unstow(World* world, Body* body) noexcept nogil:
    """With the others of its pact, which ends."""
    cdef uint64_t pact = body.pact
    cdef Body* member
    cdef size_t index
    for index in range(world.bodies.size()):
        member = &world.bodies[index]
        if member == body or (pact and member.pact == pact):
            if member.is_stowed:
                carry(world, member, &member.stowed)
                drop_strays(world, member)
                disturb(world, member, True)
            member.is_stowed = member.pact = 0
    settle_site(world)


cdef void settle_site(World* world) noexcept nogil:
    land_spills(world)
    while True:
        displace_body_soil(world, &world.site)
        displace_terrain(world, &world.site)
        forget_pressed(world)
        relax(world, &world.site)
        land_spills(world)
        if world.scratch.raised.empty():
            return


cdef bint is_in_other_soil(World* world, Body* body) noexcept nogil:
    cdef size_t index
    for index in range(world.scratch.overfull.size()):
        if world.scratch.overfull[index].owner != body.index:
            return True
    return False


cdef void place_anew(World* world, Body* body, const Frame* frame, bint stowing) noexcept nogil:
    if stowing:
        swap(body.footprint, body.stowed)
        body.is_stowed = True
        place(world, body, frame)
    else:
        place_and_carry(world, body, frame)


cdef void shift_to(Body* body, const Frame* frame) noexcept nogil:
    cdef Vec offset = minus(frame.origin, body.footprint.frame.origin)
    shift(body, round_nearest(offset.x), round_nearest(offset.y), round_nearest(offset.z * QUANTA))


cdef Frame undoing(World* world, Body* body) noexcept nogil:
    """The motion back from its new place, which tells the stages which way the steel is going."""
    cdef Frame undo = motion_between(&body.move.frame, &body.footprint.frame)
    if body.move.change == SHIFTED and level_length(undo.origin) > 0.5:
        return translation(straightened(body, undo.origin))
    if body.move.change == TURNED or level_length(undo.origin) > 0.5:
        return undo
    # Sinking between two steps forward, a blade still pushes soil ahead.
    return translation(times(minus(body.path.start.position, body.path.goal.position), 1 / world.cell_size))


cdef Vec straightened(Body* body, Vec back) noexcept nogil:
    """Whole cells zigzag about the true heading, and soil that was pushed along them would leave sideways."""
    cdef Vec centre = body.box.centre
    cdef Vec way = minus(transform(&body.last_frame, centre), transform(&body.frame, centre))
    cdef double size = level_length(back), true_size = level_length(way)
    if back.x * way.x + back.y * way.y <= ZIGZAG * size * true_size:
        return back
    return Vec(way.x * size / true_size, way.y * size / true_size, back.z)


cdef void drop_strays(World* world, Body* body) noexcept nogil:
    cdef Vec centre = transform(&body.frame, body.box.centre)
    cdef Parcel stray
    cdef size_t index
    for index in range(world.scratch.strays.size()):
        stray = world.scratch.strays[index]
        give(world, landing_on_site(world, stray.point, centre), stray.amount)
    world.scratch.strays.clear()
