cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from soilsim_ros.tf.chain cimport Chain
from soilsim_ros.tf.extent cimport Extent
from soilsim_ros.tf.jumps cimport JumpDetector, LinkMove
from soilsim_ros.tf.rigid cimport Rigid
from soilsim_ros.tf.tree cimport ChainFinder


@cython.final
cdef class Track:
    cdef str body
    cdef Extent extent
    cdef int64_t reached  # the last stamp looked at
    cdef int64_t next_stamp  # of the first waypoint that the timeline has yet to take, or FOREVER
    cdef bint is_undecided  # whether the next pose is a jump, a stray or a motion

    cdef ChainFinder chains
    cdef JumpDetector detector
    cdef object warn, waypoints
    # Of the last waypoint. There is no chain before the first.
    cdef int64_t last_stamp
    cdef Rigid last_pose
    cdef Chain last_chain
    cdef str next_jump  # why the next waypoint is a jump, if it is
    cdef dict verdicts  # by child: the stamp that ends the interval last judged, and why it is a jump
    cdef vector[Rigid] poses  # along the chain, at the stamp being looked at

    cdef set children(self)
    cdef int skip_to(self, int64_t stamp) except -1
    cdef int restart(self, str cause) except -1
    cdef int extend(self, int64_t horizon, bint can_wait) except -1
    cdef bint has_waypoint_until(self, int64_t stamp) noexcept
    cdef object take_waypoint(self)
    cdef int stand(self, Chain chain) except -1
    cdef Chain next_chain(self, Chain latest, int64_t* stamp)
    cdef int visit(self, int64_t stamp, Chain chain, bint can_wait) except -1
    cdef str judge(self, LinkMove move)
    cdef int add(self, int64_t stamp, Rigid pose, Chain chain, bint is_same_chain) except -1
