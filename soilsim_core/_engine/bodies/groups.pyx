"""Bodies that touch and move as one, such as a blade and its wings, take their sub-steps as one.

Taken in turn, or each rounded to the cells in its own way, they would open a seam for soil to run through.
"""

from ..base.geometry cimport Frame, Vec, length, level_length, minus, motion_between, transform
from ..data.body cimport NONE, TURNED, are_near
from .path cimport frame_of
from .snap cimport snap

cdef double MOST_SLIP = 0.5  # between two bodies of a team, as a share of the faster one's travel


cdef void form_team(World* world, Body* leader) noexcept nogil:
    """Fill `scratch.team`, and choose where each of its bodies is placed."""
    cdef size_t member = 0, index
    cdef Body* other
    enlist(world, leader)
    while member < world.scratch.team.size():
        for index in range(world.bodies.size()):
            other = &world.bodies[index]
            if other.grounded and other.move.change == NONE and go_together(world, member, other):
                enlist(world, other)
                other.is_striding = leader.is_striding
        member += 1

    if world.scratch.team.size() > 1 and not shift_alike(world):
        for member in range(world.scratch.team.size()):
            other = world.scratch.team[member]
            other.move.change, other.move.frame = TURNED, other.frame


cdef inline void enlist(World* world, Body* body) noexcept nogil:
    snap(body)
    world.scratch.team.push_back(body)


cdef bint go_together(World* world, size_t member, Body* other) noexcept nogil:
    cdef Body* body = world.scratch.team[member]
    if not (other.path.travel and are_near(&body.footprint, &other.footprint)):
        return False
    cdef Vec point = transform(&other.frame, other.box.centre)
    cdef Vec ours = travel_of(world, body, point), theirs = travel_of(world, other, point)
    return length(minus(ours, theirs)) <= MOST_SLIP * max(length(ours), length(theirs))


cdef Vec travel_of(World* world, Body* body, Vec point) noexcept nogil:
    """Over the whole step, of a point that is fixed to the body."""
    cdef Frame start = frame_of(world, &body.path.start), goal = frame_of(world, &body.path.goal)
    cdef Frame to_start = motion_between(&body.frame, &start), to_goal = motion_between(&body.frame, &goal)
    return minus(transform(&to_goal, point), transform(&to_start, point))


cdef bint shift_alike(World* world) noexcept nogil:
    cdef Vec first = shift_of(world.scratch.team[0])
    cdef Body* body
    cdef size_t member
    for member in range(world.scratch.team.size()):
        body = world.scratch.team[member]
        if body.move.change == TURNED or level_length(minus(shift_of(body), first)) > 0.5:
            return False
    return True


cdef inline Vec shift_of(Body* body) noexcept nogil:
    return minus(body.move.frame.origin, body.footprint.frame.origin)
