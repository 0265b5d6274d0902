# The contacts between a body and the soil. Lengths are in cells, and forces in newtons.

from libc.stdint cimport int32_t, int64_t

from ..base.containers cimport vector
from ..base.geometry cimport Frame, Vec


cdef enum:
    STRIPS_A_SIDE = 8
    STRIPS = 32  # on four sides
    RECORD_SIZE = 9  # doubles in a `Record`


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
    double yielded  # of a press: the squeeze up to which its soil has been pressed before
    Vec shear
    int64_t owner  # of the soil


cdef struct Strip:
    # An eighth of one side of the body, and the edge that cuts deepest there.
    Vec edge  # in the body's frame
    double width  # 0 if no edge is near the soil
    double low, high  # where that edge starts and ends, across the side and from the body's origin
    double level, depth  # of the soil ahead, and of the edge in it
    double lift  # with which it pushes the wedge up, as a share of the level push
    double failure  # from 0 to 1, as it first squeezes the wedge from half to full
    double faced  # the depth of the soil that it has been advancing into, or negative if it has not
    double entered  # how far it is into that soil
    double jam  # that of its front, as far as it has followed
    double lean  # with which that soil presses on it, unprovoked
    double held  # with which it pressed on that soil before the soil last moved
    int64_t is_measured  # the wedge is worked out only if the strip advances
    Contact cut


cdef struct Front:
    # Strips of one side that cut side by side, at about one depth.
    int end  # one past the last
    double width, bridged  # of its edges, and of the gaps between them
    double excess  # by which its columns reach past each end of its steel, on average
    double flank, in_bank  # the depth of the soil beside it, and the share of that which is bank
    double gaps[2]  # to the next front on each side, whose side wedge its own may meet
    double jam  # from 0 to 1, as the body behind it fills


cdef struct Soil:
    # What a contact meets in one column. Heights are in quanta.
    int i, j, owner
    int32_t surface, bank, rebound  # a load has neither bank nor rebound
    int32_t top  # of the steel under it
    float firmness  # the share of its loose soil that is so compacted that `bank` takes it in


cdef struct Footing:
    # Soil close under a contact that may press it.
    Contact* press
    Soil soil
    Vec normal  # of the steel
    double area, height, gap


cdef struct Reading:
    # What the soil does to a body, in SI units.
    Vec force, torque  # about the body's origin
    double work


cdef struct Payload:
    double volume, mass  # m³ and kg


cdef struct Record:
    # Python reads it as a row of doubles.
    Reading reading
    Payload payload


cdef struct Contacts:
    # Of a grounded body.
    Vec heading  # level, and the way that the first side faces; the others follow anticlockwise
    Frame placed  # its footprint's, when they were found
    vector[Strip] strips
    vector[Contact] presses  # under each strip's edge, then at each pad
    vector[int32_t] pressing  # the indices of those that have a limit
