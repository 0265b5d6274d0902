"""Change the world between steps: add, remove or teleport a body, or pour soil. Each leaves all at rest."""

from libc.math cimport M_PI, cbrt

from ..base.area cimport Area, around, grown, overlap
from ..base.constants cimport JOINING_GAP
from ..base.containers cimport swap, vector
from ..base.geometry cimport Box, Frame, box_around, motion_between, round_down, transform
from ..bodies.clearance cimport clearance, gap_to_others, is_in_ground
from ..bodies.path cimport frame_of, set_path
from ..data.body cimport Body, Group, group_of, has_tilted, payload
from ..data.contacts cimport Contact, Contacts
from ..data.footprint cimport Layer, point_in, soil_on
from ..data.ground cimport site_of
from ..data.patch cimport GROUND
from ..data.patch_layout cimport cover
from ..data.world cimport append_body, note_extent
from ..gear.carriage cimport lay_out_treads
from ..soil.fall cimport fall
from .active_set cimport activate, activate_near, activate_neighbours, swap_random_state
from .airborne cimport take_off, tilt_in_air
from .burial cimport bury_jumpers, make_dormant
from .grounded cimport join_site, leave_site
from .mixing cimport give_to_pool
from .rest cimport come_to_rest
from .rolling cimport put_gear
from .settle cimport settle_site


cdef void add_body(World* world, Shape* shape, const Pose* pose) noexcept nogil:
    cdef Body* body = append_body(world, shape)
    put_at(world, body, pose)
    activate(world, body)
    activate_neighbours(world)
    tilt_in_air(world, body)
    if is_in_ground(world, body):
        make_dormant(world, body)
    come_to_rest(world)
    body.random_state = world.random_state ^ body.index


cdef void add_gear(World* world, Shape* shape, Outline outline, const Pose* pose) noexcept nogil:
    cdef Body* body = append_body(world, shape)
    lay_out_treads(&body.gear, outline)
    put_gear(world, body, pose)


cdef inline void put_at(World* world, Body* body, const Pose* pose) noexcept nogil:
    body.pose, body.frame = pose[0], frame_of(world, pose)
    note_extent(world, body)


cdef void remove_body(World* world, size_t index) noexcept nogil:
    """Remove a body, and let its load fall from where it lay."""
    cdef Body* leaving = &world.bodies[index]
    cdef Box box = box_around(&leaving.frame, &leaving.shape.box)
    cdef Body body

    if leaving.grounded:
        activate(world, leaving)
        activate_neighbours(world)
        leaving.is_jumping = True  # so the soil above buried steel stays where it is
        leave_site(world, Group(&leaving, 1))
    take_out(world, index, &body)
    activate_near(world, &box)
    activate_neighbours(world)
    drop_load(world, &body)
    come_to_rest(world)


cdef void take_out(World* world, size_t index, Body* removed) noexcept nogil:
    """The later bodies move down, and those that were active stay so."""
    cdef Body* body
    cdef size_t later
    give_to_pool(world, &world.loads[index], world.loads[index].room)
    for later in range(index, world.bodies.size() - 1):
        swap[Body](world.bodies[later], world.bodies[later + 1])
        world.bodies[later].index, world.extents[later] = later, world.extents[later + 1]
        world.loads[later] = world.loads[later + 1]
    swap[Body](removed[0], world.bodies.back())
    world.bodies.pop_back()
    world.extents.pop_back()
    world.loads.pop_back()
    world.scratch.active.clear()
    world.scratch.searched = 0
    for later in range(world.bodies.size()):
        body = &world.bodies[later]
        renumber_owners(&body.contacts, index)
        if body.is_active:
            world.scratch.active.push_back(body)


cdef void renumber_owners(Contacts* contacts, int removed) noexcept nogil:
    cdef Contact* contact
    cdef size_t strips = contacts.strips.size(), index
    for index in range(strips + contacts.presses.size()):
        contact = &contacts.strips[index].cut if index < strips else &contacts.presses[index - strips]
        contact.owner = GROUND if contact.owner == removed else contact.owner - (contact.owner > removed)


