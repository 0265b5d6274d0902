from soilsim_ros.tf.rigid cimport Rigid


cdef Rigid rigid_of(transform) except *
cdef object transform_of(Rigid rigid)
cdef Rigid checked(Rigid rigid) except *
