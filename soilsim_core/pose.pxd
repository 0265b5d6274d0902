cdef class Pose:
    cdef readonly tuple position, orientation
