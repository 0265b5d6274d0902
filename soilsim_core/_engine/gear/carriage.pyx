"""Lay out the treads of a wheel or a track, and find the frame in which they stand under it."""

from libc.math cimport M_PI, atan2, cos, remainder, sin

from ..base.containers cimport reset
from ..base.geometry cimport Vec, box_around, cross, dot, length, plus, times
from ..data.gear cimport TREADS_A_ROW, WHEEL, Row
from .constants cimport IDLER_ROWS, RUN_ROWS, WHEEL_ROWS


cdef void lay_out_treads(Gear* gear, Outline outline) noexcept nogil:
    cdef int on_arc = WHEEL_ROWS if outline.kind == WHEEL else IDLER_ROWS, index, row
    cdef double step = M_PI / 2 / on_arc, angle, x, piece = outline.run / RUN_ROWS
    reset(gear[0])
    gear.outline, gear.stride = outline, step * outline.radius / 2
    for index in range(-on_arc, on_arc):
        if index == 0 and outline.run:
            gear.stride = min(gear.stride, piece / 2)
            for row in range(RUN_ROWS):
                gear.rows.push_back(Row((row + 0.5) * piece - outline.run / 2, -outline.radius, 0, 1, piece))
        angle = (index + 0.5) * step
        x = outline.radius * sin(angle) + (outline.run if index >= 0 else -outline.run) / 2
        gear.rows.push_back(
            Row(x, -outline.radius * cos(angle), sin(angle), cos(angle), step * outline.radius)
        )
    gear.treads.resize(gear.rows.size() * TREADS_A_ROW)


cdef Frame carriage_of(const Outline* outline, const Frame* frame) noexcept nogil:
    """It shares the body's y axis, and its z axis is never downwards."""
    cdef Frame carriage = frame[0]
    cdef Vec ahead = cross(frame.y, Vec(0, 0, 1))
    if outline.kind != WHEEL:
        carriage.origin = plus(frame.origin, times(frame.z, outline.radius))
        if frame.z.z < 0:
            carriage.x, carriage.z = times(frame.x, -1), times(frame.z, -1)
    elif length(ahead) > 1e-9:
        carriage.x = times(ahead, 1 / length(ahead))
        carriage.z = cross(carriage.x, frame.y)
    return carriage


cdef double rim_travel(
    const Gear* gear, const Frame* start, const Frame* carriage, const Frame* end
) noexcept nogil:
    """Of a wheel's lugs, as it spins from the frame `start` to `end`, whose carriage is given."""
    cdef double spin = remainder(spin_of(carriage, end) - spin_of(&gear.carriage, start), 2 * M_PI)
    return spin * (gear.outline.radius + gear.outline.lug_height)


cdef inline double spin_of(const Frame* carriage, const Frame* frame) noexcept nogil:
    """The angle by which a wheel has rolled forwards in its carriage."""
    return atan2(-dot(frame.x, carriage.z), dot(frame.x, carriage.x))


cdef Box box_of(const Gear* gear) noexcept nogil:
    """Along the site's axes."""
    cdef const Outline* outline = &gear.outline
    cdef Box box = Box(Vec(0, 0, 0), Vec(outline.run / 2 + outline.radius, outline.width / 2, outline.radius))
    return box_around(&gear.carriage, &box)
