from libc.stdint cimport int64_t

from ..base.geometry cimport Pose, Vec
from ..data.body cimport Body
from ..data.world cimport World


cdef void add_body(World* world, Body* body, const Pose* pose) noexcept nogil
cdef void remove_body(World* world, size_t index) noexcept nogil
cdef void pour(World* world, Vec point, int64_t amount) noexcept nogil
cdef void teleport(World* world, const Pose* goals) noexcept nogil
