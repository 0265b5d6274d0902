"""Advance the simulation: move each body in sub-steps, and settle the soil after each.

`engine` calls `set_out`, and then `travel_a_while` until the journey has no steps left.
"""

from ..base.constants cimport LEAVING_GAP
from ..bodies.clearance cimport clearance
from ..bodies.groups cimport form_group
from ..bodies.load_cache cimport must_restore_load, plan_caching
from ..bodies.scoop cimport scoop
from ..data.body cimport Group, has_tilted
from .active_set cimport activate_neighbours, swap_random_state
from .airborne cimport take_off, tilt_cached_load, tilt_in_air
from .crews cimport start_next_crew
from .grounded cimport disturb_group, drop_strays, end_moves, leave_site, place_group, restore_load
from .legs cimport end_leg, start_leg
from .payload cimport find_payload
from .rest cimport come_to_rest, wake_bodies
from .schedule cimport advance_poses
from .settle cimport settle_worked_site

cdef enum:
    # So that Ctrl-C is soon heard.
    MOVES_AT_A_TIME = 256
    SUBSTEPS_AT_A_TIME = 32


cdef void set_out(World* world, Journey* journey) noexcept nogil:
    """Go as far as can be without a sub-step. For most steps, that is all the way."""
    start_leg(world, &journey.goals)
    world.time = 1
    glide(world, journey)


cdef void travel_a_while(World* world, Journey* journey) noexcept nogil:
    """On return, the world is in a valid state."""
    for _ in range(SUBSTEPS_AT_A_TIME):
        if not journey.needs_substep:
            glide(world, journey)
        if journey.needs_substep:
            substep(world)
            journey.needs_substep = False


cdef inline void glide(World* world, Journey* journey) noexcept nogil:
    """Move the bodies on, crew by crew and step by step, until one needs a sub-step."""
    for _ in range(MOVES_AT_A_TIME):
        if journey.needs_substep or not journey.steps:
            return
        if world.time < 1 or start_next_crew(world, &journey.goals):
            journey.needs_substep = advance_poses(world)
        elif end_leg(world, &journey.goals):
            end_step(world, journey)
        else:
            start_leg(world, &journey.goals)


cdef inline void end_step(World* world, Journey* journey) noexcept nogil:
    cdef size_t index
    cdef Body* body
    for index in range(0 if journey.records == NULL else journey.goals.count):
        body = &world.bodies[journey.goals.bodies[index]]
        journey.records.reading = wrench_on(world, body)
        find_payload(world, body, &journey.records.payload)
        journey.records += 1
    journey.steps -= 1
    if journey.steps:
        journey.goals.poses += journey.goals.count
        start_leg(world, &journey.goals)


cdef void substep(World* world) noexcept nogil:
    """Let the soil catch up with the bodies that need it."""
    swap_random_state(world)
    world.scratch.searched = 0  # they have moved since
    activate_neighbours(world)
    wake_bodies(world)
    move_bodies(world)
    come_to_rest(world)
    swap_random_state(world)


cdef void move_bodies(World* world) noexcept nogil:
    cdef Body* body
    cdef size_t index
    for index in range(world.scratch.active.size()):
        body = world.scratch.active[index]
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
    cdef bint has_pushed, could_share

    could_share = plan_caching(world, group)
    place_group(world, group)  # place and carry
    has_pushed = disturb_group(world, group)
    scoop(world)
    drop_strays(world, leader)
    settle_worked_site(world, leader)  # displace and relax
    end_moves(world, group)
    tend_cached_loads(world, group, could_share)

    if not has_pushed and clearance(world, leader, LEAVING_GAP):
        leave_site(world, Group(&leader, 1))
        take_off(leader)


cdef inline void tend_cached_loads(World* world, Group group, bint could_share) noexcept nogil:
    cdef Body* body
    for body in group.bodies[:group.count]:
        if body.is_load_cached and could_share:
            restore_load(world, body)
        elif body.is_load_cached and has_tilted(body) and not must_restore_load(world, body):
            tilt_cached_load(world, body)
