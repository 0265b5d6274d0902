from ..data.body cimport Body
from ..data.world cimport World


cdef bint advance_poses(World* world) noexcept nogil
cdef void note_placed(Body* body) noexcept nogil
