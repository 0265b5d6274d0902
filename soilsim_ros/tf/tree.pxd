cimport cython
from libc.stdint cimport int64_t, uint64_t

from soilsim_ros.tf.chain cimport Chain
from soilsim_ros.tf.links cimport Link
from soilsim_ros.tf.rigid cimport Rigid


@cython.final
cdef class TransformTree:
    cdef double max_noise
    cdef dict links  # by child
    cdef uint64_t transforms_heard
    cdef uint64_t layout  # grows whenever a link comes, goes or is given another parent

    cdef object record(self, str parent, str child, int64_t stamp, Rigid pose)
    cdef int put(self, Link link) except -1
    cdef Link longest_unheard(self)
    cdef int expect_rewind(self, int64_t before, int64_t after) except -1
    cdef set share_rewind(self, rewind, children)
    cdef bint has_lasting_ancestors(self, str frame) except -1
    cdef tuple climb(self, str frame, int64_t stamp, goals)
    cdef str why_apart(self, str reference, str frame, int64_t stamp)


@cython.final
cdef class ChainFinder:
    cdef TransformTree tree
    cdef str reference, frame
    cdef Chain found
    cdef uint64_t valid_for  # a layout of the tree

    cdef Chain at(self, int64_t stamp)
