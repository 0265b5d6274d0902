# The contacts between a body and the soil. Lengths are in cells, and forces in newtons.

from libc.stdint cimport int32_t, int64_t

from ..base.containers cimport vector
from ..base.geometry cimport Vec


cdef enum:
    STRIPS_A_SIDE = 8
    STRIPS = 32  # on four sides


cdef struct Edge:
    int32_t ends[2]  # vertices
    Vec wings[2]  # of unit length and at right angles to it, into the faces that meet here


cdef enum Exposure:
    UNKNOWN
    OUTER
    INNER  # other steel is just in front of it


cdef struct Pad:
    # A small part of the body's surface.
    Vec point, normal
    double area
    Exposure sides[2]  # along the normal and against it; worked out when first needed


cdef struct Features:
    # Fixed, in the body's frame.
    vector[Edge] edges
    vector[Pad] pads
    Vec axes[2]


cdef struct Contact:
    # A spring between steel and soil, which slips at its limit. See spring.pxd.
    Vec point  # in the body's frame; the other vectors are along the site's axes
    Vec normal  # in which the steel pushes
    Vec spare  # a press has two normals, the steel's and the soil's: this is the one that is squeezed more
    double lead  # by this much
    Vec wall  # friction acts at right angles to this
    double limit
    double at_rest  # what the soil presses with unprovoked; it makes only friction
    double squeeze  # along the normal; negative for a gap
    Vec shear
    int64_t owner  # of the soil


cdef struct Strip:
    # An eighth of one side of the body, and the edge that cuts deepest there.
    Vec edge  # in the body's frame
    double width  # 0 if no edge is near the soil
    double level, depth  # of the soil ahead, and of the edge in it
    double lift  # with which it pushes the wedge up, as a share of the level push
    double failure  # from 0 to 1, as it first squeezes the wedge from half to full
    int64_t is_measured  # the wedge is worked out only if the strip advances
    Contact cut


cdef struct Contacts:
    # Of a grounded body. A saved file holds `Strip` and `Contact` as they are here.
    Vec heading  # level, and the way that the first side faces; the others follow anticlockwise
    vector[Strip] strips
    vector[Contact] presses  # under each strip's edge, then at each pad
    vector[int32_t] pressing  # the indices of those that have a limit
