from ..base.area cimport Area
from ..data.body cimport Body
from ..data.world cimport World


cdef void open_site(World* world, Area needed, const Body* worker) noexcept nogil
cdef Area settle_site(World* world) noexcept nogil
cdef void settle_worked_site(World* world, Body* worker) noexcept nogil
