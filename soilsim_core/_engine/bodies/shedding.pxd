from ..data.footprint cimport Footprint
from ..data.shape cimport Shape
from ..data.world cimport World


cdef void shed_load(World* world, Shape* shape, Footprint* footprint) noexcept nogil
