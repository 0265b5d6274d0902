cimport cython
from libcpp.vector cimport vector


@cython.final
cdef class Lines:
    cdef object blocks
    cdef str block
    cdef Py_ssize_t number
    cdef Py_ssize_t start, stop, following, first_nul  # in the block

    cdef bint advance(self) except -1
    cdef str text(self)
    cdef bint is_comment(self) except -1


@cython.final
cdef class Fields:
    cdef Py_UCS4 delimiter
    cdef str mark
    cdef Py_UCS4 point, comma  # each is the decimal mark, or else NUL
    cdef Py_ssize_t count
    cdef vector[Py_UCS4] characters  # of the fields, end to end, and without their quotes
    cdef vector[Py_ssize_t] starts  # each field's first character, and then the end of the last

    cdef int split(self, str text, Py_ssize_t start, Py_ssize_t stop) except -1
    cdef str text(self, Py_ssize_t place)
    cdef Py_UCS4 last_character(self, Py_ssize_t place) noexcept
    cdef double number(self, Py_ssize_t place) except? -1
    cdef double unusual_number(self, Py_ssize_t place, const Py_UCS4* start, Py_ssize_t length) except? -1