cdef void drop_load(World* world, Body* body) noexcept nogil:
    cdef Frame to_site = motion_between(&body.footprint.frame, &body.frame)
    cdef Layer* layer
    cdef Vec point
    cdef size_t index
    for index in range(body.footprint.layers.size()):
        layer = &body.footprint.layers[index]
        if soil_on(layer) > 0:
            point = transform(&to_site, point_in(layer, layer.top))
            fall(world, point, point, soil_on(layer))
    settle_site(world)


cdef void pour(World* world, Vec point, int64_t amount) noexcept nogil:
    cdef Box spout = Box(point, Vec(0, 0, 0))
    cdef int radius = <int>cbrt(3 * amount / M_PI / world.slopes.repose) + 2
    cdef Area cone = around(round_down(point.x), round_down(point.y), radius)  # as on level ground
    activate_near(world, &spout)
    activate_neighbours(world)
    cover(world, overlap(cone, grown(site_of(&world.ground), 1)))
    world.books.poured += amount
    fall(world, point, point, amount)
    settle_site(world)
    come_to_rest(world)


cdef void teleport(World* world, const Goals* goals) noexcept nogil:
    """Put the bodies and their loads in new places, sweeping nothing on the way."""
    cdef vector[int] bodies
    cdef vector[Pose] poses
    cdef Body* body
    cdef size_t index
    for index in range(goals.count):
        body = &world.bodies[goals.bodies[index]]
        if not body.gear.outline.kind:
            bodies.push_back(body.index)
            poses.push_back(goals.poses[index])
            continue
        set_path(world, body, &goals.poses[index])
        if body.path.travel:
            put_gear(world, body, &goals.poses[index])
    cdef Goals of_meshes = Goals(bodies.data(), poses.data(), bodies.size(), 0)
    if of_meshes.count:
        teleport_meshes(world, &of_meshes)


cdef void teleport_meshes(World* world, const Goals* goals) noexcept nogil:
    cdef vector[Body*] lifted
    cdef size_t index
    for index in range(goals.count):
        activate(world, &world.bodies[goals.bodies[index]])
    activate_neighbours(world)
    swap_random_state(world)
    lift_jumpers(world, goals, &lifted)
    put_at_goals(world, goals, &lifted)
    bury_jumpers(world)
    join_touching(world, group_of(&lifted))
    tilt_loads(world)
    come_to_rest(world)
    for index in range(goals.count):
        world.bodies[goals.bodies[index]].is_jumping = False
    swap_random_state(world)


cdef void lift_jumpers(World* world, const Goals* goals, vector[Body*]* lifted) noexcept nogil:
    """Find the bodies that jump. Take the grounded ones into the air, and add them to `lifted`."""
    cdef Body* body
    cdef size_t index
    for index in range(goals.count):
        body = &world.bodies[goals.bodies[index]]
        set_path(world, body, &goals.poses[index])
        body.is_jumping = body.path.travel > 0
        if body.grounded and body.is_jumping:
            lifted.push_back(body)
    leave_site(world, group_of(lifted))
    for body in lifted.data()[:lifted.size()]:
        take_off(body)


cdef void put_at_goals(World* world, const Goals* goals, vector[Body*]* lifted) noexcept nogil:
    """A dormant body that jumps is dormant no more, and is added to `lifted`."""
    cdef Body* body
    cdef size_t index
    for index in range(goals.count):
        body = &world.bodies[goals.bodies[index]]
        put_at(world, body, &goals.poses[index])
        if body.is_dormant and body.is_jumping:
            body.is_dormant, body.unsettled = False, True
            lifted.push_back(body)
    world.scratch.searched = 0
    activate_neighbours(world)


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
    for index in range(world.scratch.active.size()):
        body = world.scratch.active[index]
        if not body.grounded and not (body.is_dormant and payload(body)) and has_tilted(body):
            tilt_in_air(world, body)
