"""Divide a step into legs that its wheels and tracks can each take in one go. Without them, it is one leg.

All the bodies of the step take each leg in turn. So a track runs on the floor that its blade has just cut,
and a rear wheel in the rut of the front one.
"""

from ..base.geometry cimport Pose
from ..bodies.path cimport pose_at, set_path
from ..data.body cimport Body
from ..data.scratch cimport Scratch
from .crews cimport hand_out_goals
from .rolling cimport roll, share_in_one_go


cdef void start_leg(World* world, Goals* goals) noexcept nogil:
    """Until `end_leg`, the goals are those of the leg."""
    cdef Scratch* scratch = world.scratch
    cdef const Pose* ends = goals.poses
    cdef Body* body
    cdef size_t index
    scratch.step_ends, scratch.leg_share = ends, 1
    for index in range(goals.count):
        body = &world.bodies[goals.bodies[index]]
        if body.gear.outline.kind:
            scratch.leg_share = min(scratch.leg_share, share_in_one_go(world, body, &ends[index]))
    if scratch.leg_share < 1:
        scratch.leg_ends.resize(goals.count)
        for index in range(goals.count):
            body = &world.bodies[goals.bodies[index]]
            set_path(world, body, &ends[index])
            scratch.leg_ends[index] = pose_at(body, scratch.leg_share)
        goals.poses = scratch.leg_ends.data()
    hand_out_goals(world, goals)


cdef bint end_leg(World* world, Goals* goals) noexcept nogil:
    """Once the other bodies have taken it. Return whether that ends the step."""
    cdef Body* body
    cdef size_t index
    for index in range(goals.count):
        body = &world.bodies[goals.bodies[index]]
        if body.gear.outline.kind:
            roll(world, body, &goals.poses[index], world.scratch.leg_share)
    goals.poses = world.scratch.step_ends
    return world.scratch.leg_share == 1
