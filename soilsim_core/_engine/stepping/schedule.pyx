"""Decide when each body needs a sub-step.

That depends on how far it is from where it was last placed, and not on how its path was cut into steps.
So tiny motions add up, jitter costs nothing, and the pose rate does not matter.
"""

from libc.math cimport INFINITY, fabs

from ..base.assertions cimport ensure
from ..base.constants cimport DIP, PLUNGE, STRAIGHT_TRAVEL, STRIDE, TILT_LIMIT
from ..base.geometry cimport Frame, Pose, Vec, corner, minus, transform
from ..bodies.path cimport frame_of, pose_at
from ..data.body cimport Group, tilt_since
from ..data.world cimport active_bodies, note_extent
from ..forces.wrench cimport catch_up, goes_straight_on, set_off
from .burial cimport moves_enough_to_wake


cdef bint advance_poses(World* world) noexcept nogil:
    """Move the active bodies on, leaving the soil alone, and return whether one then needs a sub-step."""
    cdef double until = 1
    cdef bint needed = False, has_set_off = False
    cdef Group active = active_bodies(world)
    cdef Body* body

    for body in active.bodies[:active.count]:
        if body.grounded:
            schedule_on_site(world, body)
        elif body.is_dormant:
            body.needs_substep = body.path.travel and moves_enough_to_wake(world, body)
            body.due = world.time if body.needs_substep else INFINITY
        else:
            schedule_in_air(world, body)
        until = min(until, body.due)

    for body in active.bodies[:active.count]:
        has_set_off |= move_to(world, body, until, active.count > 1)
        body.free_travel -= body.path.travel * (until - world.time)
        body.needs_substep = body.needs_substep and body.due <= until
        needed = needed or body.needs_substep
    for body in active.bodies[:active.count]:
        if has_set_off and body.grounded:
            set_off(world, body)
        if needed or active.count > 1:
            catch_up(world, body)
    ensure(world.time <= until <= 1)
    world.time = until
    return needed


cdef inline bint move_to(World* world, Body* body, double time, bint has_neighbours) noexcept nogil:
    """Return whether its contacts have only now begun to lag."""
    body.pose = pose_at(body, time)
    cdef Frame frame = frame_of(world, &body.pose)
    if not body.is_lagging or has_neighbours or (body.grounded and not goes_straight_on(body, &frame)):
        catch_up(world, body)
    cdef bint was_lagging = body.is_lagging
    body.last_frame, body.frame = body.frame, frame
    # One that stands still may be strained by the load of another.
    body.is_lagging |= time > world.time and (has_neighbours or body.path.travel > 0)
    body.is_read = False
    note_extent(world, body)
    return body.is_lagging and not was_lagging


cdef inline double time_after(World* world, double amount, double rate) noexcept nogil:
    return world.time + max(amount, 0) / rate if rate else INFINITY


cdef inline Frame frame_at(World* world, Body* body, double time) noexcept nogil:
    cdef Pose pose = pose_at(body, time)
    return frame_of(world, &pose)


cdef void schedule_on_site(World* world, Body* body) noexcept nogil:
    """Look a little ahead, where corners still move in nearly straight lines."""
    cdef double ahead = min(1, time_after(world, STRAIGHT_TRAVEL, body.path.travel))
    cdef double stride = INFINITY, sink = INFINITY, deepest
    cdef Frame later = frame_at(world, body, ahead)
    cdef bint ends_long_step = ahead == 1 and body.path.travel >= 1
    cdef Vec point, placed, now, then
    cdef int index

    for index in range(8):
        point = corner(&body.shape.box, index)
        placed = transform(&body.footprint.frame, point)
        now, then = minus(transform(&body.frame, point), placed), minus(transform(&later, point), placed)
        stride = min(stride, crossing(now.x, then.x, STRIDE), crossing(now.y, then.y, STRIDE))
        stride = min(stride, crossing(now.z, then.z, STRIDE))
        deepest = body.deepest[index] - placed.z
        sink = min(sink, sinking(now.z - deepest, then.z - deepest, ends_long_step))
    body.is_striding, body.needs_substep = stride <= sink, min(stride, sink) <= 1
    body.due = ahead if min(stride, sink) >= 1 else world.time + min(stride, sink) * (ahead - world.time)


cdef inline double sinking(double start, double end, bint is_last) noexcept nogil:
    """The share of the way at which a corner has broken new ground. Heights are from its deepest."""
    if start < -DIP and end > start - 1e-9:
        return 0
    if end >= -DIP:
        return INFINITY
    return min(crossing(start, end, PLUNGE), 1 if is_last else INFINITY)


cdef void note_placed(Body* body) noexcept nogil:
    """Until the next stride only new depths count, so jitter soon stops causing sub-steps."""
    cdef double height
    cdef int index
    for index in range(8):
        height = transform(&body.footprint.frame, corner(&body.shape.box, index)).z
        body.deepest[index] = height if body.is_striding else min(height, body.deepest[index])


cdef inline double crossing(double start, double end, double limit) noexcept nogil:
    """The share of the way from `start` to `end` at which the size reaches `limit`."""
    if fabs(end) < limit:
        return INFINITY
    if end < 0:
        start, end = -start, -end
    return 0 if start >= limit else (limit - start) / (end - start)


cdef void schedule_in_air(World* world, Body* body) noexcept nogil:
    cdef double ahead, share
    cdef Frame later
    body.due, body.needs_substep = time_after(world, body.free_travel, body.path.travel), True
    if not body.path.angle:
        return
    ahead = min(1, body.due, time_after(world, TILT_LIMIT, body.path.angle))
    later = frame_at(world, body, ahead)
    share = crossing(
        tilt_since(&body.footprint, &body.frame), tilt_since(&body.footprint, &later), TILT_LIMIT
    )
    if share <= 1:
        body.due = world.time + share * (ahead - world.time)
    elif ahead < body.due:
        body.due, body.needs_substep = ahead, False
