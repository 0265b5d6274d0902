from ..base.geometry cimport Frame, Pose
from ..data.body cimport Body, Path
from ..data.world cimport World


cdef Frame frame_of(const World* world, const Pose* pose) noexcept nogil
cdef void set_path(const World* world, Body* body, const Pose* goal) noexcept nogil
cdef Pose pose_at(const Body* body, double time) noexcept nogil
cdef double most_travel(const World* world, const Body* body, const Pose* goal) noexcept nogil


cdef inline void hold_pose(Body* body) noexcept nogil:
    body.path = Path(body.pose, body.pose, 0, 0)
