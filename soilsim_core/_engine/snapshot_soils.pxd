from .data.world cimport World


cdef dict capture_soils(World* world)
cdef int load_soils(World* world, dict state) except -1
