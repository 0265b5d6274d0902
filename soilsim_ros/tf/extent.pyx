"""Bound the ground that a body covers, and how far it may get while its TF is awaited."""

cimport cython
from libc.math cimport fabs, sqrt
from libcpp.vector cimport vector

from soilsim_ros.tf.rigid cimport applied, furthest_move
from soilsim_ros.tf.transform cimport rigid_of

import numpy as np

from soilsim_ros.tf import stamps

cdef int64_t SECOND = stamps.SECOND, NEVER = stamps.NEVER

cdef double MARGIN = 1.0  # metres; bodies that are nearer than this may work the same soil
# A body at work also changes the ground around it. So it counts as larger by its travel in this many seconds,
# up to this many metres.
cdef double SPOIL_SECONDS = 10.0, SPOIL_WIDTH = 3.0
cdef int64_t SPEED_BASE = SECOND // 10  # over a shorter time, the jitter of stamps would pass for speed
cdef int64_t SPEED_MEMORY = 2 * SECOND


@cython.final
cdef class Box:
    """Around a shape, along its own axes."""

    def __init__(self, shape):
        low, high = shape.vertices.min(axis=0), shape.vertices.max(axis=0)
        self.centre.x, self.centre.y, self.centre.z = (low + high) / 2
        self.half.x, self.half.y, self.half.z = (high - low) / 2
        self.radius = np.linalg.norm(shape.vertices, axis=1).max()

    def swept(self, start, end):
        """West, south, east and north, of the box at two poses."""
        cdef Bounds a = self.at(rigid_of(start)), b = self.at(rigid_of(end))
        return min(a.west, b.west), min(a.south, b.south), max(a.east, b.east), max(a.north, b.north)

    cdef Bounds at(self, Rigid pose) noexcept:
        cdef Point middle = applied(pose, self.centre)
        cdef double a = self.half.x, b = self.half.y, c = self.half.z
        cdef double x = pose.qx, y = pose.qy, z = pose.qz, w = pose.qw, dx, dy
        dx = 2 * (a * fabs(0.5 - y * y - z * z) + b * fabs(x * y - z * w) + c * fabs(x * z + y * w))
        dy = 2 * (a * fabs(x * y + z * w) + b * fabs(0.5 - x * x - z * z) + c * fabs(y * z - x * w))
        return Bounds(middle.x - dx, middle.y - dy, middle.x + dx, middle.y + dy)


@cython.final
cdef class Extent:
    """A body's last bounds, and the speed that it has shown."""

    def __init__(self, shape):
        self.box = Box(shape)
        self.stamp = self.base_stamp = NEVER

    cdef void note(self, int64_t stamp, Rigid pose, bint is_motion) noexcept:
        cdef int64_t elapsed = stamp - self.base_stamp
        cdef int64_t spell = stamp // SPEED_MEMORY - (stamp % SPEED_MEMORY < 0)  # C rounds towards zero
        self.stamp, self.bounds = stamp, self.box.at(pose)
        if not is_motion or self.base_stamp == NEVER:
            self.base_stamp, self.base = stamp, pose
        elif elapsed >= SPEED_BASE:
            if spell != self.spell:
                self.spell, self.speed, self.earlier_speed = spell, 0.0, self.speed
            self.speed = max(self.speed, furthest_move(self.base, pose, self.box.radius) * SECOND / elapsed)
            self.base_stamp, self.base = stamp, pose

    cdef bint may_meet(self, Extent other, int64_t stamp) noexcept:
        """Whether this body, at a pose that it has had, could work the same soil as one that is awaited."""
        if self.stamp == NEVER or other.stamp == NEVER:
            return True
        cdef double spoil = min(other.top_speed() * SPOIL_SECONDS, SPOIL_WIDTH)
        cdef double reach = MARGIN + spoil + self.travel(stamp - SPEED_BASE) + other.travel(stamp)
        return gap_between(self.bounds, other.bounds) < reach

    cdef double top_speed(self) noexcept:
        return max(self.speed, self.earlier_speed)

    cdef double travel(self, int64_t stamp) noexcept:
        return self.top_speed() * fabs(<double>(stamp - self.stamp)) / SECOND


def groups_of(dict bounds):
    """Names whose bounds, as from `Box.swept`, are linked by gaps under MARGIN."""
    cdef list west_first = sorted(bounds, key=bounds.__getitem__)
    cdef vector[Bounds] areas
    cdef size_t first, second
    for name in west_first:
        west, south, east, north = bounds[name]
        areas.push_back(Bounds(west, south, east, north))
    groups = {name: [name] for name in bounds}
    for first in range(areas.size()):
        for second in range(first + 1, areas.size()):
            if areas[second].west - areas[first].east >= MARGIN:
                break
            if gap_between(areas[first], areas[second]) < MARGIN:
                join(groups, west_first[first], west_first[second])
    return [group for name, group in groups.items() if name == group[0]]


cdef int join(dict groups, name, other) except -1:
    if groups[other] is not groups[name]:
        joined = groups[name] + groups[other]
        groups.update(dict.fromkeys(joined, joined))
    return 0


cdef inline double gap_between(Bounds a, Bounds b) noexcept:
    cdef double along_x = max(a.west - b.east, b.west - a.east, 0.0)
    cdef double along_y = max(a.south - b.north, b.south - a.north, 0.0)
    return sqrt(along_x * along_x + along_y * along_y)
