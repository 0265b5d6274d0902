"""Move bodies on, onto and off the site's lattice, where they meet the ground and each other."""

from libc.stdint cimport uint64_t

from ..base.area cimport Area, grown, hull
from ..base.assertions cimport ensure
from ..base.constants cimport LOOK_AHEAD, ZIGZAG
from ..base.containers cimport swap, vector
from ..base.geometry cimport (
    Frame, Pose, Vec, level_length, minus, motion_between, round_nearest, transform, translation,
)
from ..base.relief cimport QUANTA
from ..bodies.carry cimport carry, place_and_carry
from ..bodies.clearance cimport are_within
from ..bodies.disturb cimport disturb, mark_pressed
from ..bodies.load_cache cimport must_restore_load
from ..bodies.path cimport frame_of, pose_at
from ..bodies.place cimport place, shift
from ..data.body cimport NONE, SHIFTED, TURNED, group_of, payload
from ..data.footprint cimport Footprint, area_of
from ..data.scratch cimport Parcel
from ..data.world cimport active_bodies, give
from ..soil.fall cimport landing_on_site
from .burial cimport embed, is_buried, leave_overburden
from .schedule cimport note_placed
from .settle cimport open_site, settle_site


cdef void place_group(World* world, Group group) noexcept nogil:
    """Put the bodies in their new columns, carry their loads there, and open the patch around them."""
    cdef Area before = area_around(group)
    cdef Body* body
    cdef size_t member
    world.scratch.vacated.resize(max(group.count, world.scratch.vacated.size()))
    for member in range(group.count):
        body = group.bodies[member]
        body.move.undo = reverse_motion(world, body)
        if body.move.change == SHIFTED:
            shift_to(body, &body.move.frame)
        else:
            place_anew(world, body, &body.move.frame, body.move.caches_load)
            swap[Footprint](world.scratch.footprint, world.scratch.vacated[member])
            note_vacated(body, &body.cached_load if body.move.caches_load else &world.scratch.vacated[member])
        note_placed(body)
    open_site(world, hull(before, area_around(group)), group.bodies[0])


cdef Area area_around(Group group) noexcept nogil:
    """All that `disturb` looks at."""
    cdef Area area = Area(0, 0, 0, 0)
    cdef Body* body
    for body in group.bodies[:group.count]:
        area = hull(area, area_of(&body.footprint))
    return grown(area, 3)


cdef bint disturb_group(World* world, Group group) noexcept nogil:
    """List the soil that must now move. Return whether any of it is pushed, besides the leader's own load."""
    cdef Body* body
    for body in group.bodies[:group.count]:
        mark_pressed(world, &body.move)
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
    """Put the bodies on the site's lattice: all at once, those that are near each other."""
    while group.count:
        join_together(world, take_cluster(&group), caching)


cdef void join_together(World* world, Group group, bint caching) noexcept nogil:
    cdef Body* body
    for body in group.bodies[:group.count]:
        ensure(not body.grounded)
        body.grounded, body.is_striding, body.unsettled = True, True, False
        place_anew(world, body, &body.frame, caching and payload(body) > 0)
        note_placed(body)
    open_site(world, area_around(group), group.bodies[0])
    for body in group.bodies[:group.count]:
        if body.is_dormant:
            embed(world, body)
    settle_loads(world, group)


cdef void settle_loads(World* world, Group group) noexcept nogil:
    """After they have been carried to new layers, in the patch."""
    cdef Body* body
    drop_strays(world, group.bodies[0])
    for body in group.bodies[:group.count]:
        disturb(world, body, True)
    settle_site(world)


cdef void leave_site(World* world, Group group) noexcept nogil:
    """Take the bodies off the site's lattice: all at once, those that are near each other."""
    while group.count:
        leave_together(world, take_cluster(&group))


cdef void leave_together(World* world, Group group) noexcept nogil:
    cdef Body* body
    for body in group.bodies[:group.count]:
        if body.sharing_id or must_restore_load(world, body):
            restore_load(world, body)
    for body in group.bodies[:group.count]:
        ensure(body.grounded)
        body.grounded = False
        note_vacated(body, &body.footprint)
    open_site(world, area_around(group), group.bodies[0])
    for body in group.bodies[:group.count]:
        mark_pressed(world, &body.move)
        if body.is_jumping and body.overburden:
            leave_overburden(world, body)
        disturb(world, body, True)
        body.overburden = 0
    settle_site(world)
    for body in group.bodies[:group.count]:
        if body.is_load_cached:
            swap(body.footprint, body.cached_load)
            forget_cached_load(body)


