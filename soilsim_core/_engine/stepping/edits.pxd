from libc.stdint cimport int64_t

from ..base.geometry cimport Pose, Vec
from ..data.gear cimport Outline
from ..data.shape cimport Shape
from ..data.world cimport World
from .crews cimport Goals


cdef void add_body(World* world, Shape* shape, const Pose* pose) noexcept nogil
cdef void add_gear(World* world, Shape* shape, Outline outline, const Pose* pose) noexcept nogil
cdef void remove_body(World* world, size_t index) noexcept nogil
cdef void pour(World* world, Vec point, int64_t amount) noexcept nogil
cdef void teleport(World* world, const Goals* goals) noexcept nogil
