"""Move a wheel or a track over the ground, and press its rut once for each cell that it travels."""

from libc.math cimport fabs

from ..base.constants cimport DIP, PLUNGE, STRIDE
from ..base.containers cimport reset
from ..base.geometry cimport Box, Frame, Vec, box_gap, level_length, minus, transform
from ..bodies.clearance cimport site_box
from ..bodies.path cimport frame_of, set_path
from ..data.gear cimport WHEEL, Gear, Tread
from ..data.world cimport note_extent
from ..forces.straining cimport difference
from ..gear.carriage cimport box_of, carriage_of, rim_travel
from ..gear.rut cimport press_rut
from ..gear.sinkage cimport feel_ground, is_stale
from ..gear.traction cimport slip_treads, work_over
from .active_set cimport release_active
from .rest cimport come_to_rest
from .settle cimport settle_site


cdef struct Drift:
    # Of the corners of the underside, from one carriage to another.
    double furthest, sunk


cdef void put_gear(World* world, Body* body, const Pose* pose) noexcept nogil:
    """It bears on the ground there at once, but presses no rut until it moves."""
    cdef size_t index
    body.pose, body.frame = pose[0], frame_of(world, pose)
    note_extent(world, body)
    body.gear.carriage = body.gear.rutted = carriage_of(&body.gear.outline, &body.frame)
    for index in range(body.gear.treads.size()):
        reset[Tread](body.gear.treads[index])
    feel_ground(world, &body.gear, True)


cdef double share_in_one_go(World* world, Body* body, const Pose* goal) noexcept nogil:
    """Of the way to the goal, and of the belt that is still to run."""
    cdef Box box = box_of(&body.gear), site = site_box(world, 0, 0)
    cdef double free = box_gap(&box, &site) - body.shape.reach
    cdef double stride = min(body.gear.stride, STRIDE), travel
    set_path(world, body, goal)
    if free > stride:
        return min(free / body.path.travel, 1) if body.path.travel else 1
    # A wheel's spin moves its rim, which is nearer than its corners, and is no faster than it rolls.
    travel = body.path.travel
    if body.gear.outline.kind == WHEEL:
        travel = max(travel - body.path.angle * body.shape.reach, body.path.angle * body.gear.outline.radius)
    travel = max(travel, fabs(body.gear.belt))
    return stride / travel if travel > stride else 1


cdef void roll(World* world, Body* body, const Pose* goal, double share) noexcept nogil:
    """To a pose that it can reach in one go, running that share of its belt."""
    cdef Gear* gear = &body.gear
    cdef Frame frame = frame_of(world, goal), carriage = carriage_of(&gear.outline, &frame)
    cdef Frame motion = difference(&carriage, &gear.carriage)
    cdef double belt = gear.belt * share, work
    gear.belt -= belt
    if gear.outline.kind == WHEEL:
        belt = rim_travel(gear, &body.frame, &carriage, &frame)
    if is_stale(world, gear):
        feel_ground(world, gear, False)
    # A print is pressed in full once the gear stops sinking.
    cdef bint has_sunk = drift(gear, &gear.rutted, &gear.carriage).sunk > DIP
    if has_sunk and drift(gear, &gear.carriage, &carriage).sunk <= 0:
        leave_rut(world, gear)

    work = work_over(gear, &motion, belt)
    slip_treads(gear, &carriage, belt)
    body.pose, body.frame = goal[0], frame
    feel_ground(world, gear, True)
    body.work += (work + work_over(gear, &motion, belt)) / 2 * world.cell_size
    cdef Drift since = drift(gear, &gear.rutted, &gear.carriage)
    if since.furthest >= STRIDE or since.sunk >= PLUNGE:
        leave_rut(world, gear)


cdef inline Drift drift(const Gear* gear, const Frame* start, const Frame* end) noexcept nogil:
    cdef Frame motion = difference(end, start)
    cdef Drift found = Drift(0, 0)
    cdef Vec point = Vec(gear.outline.run / 2, gear.outline.width / 2, -gear.outline.radius), move
    for _ in range(2):
        for _ in range(2):
            move, point.x = transform(&motion, point), -point.x
            found = Drift(max(found.furthest, level_length(move), move.z), max(found.sunk, -move.z))
        point.y = -point.y
    return found


cdef void leave_rut(World* world, Gear* gear) noexcept nogil:
    cdef Vec way = minus(gear.carriage.origin, gear.rutted.origin)
    gear.rutted = gear.carriage
    if gear.first < gear.end and press_rut(world, gear, way):
        settle_site(world)
        come_to_rest(world)
        release_active(world)
        feel_ground(world, gear, False)
