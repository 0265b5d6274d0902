from .body cimport Body
from .geometry cimport Frame, Pose
from .world cimport World


cdef Frame frame_of(const World* world, const Pose* pose) noexcept nogil
cdef void set_path(const World* world, Body* body, const Pose* goal) noexcept nogil
cdef Pose pose_at(const Body* body, double time) noexcept nogil
