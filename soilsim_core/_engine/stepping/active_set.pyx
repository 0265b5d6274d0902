"""Find the bodies that are active: those that move, and those near anything that changes.

No stage looks at the others, which are left exactly as they are. So each adds only a test of its extent to
the cost, and bodies that are far apart give the same result in whichever order they are stepped.
"""

from ..base.area cimport area_under, grown
from ..base.constants cimport LOOK_AHEAD, NEIGHBOURHOOD
from ..base.containers cimport swap
from ..base.geometry cimport box_around, level_gap
from ..bodies.path cimport hold_pose
from ..data.ground cimport TILE, has_changed_in
from ..data.scratch cimport Scratch
from ..data.world cimport Extent, extent_of, next_within
from ..forces.wrench cimport catch_up


cdef bint enlist(World* world, Body* body) noexcept nogil:
    """Make it active, for the caller to set on a path. Return False if it was active already."""
    if body.is_active:
        return False
    world.scratch.active.push_back(body)
    body.is_active = True
    return True


cdef void activate(World* world, Body* body) noexcept nogil:
    """Make it active where it stands."""
    if enlist(world, body):
        hold_pose(body)
        catch_up(world, body)


cdef void activate_near(World* world, const Box* box) noexcept nogil:
    cdef Extent extent = Extent(box.centre.x, box.centre.y, box.half.x, box.half.y)
    cdef size_t index = next_within(world, extent, NEIGHBOURHOOD, 0)
    cdef Body* body
    cdef Box theirs
    while index < world.bodies.size():
        body, index = &world.bodies[index], next_within(world, extent, NEIGHBOURHOOD, index + 1)
        if not body.is_active:
            theirs = box_around(&body.frame, &body.shape.box)
            if level_gap(box, &theirs) < NEIGHBOURHOOD:
                activate(world, body)


cdef void activate_neighbours(World* world) noexcept nogil:
    """For a change to the soil or to the steel in it, after which any of their payloads may differ."""
    cdef Body* body
    spread_to_neighbours(world)
    for body in world.scratch.active.data()[:world.scratch.active.size()]:
        body.is_tried = False


cdef void spread_to_neighbours(World* world) noexcept nogil:
    """Activate those of the active bodies, and theirs in turn."""
    cdef Scratch* scratch = world.scratch
    cdef Body* body
    cdef Box box
    while scratch.searched < scratch.active.size() < world.bodies.size():
        body = scratch.active[scratch.searched]
        scratch.searched += 1
        box = box_around(&body.frame, &body.shape.box)
        activate_near(world, &box)


cdef void activate_stirred(World* world, Area changed, uint64_t since) noexcept nogil:
    """The bodies near the tiles that have changed in an area, after the ground's revision was `since`."""
    cdef Extent extent = extent_of(grown(changed, TILE))
    cdef size_t index = next_within(world, extent, LOOK_AHEAD, 0)
    cdef Body* body
    cdef Box box
    while index < world.bodies.size():
        body, index = &world.bodies[index], next_within(world, extent, LOOK_AHEAD, index + 1)
        if body.is_dormant or not body.is_active:
            box = box_around(&body.frame, &body.shape.box)
            if has_changed_in(&world.ground, grown(area_under(&box), LOOK_AHEAD), since):
                activate(world, body)
                body.is_stirred = body.is_dormant


cdef void release_active(World* world) noexcept nogil:
    cdef Body* body
    for body in world.scratch.active.data()[:world.scratch.active.size()]:
        body.is_active = False
    world.scratch.active.clear()
    world.scratch.searched = 0


cdef void swap_random_state(World* world) noexcept nogil:
    """Give the world the first active body's generator and remainder, so that no other body's work shows.

    A second call swaps them back.
    """
    cdef Body* leader = world.scratch.active[0]
    swap(world.random_state, leader.random_state)
    swap(world.books.swell_remainder, leader.swell_remainder)
