"""Find the bodies that are active in a call: those that it names, and those near anything that it changes.

The others are left exactly as they are. So bodies that are far apart give the same result in whichever order
they are stepped, and the node need not make them wait for each other.
"""

from ..base.containers cimport swap
from ..bodies.clearance cimport are_neighbours, has_ground_changed_near
from ..data.body cimport Body


cdef void activate_all(World* world) noexcept nogil:
    cdef size_t index
    for index in range(world.bodies.size()):
        world.bodies[index].is_active = True


cdef void activate_named(World* world) noexcept nogil:
    cdef size_t index
    for index in range(world.bodies.size()):
        world.bodies[index].is_active = world.bodies[index].is_named
    activate_neighbours(world)


cdef void activate_neighbours(World* world) noexcept nogil:
    """Of the bodies that are active, and of the soil that has moved since all was last at rest."""
    cdef bint again = False
    cdef Body* body
    cdef size_t index
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        if not body.is_active:
            body.is_active = body.unsettled or has_ground_changed_near(world, body, world.contacts_revision)
        again |= not body.is_active
    while again:
        again = False
        for index in range(world.bodies.size()):
            if world.bodies[index].is_active:
                again |= activate_those_near(world, &world.bodies[index])


cdef bint activate_those_near(World* world, const Body* body) noexcept nogil:
    """Return whether there were any more."""
    cdef bint found = False
    cdef size_t index
    for index in range(world.bodies.size()):
        if not world.bodies[index].is_active and are_neighbours(body, &world.bodies[index]):
            world.bodies[index].is_active = found = True
    return found


cdef void swap_random_state(World* world) noexcept nogil:
    """Give the world the first named body's generator and remainder, so that no other body's work shows.

    A second call swaps them back.
    """
    cdef size_t index
    for index in range(world.bodies.size()):
        if world.bodies[index].is_named:
            swap(world.random_state, world.bodies[index].random_state)
            swap(world.swell_remainder, world.bodies[index].swell_remainder)
            return
