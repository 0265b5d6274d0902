from ..data.world cimport World
from ..forces.trial cimport Trial, Trials


cdef void try_gear(World* world, const Trials* trials, Trial* trial) noexcept nogil
