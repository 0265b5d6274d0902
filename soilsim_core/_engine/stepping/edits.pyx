"""Change the world between steps: add, remove or teleport a body, or pour soil. Each leaves all at rest."""

from ..base.constants cimport JOINING_GAP
from ..base.containers cimport swap, vector
from ..base.geometry cimport Frame, motion_between, transform
from ..bodies.clearance cimport clearance, gap_to_others, is_in_ground
from ..bodies.path cimport frame_of, set_path
from ..data.body cimport Group, group_of, has_tilted, payload, point_in, renumber
from ..data.lattice cimport Pocket, depth
from ..soil.fall cimport fall
from .active_set cimport activate_all, activate_named, swap_random_state
from .airborne cimport take_off, tilt_in_air
from .burial cimport bury_jumpers, make_dormant
from .grounded cimport join_site, leave_site, settle_site
from .rest cimport come_to_rest


cdef void add_body(World* world, Body* body, const Pose* pose) noexcept nogil:
    """Put a new body in its first place."""
    body.pose = pose[0]
    body.frame = frame_of(world, pose)
    activate_all(world)
    tilt_in_air(world, body)
    if is_in_ground(world, body):
        make_dormant(world, body)
    come_to_rest(world)
    body.random_state = world.random_state ^ body.index


cdef void remove_body(World* world, size_t index) noexcept nogil:
    """Remove a body, and let its load fall from where it lay."""
    cdef Body body
    cdef Body* leaving = &world.bodies[index]
    cdef Pocket* pocket
    cdef Frame to_site
    cdef Vec point

    activate_all(world)
    if leaving.grounded:
        leaving.is_jumping = True  # so the soil above buried steel stays where it is
        leave_site(world, Group(&leaving, 1))
    for index in range(index, world.bodies.size() - 1):
        swap[Body](world.bodies[index], world.bodies[index + 1])
        renumber(&world.bodies[index], index)
    swap[Body](body, world.bodies.back())
    world.bodies.pop_back()

    to_site = motion_between(&body.footprint.frame, &body.frame)
    for index in range(body.footprint.pockets.size()):
        pocket = &body.footprint.pockets[index]
        if depth(pocket) > 0:
            point = transform(&to_site, point_in(pocket, pocket.top))
            fall(world, point, point, depth(pocket))
    settle_site(world)
    come_to_rest(world)


cdef void pour(World* world, Vec point, int64_t amount) noexcept nogil:
    activate_all(world)
    world.poured += amount
    fall(world, point, point, amount)
    settle_site(world)
    come_to_rest(world)


cdef void teleport(World* world, const Pose* goals) noexcept nogil:
    """Put the bodies and their loads in new places, sweeping nothing on the way."""
    cdef vector[Body*] lifted
    cdef size_t index
    activate_named(world)
    swap_random_state(world)
    lift_jumpers(world, goals, &lifted)
    put_at_goals(world, goals, &lifted)
    bury_jumpers(world)
    join_touching(world, group_of(&lifted))
    tilt_loads(world)
    come_to_rest(world)
    for index in range(world.bodies.size()):
        world.bodies[index].is_jumping = False
    swap_random_state(world)


cdef void lift_jumpers(World* world, const Pose* goals, vector[Body*]* lifted) noexcept nogil:
    """Find the bodies that jump. Take the grounded ones into the air, and add them to `lifted`."""
    cdef Body* body
    cdef size_t index
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        set_path(world, body, &goals[index])
        body.is_jumping = body.path.travel > 0
        if body.grounded and body.is_jumping:
            lifted.push_back(body)
    leave_site(world, group_of(lifted))
    for body in lifted.data()[:lifted.size()]:
        take_off(body)


cdef void put_at_goals(World* world, const Pose* goals, vector[Body*]* lifted) noexcept nogil:
    """A dormant body that jumps is dormant no more, and is added to `lifted`."""
    cdef Body* body
    cdef size_t index
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        body.pose, body.frame = goals[index], frame_of(world, &goals[index])
        if body.is_dormant and body.is_jumping:
            body.is_dormant, body.unsettled = False, True
            lifted.push_back(body)


cdef void join_touching(World* world, Group lifted) noexcept nogil:
    """Loads that lean on each other must all be in place before any of them settles."""
    cdef vector[Body*] touching
    cdef Body* body
    for body in lifted.bodies[:lifted.count]:
        if body.is_dormant or clearance(world, body, JOINING_GAP):
            continue
        if gap_to_others(world, body) < JOINING_GAP:
            touching.push_back(body)
    join_site(world, group_of(&touching), False)


cdef void tilt_loads(World* world) noexcept nogil:
    cdef Body* body
    cdef size_t index
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        if not body.grounded and not (body.is_dormant and payload(body)) and has_tilted(body):
            tilt_in_air(world, body)
