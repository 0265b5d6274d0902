from ..base.geometry cimport Pose
from ..data.world cimport World


cdef void begin_step(World* world, const Pose* goals) noexcept nogil
cdef void substep(World* world) noexcept nogil
