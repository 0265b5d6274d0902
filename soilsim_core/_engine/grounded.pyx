"""The sub-step of a body that is on the site's lattice, where it meets the ground and other bodies."""

from .body cimport link_all, payload
from .carry cimport carry, place_and_carry
from .containers cimport swap
from .displace cimport displace_body_soil, displace_terrain
from .disturb cimport disturb, forget_pressed, lift_off
from .fall cimport land_spills, landing_on_site
from .geometry cimport (
    Frame, Vec, level_length, minus, motion_between, round_nearest, times, transform, translation
)
from .place cimport place, shift
from .relax cimport relax
from .relief cimport QUANTA
from .schedule cimport note_placed
from .scoop cimport scoop
from .snap cimport SHIFTED, TURNED, Change, snap
from .stow cimport can_stow, must_unstow
from .world cimport Parcel, give


cdef bint move_on_site(World* world, Body* body) noexcept nogil:
    """Return whether the body has pushed into soil."""
    cdef Frame frame
    cdef Change change = snap(body, &frame)
    cdef Sweep sweep = Sweep(body, undoing(world, body, &frame, change))
    cdef bint stowing = change == TURNED and can_stow(world, body), pushed

    lift_off(world, body)
    if change == SHIFTED:
        shift_to(body, &frame)
    else:
        place_anew(world, body, &frame, stowing)
    note_placed(body)
    link_all(&world.site, &body.footprint)
    scoop(world, body, &sweep.undo)
    drop_strays(world, body)
    disturb(world, body, change != SHIFTED)
    pushed = is_in_other_soil(world, body)
    settle_site(world, &sweep)
    return pushed


cdef void join_site(World* world, Body* body) noexcept nogil:
    body.grounded = body.is_striding = True
    place_anew(world, body, &body.frame, payload(body) > 0)
    note_placed(body)
    link_all(&world.site, &body.footprint)
    disturb(world, body, True)
    settle_site(world, NULL)


cdef void leave_site(World* world, Body* body) noexcept nogil:
    if must_unstow(world, body):
        unstow(world, body)
    lift_off(world, body)
    body.grounded = False
    disturb(world, body, True)
    settle_site(world, NULL)
    if body.is_stowed:
        swap(body.footprint, body.stowed)
        body.is_stowed = False


cdef void unstow(World* world, Body* body) noexcept nogil:
    body.is_stowed = False
    carry(world, body, &body.stowed)
    drop_strays(world, body)
    disturb(world, body, True)
    settle_site(world, NULL)


cdef void settle_site(World* world, const Sweep* sweep) noexcept nogil:
    land_spills(world)
    displace_body_soil(world, &world.site)
    displace_terrain(world, &world.site, sweep)
    forget_pressed(world)
    relax(world, &world.site)
    land_spills(world)


cdef bint is_in_other_soil(World* world, Body* body) noexcept nogil:
    cdef size_t index
    for index in range(world.scratch.overfull.size()):
        if world.scratch.overfull[index].owner != body.index:
            return True
    return False


cdef void place_anew(World* world, Body* body, const Frame* frame, bint stowing) noexcept nogil:
    if stowing:
        swap(body.footprint, body.stowed)
        body.is_stowed = True
        place(world, body, frame)
    else:
        place_and_carry(world, body, frame)


cdef void shift_to(Body* body, const Frame* frame) noexcept nogil:
    cdef Vec offset = minus(frame.origin, body.footprint.frame.origin)
    shift(body, round_nearest(offset.x), round_nearest(offset.y), round_nearest(offset.z * QUANTA))


cdef Frame undoing(World* world, Body* body, const Frame* frame, Change change) noexcept nogil:
    """The motion back from `frame`, which tells the stages which way the steel is going."""
    cdef Frame undo = motion_between(frame, &body.footprint.frame)
    if change == TURNED or level_length(undo.origin) > 0.5:
        return undo
    # Sinking between two steps forward, a blade still pushes soil ahead.
    return translation(times(minus(body.path.start.position, body.path.goal.position), 1 / world.cell_size))


cdef void drop_strays(World* world, Body* body) noexcept nogil:
    cdef Vec centre = transform(&body.frame, body.box.centre)
    cdef Parcel stray
    cdef size_t index
    for index in range(world.scratch.strays.size()):
        stray = world.scratch.strays[index]
        give(world, landing_on_site(world, stray.point, centre), stray.amount)
    world.scratch.strays.clear()
