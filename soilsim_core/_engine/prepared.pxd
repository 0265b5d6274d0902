from .data.shape cimport Shape


cdef class PreparedMesh:
    cdef Shape shape
    cdef readonly object vertices, faces
    cdef tuple arguments
