from libc.stdint cimport int64_t

from .base.containers cimport vector
from .data.world cimport World


cdef struct Tally:
    # What the ground's columns add up to, in the units of `Books`.
    int64_t scraped, sunk, compacted, excess
    vector[int64_t] dug  # of each stratum


cdef int tally_ground(World* world, Tally* tally) except -1
cdef int audit_soils(World* world) except -1
