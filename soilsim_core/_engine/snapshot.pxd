from .data.body cimport Body
from .data.world cimport World


cdef dict capture_site(World* world)
cdef dict capture_body(World* world, Body* body)
cdef int load_site(World* world, dict state) except -1
cdef int load_body(World* world, Body* body, dict state) except -1
cdef int check_owners(World* world) except -1
