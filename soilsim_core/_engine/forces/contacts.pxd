from ..data.body cimport Body
from ..data.world cimport World


cdef void update_contacts(World* world) noexcept nogil
cdef void make_contacts(Body* body) noexcept nogil
cdef void clear_contacts(Body* body) noexcept nogil
