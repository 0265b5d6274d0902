"""What can happen to a world. Each leaves all soil at rest, and every body on the right lattice."""

from ..base.containers cimport swap, vector
from ..base.geometry cimport Frame, motion_between, transform
from ..bodies.clearance cimport clearance, gap_to_others, is_in_ground
from ..bodies.groups cimport form_team
from ..bodies.load_cache cimport must_unstow
from ..bodies.path cimport frame_of, set_path
from ..data.body cimport has_tilted, payload, point_in, renumber
from ..data.lattice cimport Pocket, depth
from ..forces.wrench cimport feel
from ..soil.fall cimport fall
from .airborne cimport settle_in_air, take_off, tilt_in_air
from .burial cimport is_beside_dormant, make_dormant, must_wake
from .grounded cimport join_site, leave_site, move_on_site, settle_site, unstow
from .involve cimport involve_all, involve_named, involve_neighbours

# Gaps in cells. They differ so that a body does not join the site over and over, resampling its load.
cdef double JOINING_GAP = 0.5
cdef double LEAVING_GAP = 1.0


cdef void admit(World* world, Body* body, const Pose* pose) noexcept nogil:
    """Put a new body in its first place."""
    body.pose = pose[0]
    body.frame = frame_of(world, pose)
    involve_all(world)
    tilt_in_air(world, body)
    if is_in_ground(world, body):
        make_dormant(world, body)
    come_to_rest(world)
    body.chance = world.chance ^ body.index


cdef void dismiss(World* world, size_t index) noexcept nogil:
    """Remove a body, and let its load fall from where it lay."""
    cdef Body body
    cdef Pocket* pocket
    cdef Frame to_site
    cdef Vec point

    involve_all(world)
    if world.bodies[index].grounded:
        world.bodies[index].is_jumping = True  # so the soil above buried steel stays where it is
        world.scratch.team.push_back(&world.bodies[index])
        leave_site(world)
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


cdef void teleport(World* world, const Pose* goals) noexcept nogil:
    """Put the bodies and their loads in new places, sweeping nothing on the way."""
    cdef vector[Body*] lifted
    cdef Body* body
    cdef size_t index
    involve_named(world)
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        set_path(world, body, &goals[index])
        body.is_jumping = body.path.travel > 0
        if body.grounded and body.is_jumping:
            world.scratch.team.push_back(body)
    lifted = world.scratch.team
    swap_own_state(world)
    leave_site(world)
    for body in lifted.data()[:lifted.size()]:
        take_off(body)
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        body.pose, body.frame = goals[index], frame_of(world, &goals[index])
        if body.is_dormant and body.is_jumping:
            body.is_dormant, body.unsettled = False, True
            lifted.push_back(body)
    bury_jumpers(world)

    # Loads that lean on each other must all be in place before any of them settles.
    for body in lifted.data()[:lifted.size()]:
        if body.is_dormant or clearance(world, body, JOINING_GAP):
            continue
        if gap_to_others(world, body) < JOINING_GAP:
            world.scratch.team.push_back(body)
    join_site(world, False)
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        if not body.grounded and not (body.is_dormant and payload(body)) and has_tilted(body):
            tilt_in_air(world, body)
    come_to_rest(world)
    for index in range(world.bodies.size()):
        world.bodies[index].is_jumping = False
    swap_own_state(world)


cdef void bury_jumpers(World* world) noexcept nogil:
    """Make dormant those that have landed in the ground, and with them those that their loads may lean on."""
    cdef bint again = False
    cdef Body* body
    cdef size_t index
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        if body.is_jumping and is_in_ground(world, body):
            make_dormant(world, body)
            again = True
    while again:
        again = False
        for index in range(world.bodies.size()):
            body = &world.bodies[index]
            if body.is_jumping and not body.is_dormant and is_beside_dormant(world, body):
                make_dormant(world, body)
                again = True


cdef bint wake_bodies(World* world) noexcept nogil:
    """Put on the site's lattice, all at once, the dormant bodies that must wake. Return whether any did."""
    cdef vector[Body*] woken
    cdef bint again = True
    cdef Body* body
    cdef size_t index
    while again:
        again = False
        for index in range(world.bodies.size()):
            body = &world.bodies[index]
            if body.is_dormant and not body.needs_substep and must_wake(world, body):
                body.needs_substep = again = True
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        if body.is_dormant and body.needs_substep:
            body.overburden = -payload(body)
            woken.push_back(body)
    if woken.empty():
        return False
    world.scratch.team = woken
    join_site(world, False)
    for body in woken.data()[:woken.size()]:
        body.overburden = max(body.overburden + payload(body), 0)
        body.is_dormant = body.needs_substep = False
    return True


cdef void begin_step(World* world, const Pose* goals) noexcept nogil:
    cdef size_t index
    world.time = 0
    involve_named(world)
    for index in range(world.bodies.size()):
        set_path(world, &world.bodies[index], &goals[index])


cdef void substep(World* world) noexcept nogil:
    """Let the soil catch up with the bodies that need it."""
    cdef Body* body
    cdef size_t index
    swap_own_state(world)
    wake_bodies(world)
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        if not body.needs_substep:
            continue
        if body.grounded:
            move_team(world, body)
        elif has_tilted(body):
            tilt_in_air(world, body)
        body.needs_substep = False
    come_to_rest(world)
    swap_own_state(world)


cdef void swap_own_state(World* world) noexcept nogil:
    """Between the world and the first body that the call names, so that no other body's work shows in it."""
    cdef size_t index
    for index in range(world.bodies.size()):
        if world.bodies[index].is_named:
            swap(world.chance, world.bodies[index].chance)
            swap(world.unswollen, world.bodies[index].unswollen)
            return


cdef void move_team(World* world, Body* leader) noexcept nogil:
    form_team(world, leader)
    cdef bint has_pushed = move_on_site(world)
    if not has_pushed and clearance(world, leader, LEAVING_GAP):
        world.scratch.team.push_back(leader)
        leave_site(world)
        take_off(leader)


cdef void pour(World* world, Vec point, int64_t amount) noexcept nogil:
    involve_all(world)
    world.poured += amount
    fall(world, point, point, amount)
    settle_site(world)
    come_to_rest(world)


cdef void come_to_rest(World* world) noexcept nogil:
    """Settle the loads that are off the site's lattice, and move there those that something has reached."""
    cdef bint again = True
    cdef Body* body
    cdef size_t index
    while again:
        again = wake_bodies(world)
        involve_neighbours(world)
        for index in range(world.bodies.size()):
            body = &world.bodies[index]
            if body.is_dormant or not body.is_involved:
                continue
            if body.unsettled:
                settle_in_air(world, body)
                again = True
            elif must_unstow(world, body):
                unstow(world, body)
                again = True
            elif not body.grounded:
                body.leeway = clearance(world, body, JOINING_GAP)
                if not body.leeway:
                    world.scratch.team.push_back(body)
                    join_site(world, True)
                    again = True
    feel(world)
