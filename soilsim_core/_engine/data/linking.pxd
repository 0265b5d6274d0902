from .patch cimport Patch


cdef void link_bodies(Patch* patch) noexcept nogil
