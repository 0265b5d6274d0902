"""Group the bodies that touch and move as one, such as a blade and its wings, to share their sub-steps.

Taken in turn, or each rounded to the cells in its own way, they would open a seam for soil to run through.
"""

from ..base.assertions cimport ensure
from ..base.constants cimport MOST_SLIP
from ..base.geometry cimport Frame, Vec, length, level_length, minus, motion_between, transform
from ..data.body cimport NONE, TURNED, group_of
from ..data.footprint cimport are_near
from ..data.world cimport active_bodies
from .path cimport frame_of
from .snap cimport snap


cdef Group form_group(World* world, Body* leader, vector[Body*]* members) noexcept nogil:
    """The leader and all that move with it, each with its `move` chosen. `members` holds the result."""
    cdef size_t member = 0
    cdef Group near = active_bodies(world)
    cdef Body* other
    members.clear()
    enlist(members, leader)
    while member < members.size():
        for other in near.bodies[:near.count]:
            if other.grounded and other.move.change == NONE and go_together(world, members[0][member], other):
                enlist(members, other)
                other.is_striding = leader.is_striding
        member += 1

    cdef Group group = group_of(members)
    if group.count > 1 and not shift_alike(group):
        for other in group.bodies[:group.count]:
            other.move.change, other.move.frame = TURNED, other.frame
    return group


cdef inline void enlist(vector[Body*]* members, Body* body) noexcept nogil:
    ensure(body.grounded)
    ensure(body.move.change == NONE)  # it is in no other group
    snap(body)
    members.push_back(body)


cdef bint go_together(World* world, Body* body, Body* other) noexcept nogil:
    if not (other.path.travel and are_near(&body.footprint, &other.footprint)):
        return False
    cdef Vec point = transform(&other.frame, other.shape.box.centre)
    cdef Vec ours = travel_of(world, body, point), theirs = travel_of(world, other, point)
    return length(minus(ours, theirs)) <= MOST_SLIP * max(length(ours), length(theirs))


cdef Vec travel_of(World* world, Body* body, Vec point) noexcept nogil:
    """Over the whole step, of a point that is fixed to the body."""
    cdef Frame start = frame_of(world, &body.path.start), goal = frame_of(world, &body.path.goal)
    cdef Frame to_start = motion_between(&body.frame, &start), to_goal = motion_between(&body.frame, &goal)
    return minus(transform(&to_goal, point), transform(&to_start, point))


cdef bint shift_alike(Group group) noexcept nogil:
    cdef Vec first = shift_of(group.bodies[0])
    cdef Body* body
    for body in group.bodies[:group.count]:
        if body.move.change == TURNED or level_length(minus(shift_of(body), first)) > 0.5:
            return False
    return True


cdef inline Vec shift_of(Body* body) noexcept nogil:
    return minus(body.move.frame.origin, body.footprint.frame.origin)
