cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from soilsim_ros.tf.links cimport MovingLink
from soilsim_ros.tf.rigid cimport Point, Rigid


@cython.final
cdef class LinkMove:
    cdef MovingLink link
    cdef Py_ssize_t index  # of the sample that it moves to, which is not the first
    cdef Rigid body  # the pose that the link carries
    cdef bint is_inverted
    cdef bint carries_others  # has another moving link under it
    cdef bint can_wait  # for further samples

    cdef int64_t duration(self) noexcept
    cdef Rigid oriented(self, Rigid sample) noexcept
    cdef Rigid sample(self, Py_ssize_t index) noexcept
    cdef Rigid pose(self, Py_ssize_t index) noexcept
    cdef Point travel(self, Point point, Py_ssize_t start, Py_ssize_t end) noexcept


@cython.final
cdef class JumpDetector:
    cdef vector[Point] outline
    cdef double radius, slack, max_speed, longest_sudden_move
    cdef double slack_left  # used up by moves over max_speed, and regained by slower ones
    cdef int64_t longest_gap

    cdef double distance(self, Rigid start, Rigid end) noexcept
    cdef str in_change_of_chain(self, Rigid start, Rigid end)
    cdef str in_pose(self, Rigid start, Rigid end, int64_t duration)
    cdef str in_link(self, LinkMove move)
    cdef Point furthest_point(self, Rigid start, Rigid end) noexcept
    cdef str why_jump(self, LinkMove move, double distance)
    cdef bint is_sudden(self, LinkMove move, double distance) noexcept
    cdef bint is_isolated(self, LinkMove move) except -1
    cdef bint goes_on(self, LinkMove move, Py_ssize_t index, int way) except -1
