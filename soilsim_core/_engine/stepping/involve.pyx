"""Find the bodies that a call concerns: those that it names, and those near anything that it changes.

The others are left exactly as they are. So bodies that are far apart give the same result in whichever order
they are stepped, and the node need not make them wait for each other.
"""

from ..bodies.clearance cimport are_neighbours, has_ground_changed_near
from ..data.body cimport Body


cdef void involve_all(World* world) noexcept nogil:
    cdef size_t index
    for index in range(world.bodies.size()):
        world.bodies[index].is_involved = True


cdef void involve_named(World* world) noexcept nogil:
    cdef size_t index
    for index in range(world.bodies.size()):
        world.bodies[index].is_involved = world.bodies[index].is_named
    involve_neighbours(world)


cdef void involve_neighbours(World* world) noexcept nogil:
    """Of the bodies that are involved, and of the soil that has moved since all was last at rest."""
    cdef bint again = False
    cdef Body* body
    cdef size_t index
    for index in range(world.bodies.size()):
        body = &world.bodies[index]
        if not body.is_involved:
            body.is_involved = body.unsettled or has_ground_changed_near(world, body, world.felt_revision)
        again |= not body.is_involved
    while again:
        again = False
        for index in range(world.bodies.size()):
            if world.bodies[index].is_involved:
                again |= involve_those_near(world, &world.bodies[index])


cdef bint involve_those_near(World* world, const Body* body) noexcept nogil:
    """Return whether there were any more."""
    cdef bint found = False
    cdef size_t index
    for index in range(world.bodies.size()):
        if not world.bodies[index].is_involved and are_neighbours(body, &world.bodies[index]):
            world.bodies[index].is_involved = found = True
    return found
