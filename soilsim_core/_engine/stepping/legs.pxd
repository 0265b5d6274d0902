from ..data.world cimport World
from .crews cimport Goals


cdef void start_leg(World* world, Goals* goals) noexcept nogil
cdef bint end_leg(World* world, Goals* goals) noexcept nogil
