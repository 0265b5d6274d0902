from ..base.geometry cimport Frame
from ..data.gear cimport Gear


cdef void slip_treads(Gear* gear, const Frame* carriage, double belt) noexcept nogil
cdef double work_over(Gear* gear, const Frame* motion, double belt) noexcept nogil
