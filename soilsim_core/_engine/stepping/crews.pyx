"""Divide the bodies that a step names into crews: those that could come near each other on the way.

Each crew takes the whole step in its turn, with its own sub-steps, while all other bodies stand still.
"""

from ..base.constants cimport NEIGHBOURHOOD
from ..base.containers cimport sort, vector
from ..bodies.path cimport most_travel, set_path
from ..data.body cimport Body
from ..data.world cimport Extent, next_within, note_extent
from .active_set cimport enlist, release_active, spread_to_neighbours


cdef void hand_out_goals(World* world, Goals* goals) noexcept nogil:
    """Until a body has had its turn, its extent takes in all that it could sweep."""
    cdef Body* body
    cdef double travel
    cdef size_t index
    goals.next = 0
    for index in range(goals.count):
        body = &world.bodies[goals.bodies[index]]
        if body.gear.outline.kind:
            continue
        body.goal = &goals.poses[index]
        if goals.count > 1:
            travel = most_travel(world, body, body.goal)
            world.extents[body.index].half_x += travel
            world.extents[body.index].half_y += travel


cdef bint start_next_crew(World* world, Goals* goals) noexcept nogil:
    """Make it active, with its neighbours, and set it on its way. Return False if there is none left."""
    cdef vector[Body*]* crew = &world.scratch.active
    cdef size_t member = 0
    cdef bint is_alone = False
    cdef Body* body
    release_active(world)
    while goals.next < goals.count and world.bodies[goals.bodies[goals.next]].goal == NULL:
        goals.next += 1
    if goals.next == goals.count:
        return False
    enlist(world, &world.bodies[goals.bodies[goals.next]])
    while member < crew.size() and goals.next + 1 < goals.count:
        is_alone = enlist_near(world, world.extents[crew[0][member].index]) == 1
        member += 1
    if crew.size() > 2:
        sort(crew.data(), crew.data() + crew.size())
    for body in crew.data()[:crew.size()]:
        set_path(world, body, body.goal)
        body.goal = NULL
    world.time = 0
    if not is_alone:
        spread_to_neighbours(world)
    return True


cdef inline int enlist_near(World* world, Extent swept) noexcept nogil:
    """Return how many bodies are near, whether or not they wait for their turn."""
    cdef int count = 0
    cdef size_t index = next_within(world, swept, NEIGHBOURHOOD, 0)
    while index < world.bodies.size():
        if world.bodies[index].goal != NULL:
            enlist(world, &world.bodies[index])
        index = next_within(world, swept, NEIGHBOURHOOD, index + 1)
        count += 1
    return count


cdef void drop_goals(World* world, const Goals* goals) noexcept nogil:
    """If a step is cut short."""
    cdef size_t index
    for index in range(goals.next, goals.count):
        world.bodies[goals.bodies[index]].goal = NULL
        note_extent(world, &world.bodies[goals.bodies[index]])
