# A mesh as the engine uses it: in cells, and in its body's frame. Bodies and copies of worlds share it.

from libc.stdint cimport int32_t

from ..base.containers cimport vector
from ..base.geometry cimport Box, Vec


cdef struct Face:
    int32_t vertices[3]
    Vec normal  # of unit length; the vertices run anticlockwise around it


cdef struct Edge:
    int32_t ends[2]  # vertices
    Vec wings[2]  # of unit length and at right angles to it, into the faces that meet here


cdef enum Exposure:
    UNKNOWN
    OUTER
    INNER  # other steel is just in front of it


cdef struct Pad:
    # A small part of the surface.
    Vec point, normal
    double area
    # Along the normal and against it. Each is worked out when first needed, to the same value on any thread.
    Exposure sides[2]


cdef struct Shape:
    vector[Vec] vertices
    vector[Face] faces
    Box box
    double reach  # from the origin to the box's furthest corner
    double length  # of the box's longest side

    # Where it can meet the soil; see features.py.
    vector[Edge] edges
    vector[Pad] pads
    Vec axes[2]
