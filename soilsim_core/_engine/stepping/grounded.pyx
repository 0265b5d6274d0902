"""Move bodies on, onto and off the site's lattice, where they meet the ground and each other."""

from libc.stdint cimport uint64_t

from ..base.assertions cimport ensure
from ..base.constants cimport ZIGZAG
from ..base.containers cimport swap
from ..base.geometry cimport (
    Frame, Vec, level_length, minus, motion_between, round_nearest, times, transform, translation,
)
from ..base.relief cimport QUANTA
from ..bodies.carry cimport carry, place_and_carry
from ..bodies.disturb cimport disturb, forget_pressed, unlink_moving
from ..bodies.load_cache cimport must_restore_load
from ..bodies.place cimport place, shift
from ..bodies.scoop cimport scoop
from ..data.body cimport NONE, SHIFTED, TURNED, link_all, payload
from ..data.world cimport Parcel, give, is_work_done
from ..soil.displace cimport displace_body_soil, displace_terrain
from ..soil.fall cimport land_spills, landing_on_site
from ..soil.relax cimport relax
from .burial cimport embed, is_buried, leave_overburden
from .schedule cimport note_placed


cdef void unlink_group(World* world, Group group) noexcept nogil:
    """Unlink the bodies from their old columns, and note which way each is going."""
    cdef Body* body
    for body in group.bodies[:group.count]:
        body.move.undo = reverse_motion(world, body)
        unlink_moving(world, body)


cdef void place_group(World* world, Group group) noexcept nogil:
    """Link the bodies into their new columns, and carry their loads there."""
    cdef Body* body
    for body in group.bodies[:group.count]:
        if body.move.change == SHIFTED:
            shift_to(body, &body.move.frame)
        else:
            place_anew(world, body, &body.move.frame, body.move.caches_load)
        note_placed(body)
        link_all(&world.site, &body.footprint)


cdef void scoop_group(World* world, Group group) noexcept nogil:
    """Take in the soil that their edges have undercut, and drop what was carried past them."""
    cdef Body* body
    for body in group.bodies[:group.count]:
        scoop(world, body, &body.move.undo)
    drop_strays(world, group.bodies[0])


cdef bint disturb_group(World* world, Group group) noexcept nogil:
    """List the soil that must now move. Return whether any of it is pushed, besides the leader's own load."""
    cdef Body* body
    for body in group.bodies[:group.count]:
        disturb(world, body, body.move.change != SHIFTED)
    return is_in_other_soil(world, group.bodies[0])


cdef void end_moves(World* world, Group group) noexcept nogil:
    cdef Body* body
    for body in group.bodies[:group.count]:
        body.move.change, body.needs_substep = NONE, False
        if body.overburden and not is_buried(world, body):  # it digs on, so all that it holds is its load
            body.overburden = 0


cdef void join_site(World* world, Group group, bint caching) noexcept nogil:
    """Put all the bodies on the site's lattice at once."""
    cdef Body* body
    for body in group.bodies[:group.count]:
        ensure(not body.grounded)
        body.grounded, body.is_striding, body.unsettled = True, True, False
        place_anew(world, body, &body.frame, caching and payload(body) > 0)
        note_placed(body)
        link_all(&world.site, &body.footprint)
    for body in group.bodies[:group.count]:
        if body.is_dormant:
            embed(world, body)
    for body in group.bodies[:group.count]:
        drop_strays(world, body)
        disturb(world, body, True)
    settle_site(world)


cdef void leave_site(World* world, Group group) noexcept nogil:
    """Take all the bodies off the site's lattice at once."""
    cdef Body* body
    for body in group.bodies[:group.count]:
        if body.sharing_id or must_restore_load(world, body):
            restore_load(world, body)
    for body in group.bodies[:group.count]:
        ensure(body.grounded)
        body.grounded, body.move.change = False, SHIFTED
    for body in group.bodies[:group.count]:
        unlink_moving(world, body)
    for body in group.bodies[:group.count]:
        if body.is_jumping and body.overburden:
            leave_overburden(world, body)
        disturb(world, body, True)
        body.move.change, body.overburden = NONE, 0
    settle_site(world)
    for body in group.bodies[:group.count]:
        if body.is_load_cached:
            swap(body.footprint, body.cached_load)
            body.is_load_cached = False


cdef void restore_load(World* world, Body* body) noexcept nogil:
    """Put a cached load back on the site's lattice, with those of the bodies that share it."""
    cdef uint64_t sharing_id = body.sharing_id
    cdef Body* member
    cdef size_t index
    for index in range(world.bodies.size()):
        member = &world.bodies[index]
        if member == body or (sharing_id and member.sharing_id == sharing_id):
            if member.is_load_cached:
                carry(world, member, &member.cached_load)
                drop_strays(world, member)
                disturb(world, member, True)
            member.is_load_cached = member.sharing_id = 0
    settle_site(world)


cdef void settle_site(World* world) noexcept nogil:
    """Displace the soil that is inside steel, and relax it until all is at rest."""
    land_spills(world)
    while True:
        displace_body_soil(world, &world.site)
        displace_terrain(world, &world.site)
        forget_pressed(world)
        relax(world, &world.site)
        land_spills(world)
        if world.scratch.raised.empty():
            ensure(is_work_done(&world.scratch))
            return


cdef bint is_in_other_soil(World* world, Body* body) noexcept nogil:
    cdef size_t index
    for index in range(world.scratch.overfull.size()):
        if world.scratch.overfull[index].owner != body.index:
            return True
    return False


cdef void place_anew(World* world, Body* body, const Frame* frame, bint caching) noexcept nogil:
    if caching:
        swap(body.footprint, body.cached_load)
        body.is_load_cached = True
        place(world, body, frame)
    else:
        place_and_carry(world, body, frame)


cdef void shift_to(Body* body, const Frame* frame) noexcept nogil:
    cdef Vec offset = minus(frame.origin, body.footprint.frame.origin)
    shift(body, round_nearest(offset.x), round_nearest(offset.y), round_nearest(offset.z * QUANTA))


cdef Frame reverse_motion(World* world, Body* body) noexcept nogil:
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
