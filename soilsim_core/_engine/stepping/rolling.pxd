from ..base.geometry cimport Pose
from ..data.body cimport Body
from ..data.world cimport World


cdef void put_gear(World* world, Body* body, const Pose* pose) noexcept nogil
cdef double share_in_one_go(World* world, Body* body, const Pose* goal) noexcept nogil
cdef void roll(World* world, Body* body, const Pose* goal, double share) noexcept nogil
