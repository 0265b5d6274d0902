from .body cimport Body
from .lattice cimport Pocket, peek_beside
from .world cimport World


cdef void lift_off(World* world, Body* body) noexcept nogil
cdef void disturb(World* world, Body* body, bint is_reshaped) noexcept nogil


cdef inline bint is_exposed(const Pocket* pocket) noexcept nogil:
    """Could soil reach it from anywhere but its own body?"""
    cdef Pocket* beside
    cdef int direction
    for direction in range(8):
        beside = peek_beside(pocket, direction)
        if beside.owner != pocket.owner or beside.bottom > pocket.top:
            return True
    return False
