from .sensing.height_map cimport Sampling


cdef Sampling sampling_of(shape, spacing, center) except *
