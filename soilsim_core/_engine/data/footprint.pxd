# A body's steel on a lattice of columns, and the load that rests on it.

from libc.stdint cimport int32_t, int64_t

from ..base.area cimport Area
from ..base.assertions cimport ensure
from ..base.containers cimport flag, vector
from ..base.geometry cimport Frame, Vec, cross, length, times
from ..base.relief cimport QUANTA


cdef enum:
    NO_FACE = -1  # of a layer that is another body's; see joining.pyx


cdef struct Layer:
    # One span of steel in a column, and the soil on it.
    int64_t surface  # top of the soil; wide, since soil that has just landed may tower
    int32_t floor  # where soil rests: the steel's height at the cell's centre, at most `top`
    int32_t bottom, top  # the steel, rounded outwards so that walls are tight
    int32_t ceiling  # the body's own steel above, or SKY
    int32_t i, j
    int32_t face  # the triangle that makes `top`
    flag is_at_edge  # a neighbouring column has none of this body's steel
    flag is_overhung  # there is a way from it to under the steel beside it
    flag marked  # by the search in hand


cdef struct Footprint:
    Frame frame  # the body's pose on whichever lattice this is on
    Vec up  # in the body's frame, when it was placed; a skew frame does not tell
    int i, j, ni, nj  # the rectangle of columns around the body
    vector[int32_t] starts  # each column's first layer, and one past the last column's
    vector[Layer] layers  # column by column, from the bottom up


cdef struct Stack:
    # Some layers of a footprint: `first` up to, but without, `end`.
    Layer* first
    Layer* end


cdef inline Area area_of(const Footprint* footprint) noexcept nogil:
    return Area(footprint.i, footprint.j, footprint.i + footprint.ni, footprint.j + footprint.nj)


cdef inline Vec column_axis(const Frame* frame) noexcept nogil:
    """The way that the columns of a lattice run, in the frame of a body on it."""
    cdef Vec axis = cross(Vec(frame.x.x, frame.y.x, frame.z.x), Vec(frame.x.y, frame.y.y, frame.z.y))
    return times(axis, 1 / length(axis))


cdef inline Stack stack_at(Footprint* footprint, int i, int j) noexcept nogil:
    cdef unsigned row = i - footprint.i, column = j - footprint.j
    if row >= <unsigned>footprint.ni or column >= <unsigned>footprint.nj:
        return Stack(NULL, NULL)
    return stacks_in_row(footprint, i, j, j + 1)


cdef inline Stack stacks_in_row(Footprint* footprint, int i, int j, int end_j) noexcept nogil:
    """For columns that are all within the footprint's rectangle."""
    cdef int32_t* starts = &footprint.starts[(i - footprint.i) * footprint.nj + j - footprint.j]
    ensure(0 <= starts[0] <= starts[end_j - j] <= <int64_t>footprint.layers.size())
    return Stack(footprint.layers.data() + starts[0], footprint.layers.data() + starts[end_j - j])


cdef inline int64_t soil_on(const Layer* layer) noexcept nogil:
    return layer.surface - layer.floor


cdef inline int64_t soil_in(Footprint* footprint) noexcept nogil:
    cdef int64_t total = 0
    cdef size_t index
    for index in range(footprint.layers.size()):
        total += soil_on(&footprint.layers[index])
    return total


cdef inline bint layers_meet(const Layer* a, const Layer* b) noexcept nogil:
    """Is there a way past the steel between the spaces over two neighbours?"""
    return a.ceiling > b.top and b.ceiling > a.top


cdef inline Vec point_in(const Layer* layer, double height) noexcept nogil:
    """On the centre line of the layer's column, at a height in quanta."""
    return Vec(layer.i + 0.5, layer.j + 0.5, height / <double>QUANTA)


cdef inline bint are_near(const Footprint* a, const Footprint* b) noexcept nogil:
    """Within a neighbour's reach of where one of them was a sub-step ago."""
    return a.i - 3 < b.i + b.ni and b.i - 3 < a.i + a.ni and a.j - 3 < b.j + b.nj and b.j - 3 < a.j + a.nj
