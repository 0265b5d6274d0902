# C's `assert`, which ends the process in the checked build and is compiled out of any other.
#
# Cython may work out part of a condition ahead of the macro. Call only inline functions without side effects
# in one, so that the compiler can drop that too.

cdef extern from "<cassert>" nogil:
    void ensure "assert"(bint)
