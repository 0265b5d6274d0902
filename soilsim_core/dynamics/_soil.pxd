from .._engine.base.containers cimport vector
from .._engine.base.geometry cimport Pose
from .._engine.engine cimport Engine
from .._engine.forces.trial cimport Trial, Trials
from ._link cimport Link


cdef class SoilSide:
    cdef Engine engine
    cdef double gravity
    cdef list labels  # of the links' bodies
    cdef double[::1] belt_speeds  # that the caller holds
    cdef vector[Trial] storage
    cdef Trials trials  # one for each link
    cdef vector[int] order  # of the links, by their bodies' places in the engine
    cdef vector[int] indices
    cdef vector[Pose] goals

    cdef int begin(self, double step, double horizon) except -1
    cdef int require_within_reach(self, Link* links) except -1
    cdef int follow(self, Link* links, bint runs_belts) except -1
    cdef int travel(self, bint runs_belts) except -1
    cdef void try_motions(self, Link* links) noexcept
