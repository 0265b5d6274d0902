cimport cython
from libc.stdint cimport int64_t, uint64_t
from libcpp.deque cimport deque

from soilsim_ros.tf.noise_filter cimport NoiseFilter
from soilsim_ros.tf.rigid cimport Rigid


cdef class Link:
    cdef readonly str parent  # the newest
    cdef readonly str child
    cdef bint has_one_parent  # in all that is kept of it
    cdef uint64_t turn_heard  # among all the transforms of its tree

    cdef str parent_at(self, int64_t stamp)
    cdef Rigid at(self, int64_t stamp) except *
    cdef bint is_like(self, Link other) except -1


@cython.final
cdef class StaticLink(Link):
    cdef Rigid pose

    @staticmethod
    cdef StaticLink of(str parent, str child, Rigid pose)


@cython.final
cdef class MovingLink(Link):
    cdef deque[int64_t] stamps
    cdef deque[Rigid] poses
    cdef list parents
    cdef NoiseFilter filter
    cdef readonly int64_t last_heard  # the stamp that came last, even if it was late or of no use
    cdef readonly int64_t strays  # the samples that were discarded
    # The run of ever later samples that have come since the newest, and are all older than it.
    cdef MovingLink next_lap
    cdef int64_t lap_expected_until

    @staticmethod
    cdef MovingLink starting(str parent, str child, int64_t stamp, Rigid pose, NoiseFilter filter)
    cdef bint has_lapped(self) noexcept
    cdef bint is_still_at(self, int64_t before, int64_t after) noexcept
    cdef void expect_lap(self) noexcept
    cdef MovingLink on_next_lap(self)
    cdef int insert(self, str parent, int64_t stamp, Rigid pose) except -1
    cdef int discard(self, Py_ssize_t index, int64_t longest_gap) except -1
    cdef Py_ssize_t count_before(self, int64_t stamp) noexcept
    cdef bint share_parent(self, Py_ssize_t index, Py_ssize_t other) except -1
    cdef int64_t parent_since(self) except? -1
    cdef Rigid on_way_to(self, Py_ssize_t index, int64_t stamp) except *
    cdef MovingLink restarted(self, str parent, int64_t stamp, Rigid pose)
    cdef int insert_late(self, str parent, int64_t stamp, Rigid pose) except -1
    cdef int put(self, Py_ssize_t index, str parent, int64_t stamp, Rigid pose) except -1
    cdef int erase(self, Py_ssize_t start, Py_ssize_t end) except -1
