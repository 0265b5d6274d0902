from libc.stdint cimport int64_t


cdef enum:
    KEY_SCALE = 64


cdef struct Slopes:
    # Drops in quanta, to a straight neighbour and to a diagonal one.
    int64_t steepest[2]  # soil slides beyond this
    int64_t settled[2]  # and comes to rest at this
    int64_t shortcut  # less this at a bend, which soil would cut; without it, piles have eight sides
    double repose  # quanta per cell, between the two
    int64_t gentle[2]  # no slide cuts into ground that is this steep or less

    # For each of eight ways to settle ties, and each direction. Added to a neighbour's level times KEY_SCALE,
    # it makes a key. The least key is the steepest neighbour's, and its lowest three bits are the direction.
    int64_t costs[8][8]


cdef Slopes slopes_at(double repose_angle) noexcept nogil
