"""Join the links from a frame to a reference frame, and give the frame's pose at any stamp."""

cimport cython

from soilsim_ros.tf.links cimport Link, MovingLink
from soilsim_ros.tf.rigid cimport composed, identity, inverted
from soilsim_ros.tf.transform cimport transform_of

from soilsim_ros.tf import stamps

cdef int64_t NEVER = stamps.NEVER, FOREVER = stamps.FOREVER


@cython.final
cdef class Chain:
    def __init__(self, list upward, list downward):
        """Up from the frame to the common ancestor, and then down to the reference."""
        self.links = upward + downward
        self.upward_count = len(upward)
        self.moving = [link for link in self.links if isinstance(link, MovingLink)]

    def at(self, int64_t stamp):
        """The frame's pose in the reference frame."""
        return transform_of(self.pose_at(stamp))

    cpdef int64_t start(self) except? -1:
        """The chain is known from `start` to `end`, both included."""
        cdef int64_t found = NEVER
        cdef MovingLink link
        for link in self.moving:
            found = max(found, link.stamps.front())
        return found

    cpdef int64_t end(self) except? -1:
        cdef int64_t found = FOREVER
        cdef MovingLink link
        for link in self.moving:
            found = min(found, link.stamps.back())
        return found

    cpdef int64_t stamp_after(self, int64_t stamp) except? -1:
        """The next at which some link has a sample, or FOREVER."""
        cdef int64_t found = FOREVER
        cdef MovingLink link
        for link in self.moving:
            if link.stamps.back() > stamp:
                found = min(found, link.stamps[link.count_before(stamp + 1)])
        return found

    cpdef int64_t stamp_until(self, int64_t stamp) except? -1:
        """The last at which some link has a sample, up to `stamp` and to `end`, or NEVER."""
        cdef int64_t found = NEVER
        cdef MovingLink link
        stamp = min(stamp, self.end())
        for link in self.moving:
            if link.stamps.front() <= stamp:
                found = max(found, link.stamps[link.count_before(stamp + 1) - 1])
        return found

    cdef int64_t formed(self) except? -1:
        """The stamp from which all its links have had their present parents."""
        cdef int64_t found = NEVER
        cdef MovingLink link
        for link in self.moving:
            found = max(found, link.parent_since())
        return found

    cdef bint is_like(self, Chain other) except -1:
        cdef Link link
        if other is self:
            return True
        return len(other.links) == len(self.links) and all(
            [link.is_like(others) for link, others in zip(self.links, other.links)]
        )

    cdef int poses_along(self, int64_t stamp, vector[Rigid]& poses) except -1:
        """The frame's pose before each link, and last in the reference frame."""
        cdef Py_ssize_t number
        cdef Link link
        cdef Rigid across
        poses.assign(1, identity())
        for number, link in enumerate(self.links):
            across = link.at(stamp) if number < self.upward_count else inverted(link.at(stamp))
            poses.push_back(composed(across, poses.back()) if number else across)
        return 0

    cdef Rigid pose_at(self, int64_t stamp) except *:
        cdef vector[Rigid] poses
        self.poses_along(stamp, poses)
        return poses.back()
