from ..base.geometry cimport Frame, Pose
from ..data.body cimport Body
from ..data.world cimport World


cdef Frame frame_of(const World* world, const Pose* pose) noexcept nogil
cdef void set_path(const World* world, Body* body, const Pose* goal) noexcept nogil
cdef Pose pose_at(const Body* body, double time) noexcept nogil
