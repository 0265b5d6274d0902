from .body cimport Body
from .geometry cimport Frame
from .lattice cimport Lattice
from .world cimport World


cdef struct Sweep:
    # The motion that has pushed steel into soil. Where there is none, the stages take NULL.
    Body* body
    Frame undo  # takes a point of the body back to where it was


cdef void displace_body_soil(World* world, Lattice* lattice) noexcept nogil
cdef void displace_terrain(World* world, Lattice* lattice, const Sweep* sweep) noexcept nogil
