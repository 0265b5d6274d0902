"""Interpolate from one pose to the next, along a straight line and the shortest rotation."""

from libc.math cimport asin, fabs, sin, sqrt

from ..base.geometry cimport Quaternion, Vec, between, length, minus, times


cdef Frame frame_of(const World* world, const Pose* pose) noexcept nogil:
    cdef Quaternion q = pose.orientation
    return Frame(
        Vec(1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w)),
        Vec(2 * (q.x * q.y - q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.x * q.w)),
        Vec(2 * (q.x * q.z + q.y * q.w), 2 * (q.y * q.z - q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y)),
        times(minus(pose.position, world.origin), 1 / world.cell_size),
    )


cdef void set_path(const World* world, Body* body, const Pose* goal) noexcept nogil:
    cdef Quaternion start = body.pose.orientation, chord
    if product(start, goal.orientation) < 0:
        start = Quaternion(-start.x, -start.y, -start.z, -start.w)
    chord = blend(start, -1, goal.orientation, 1)
    body.path.start, body.path.goal = Pose(body.pose.position, start), goal[0]
    body.path.angle = 4 * asin(sqrt(product(chord, chord)) / 2)
    body.path.travel = travel_to(world, body, goal, body.path.angle)


cdef double most_travel(const World* world, const Body* body, const Pose* goal) noexcept nogil:
    """No less than the travel of a path to the goal, and quicker to find."""
    cdef double most_angle = 4 * sqrt(max(1 - fabs(product(body.pose.orientation, goal.orientation)), 0))
    return travel_to(world, body, goal, most_angle)


cdef inline double travel_to(
    const World* world, const Body* body, const Pose* goal, double angle
) noexcept nogil:
    return length(minus(goal.position, body.pose.position)) / world.cell_size + angle * body.shape.reach


cdef Pose pose_at(const Body* body, double time) noexcept nogil:
    cdef double half = body.path.angle / 2, before = 1 - time, after = time
    if time >= 1 or not body.path.travel:
        return body.path.goal
    if half > 1e-6:
        before, after = sin(before * half) / sin(half), sin(after * half) / sin(half)
    return Pose(
        between(body.path.start.position, body.path.goal.position, time),
        blend(body.path.start.orientation, before, body.path.goal.orientation, after),
    )


cdef inline double product(Quaternion a, Quaternion b) noexcept nogil:
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w


cdef inline Quaternion blend(Quaternion a, double of_a, Quaternion b, double of_b) noexcept nogil:
    return Quaternion(
        a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b, a.w * of_a + b.w * of_b
    )
