"""Copy a world, or make it as a copy is. The two share their tiles of ground until one changes them."""

from .data.body cimport Body
from .data.ground cimport restore_ground
from .data.world cimport note_extent


cdef void copy_world(World* world, World* original) noexcept nogil:
    world[0] = original[0]
    forget_call(world)


cdef void restore_world(World* world, World* saved) noexcept nogil:
    """Both have the same survey and soils."""
    cdef size_t index
    restore_ground(&world.ground, &saved.ground)
    world.bodies = saved.bodies
    world.extents = saved.extents
    world.loads = saved.loads
    world.dug = saved.dug
    world.books, world.random_state = saved.books, saved.random_state
    for index in range(world.bodies.size()):
        world.bodies[index].gear.is_stale = True  # revisions go on counting up
    forget_call(world)


cdef void forget_call(World* world) noexcept nogil:
    """A signal handler may make a copy in the middle of a step."""
    cdef Body* body
    cdef size_t index
    world.scratch = NULL
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        body.is_active = False
        body.goal = NULL
        note_extent(world, body)
