"""Advance the simulation: move each body in sub-steps, and settle the soil after each.

After `begin_step`, `engine` calls `advance_poses` and `substep` in turn until the bodies reach their goals.
"""

from ..base.assertions cimport ensure
from ..base.constants cimport LEAVING_GAP
from ..bodies.clearance cimport clearance
from ..bodies.groups cimport form_group
from ..bodies.load_cache cimport plan_caching
from ..bodies.path cimport set_path
from ..data.body cimport Body, Group, has_tilted
from ..data.world cimport is_work_done
from .active_set cimport activate_named, swap_random_state
from .airborne cimport take_off, tilt_in_air
from .grounded cimport (
    disturb_group, end_moves, leave_site, place_group, scoop_group, settle_site, unlink_group,
)
from .rest cimport come_to_rest, wake_bodies


cdef void begin_step(World* world, const Pose* goals) noexcept nogil:
    """Set each body on a path to its goal."""
    cdef size_t index
    ensure(is_work_done(&world.scratch))
    world.time = 0
    activate_named(world)
    for index in range(world.bodies.size()):
        set_path(world, &world.bodies[index], &goals[index])


cdef void substep(World* world) noexcept nogil:
    """Let the soil catch up with the bodies that need it."""
    swap_random_state(world)
    wake_bodies(world)
    move_bodies(world)
    come_to_rest(world)
    swap_random_state(world)


cdef void move_bodies(World* world) noexcept nogil:
    cdef Body* body
    cdef size_t index
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        if not body.needs_substep:
            continue
        if body.grounded:
            move_on_site(world, body)
        elif has_tilted(body):
            tilt_in_air(world, body)
        body.needs_substep = False


cdef void move_on_site(World* world, Body* leader) noexcept nogil:
    """Take a body, and those that move with it, through the stages of docs/reference/model.md."""
    cdef Group group = form_group(world, leader, &world.scratch.members)
    cdef bint has_pushed

    plan_caching(world, group)
    unlink_group(world, group)
    place_group(world, group)  # place and carry
    scoop_group(world, group)
    has_pushed = disturb_group(world, group)
    settle_site(world)  # displace and relax
    end_moves(world, group)

    if not has_pushed and clearance(world, leader, LEAVING_GAP):
        leave_site(world, Group(&leader, 1))
        take_off(leader)
