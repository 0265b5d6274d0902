"""Find the soil that a body's move on the site affects, so that the later stages look at no other."""

from ..base.assertions cimport ensure
from ..base.constants cimport PRESSING_GAP
from ..data.body cimport NONE, Footprint, are_near
from ..data.lattice cimport (
    WAS_UNDER_STEEL, Pocket, depth, is_overfull, peek_beside, room, unlink, was_under_steel,
)
from ..data.world cimport Pressed, is_moving, wake_lowered, wake_raised


cdef void unlink_moving(World* world, Body* body) noexcept nogil:
    """Unlink the body, and set WAS_UNDER_STEEL on the soil that it was pressing on."""
    cdef Pocket* pocket
    cdef Pocket* under
    cdef size_t index
    ensure(body.move.change != NONE)  # or its own load would count as pressed
    for index in range(body.footprint.pockets.size()):
        pocket = &body.footprint.pockets[index]
        under = pocket.below
        while under != NULL:
            if under.surface + PRESSING_GAP > pocket.bottom and not (
                was_under_steel(under) or is_moving(world, under)
            ):
                under.flags |= WAS_UNDER_STEEL
                world.scratch.pressed.push_back(Pressed(under, room(under) <= 0))
            under = under.below
        unlink(&world.site, pocket)


cdef void disturb(World* world, Body* body, bint is_reshaped) noexcept nogil:
    """List the soil that the body's move has left inside steel, or free to slide.

    Unless `is_reshaped`, the body and its load have only shifted together, and lie as they did.
    """
    cdef Pressed pressed
    cdef Body* other
    cdef size_t index
    for index in range(world.scratch.pressed.size()):
        pressed = world.scratch.pressed[index]
        if pressed.was_full and room(pressed.pocket) > 0:
            wake_lowered(world, pressed.pocket)

    for index in range(world.bodies.size()):
        other = &world.bodies[index]
        if other != body and other.grounded and are_near(&body.footprint, &other.footprint):
            disturb_pockets(world, &other.footprint, True)
            is_reshaped = True
    if body.grounded:
        disturb_pockets(world, &body.footprint, is_reshaped)


cdef void forget_pressed(World* world) noexcept nogil:
    cdef size_t index
    for index in range(world.scratch.pressed.size()):
        world.scratch.pressed[index].pocket.flags &= ~WAS_UNDER_STEEL
    world.scratch.pressed.clear()


cdef void disturb_pockets(World* world, Footprint* footprint, bint is_reshaped) noexcept nogil:
    cdef Pocket* pocket
    cdef bint exposed
    cdef size_t index
    for index in range(footprint.pockets.size()):
        pocket = &footprint.pockets[index]
        exposed = is_exposed(pocket)
        if exposed:
            wake_lowered(world, pocket)
        if depth(pocket) > 0 and (exposed or is_reshaped):
            wake_raised(world, pocket)
        if is_overfull(pocket):
            world.scratch.overfull.push_back(pocket)
        if pocket.below.below == NULL and is_overfull(pocket.below):
            world.scratch.overfull.push_back(pocket.below)


cdef inline bint is_exposed(const Pocket* pocket) noexcept nogil:
    """Could soil reach it from anywhere but its own body?"""
    cdef Pocket* beside
    cdef int direction
    for direction in range(8):
        beside = peek_beside(pocket, direction)
        if beside.owner != pocket.owner or beside.bottom > pocket.top:
            return True
    return False