cdef Group take_cluster(Group* rest) noexcept nogil:
    """Take off the first body, and all that are near it or near those. One patch need not span the others."""
    cdef Group cluster = Group(rest.bodies, 1)
    cdef size_t member = 0, index
    while member < cluster.count:
        for index in range(cluster.count, rest.count):
            if are_within(rest.bodies[member], rest.bodies[index], LOOK_AHEAD):
                swap(rest.bodies[cluster.count], rest.bodies[index])
                cluster.count += 1
        member += 1
    rest[0] = Group(rest.bodies + cluster.count, rest.count - cluster.count)
    return cluster


cdef void restore_load(World* world, Body* body) noexcept nogil:
    """Put a cached load back on the site's lattice, with those of the bodies that share it."""
    cdef uint64_t sharing_id = body.sharing_id
    cdef Group near = active_bodies(world)
    cdef vector[Body*] restored
    cdef Body* member
    for member in near.bodies[:near.count]:
        if member == body or (sharing_id and member.sharing_id == sharing_id):
            member.sharing_id = 0
            if member.is_load_cached:
                carry(world, member, &member.cached_load)
                forget_cached_load(member)
                restored.push_back(member)
    if not restored.empty():
        open_site(world, area_around(group_of(&restored)), body)
        settle_loads(world, group_of(&restored))


cdef inline void forget_cached_load(Body* body) noexcept nogil:
    body.is_load_cached = False
    body.cached_load.layers.clear()  # or copies would take it along
    body.cached_load.starts.clear()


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
    body.move.before = &body.footprint
    body.move.di, body.move.dj = round_nearest(offset.x), round_nearest(offset.y)
    body.move.rise = round_nearest(offset.z * QUANTA)
    shift(body, body.move.di, body.move.dj, body.move.rise)


cdef inline void note_vacated(Body* body, Footprint* footprint) noexcept nogil:
    body.move.before = footprint
    body.move.di = body.move.dj = body.move.rise = 0


cdef Frame reverse_motion(World* world, Body* body) noexcept nogil:
    """The motion back from its new place, which tells the stages which way the steel is going."""
    cdef Frame undo = motion_between(&body.move.frame, &body.footprint.frame)
    if body.move.change == SHIFTED and level_length(undo.origin) > 0.5:
        return translation(straightened(body, undo.origin))
    if body.move.change == TURNED or level_length(undo.origin) > 0.5:
        return undo
    # Sinking between two steps forward, a blade still pushes soil ahead, and a drum's scoops still bite.
    return back_along_path(world, body)


cdef Frame back_along_path(World* world, Body* body) noexcept nogil:
    """The true motion, turning included, over about a cell of the step in hand."""
    cdef double span = 1 / max(body.path.travel, 1), end = max(world.time, span)
    cdef Pose later = pose_at(body, end), earlier = pose_at(body, end - span)
    cdef Frame start = frame_of(world, &later), goal = frame_of(world, &earlier)
    return motion_between(&start, &goal)


cdef Vec straightened(Body* body, Vec back) noexcept nogil:
    """Whole cells zigzag about the true heading, and soil that was pushed along them would leave sideways."""
    cdef Vec centre = body.shape.box.centre
    cdef Vec way = minus(transform(&body.last_frame, centre), transform(&body.frame, centre))
    cdef double size = level_length(back), true_size = level_length(way)
    if back.x * way.x + back.y * way.y <= ZIGZAG * size * true_size:
        return back
    return Vec(way.x * size / true_size, way.y * size / true_size, back.z)


cdef void drop_strays(World* world, Body* body) noexcept nogil:
    cdef Vec centre = transform(&body.frame, body.shape.box.centre)
    cdef Parcel stray
    cdef size_t index
    for index in range(world.scratch.strays.size()):
        stray = world.scratch.strays[index]
        give(world, landing_on_site(world, stray.point, centre), stray.amount)
    world.scratch.strays.clear()
