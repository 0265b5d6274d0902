from .base.containers cimport vector
from .base.material cimport Stratum
from .data.world cimport World


cdef class Geology:
    cdef vector[Stratum] strata


cdef Geology lay_soils(World* world, relief, soil, list strata, double gravity)
