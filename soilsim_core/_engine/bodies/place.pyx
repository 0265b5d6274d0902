"""Place a body: give it a footprint, with a layer for each span of its steel in each column."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from ..base.area cimport Area
from ..base.assertions cimport ensure
from ..base.geometry cimport Vec, plus, round_down, round_nearest, transform, upward
from ..base.relief cimport QUANTA, SKY
from ..data.footprint cimport Footprint, Layer, area_of, column_axis
from ..data.scratch cimport Scratch, Span
from .overhangs cimport mark_overhangs
from .spans cimport add_face
from .voids cimport fill_voids


cdef void place(World* world, Body* body, const Frame* frame) noexcept nogil:
    """Give the body a footprint of empty layers at `frame`."""
    cdef Scratch* scratch = world.scratch
    cdef Footprint* footprint = &body.footprint
    cdef Vec axis = column_axis(frame)
    cdef size_t face

    footprint.frame, footprint.up = frame[0], upward(frame)
    lay_out(scratch, body, frame, footprint)
    for face in range(body.shape.faces.size()):
        add_face(scratch, footprint, body.shape, face, axis)
    make_layers(scratch, footprint, world.slopes.settled[0] // 2)
    fill_voids(scratch, footprint)
    mark_overhangs(scratch, footprint)


cdef void shift(Body* body, int di, int dj, int rise) noexcept nogil:
    """Move a body's steel and load together, by whole cells and quanta."""
    cdef Layer* layer
    cdef size_t index
    body.footprint.frame.origin = plus(body.footprint.frame.origin, Vec(di, dj, rise / <double>QUANTA))
    body.footprint.i += di
    body.footprint.j += dj
    for index in range(body.footprint.layers.size()):
        layer = &body.footprint.layers[index]
        layer.i += di
        layer.j += dj
        layer.bottom += rise
        layer.top += rise
        layer.floor += rise
        layer.surface += rise
        layer.ceiling += rise if layer.ceiling != SKY else 0


cdef void lay_out(Scratch* scratch, Body* body, const Frame* frame, Footprint* footprint) noexcept nogil:
    """Transform the vertices, and clear the rectangle of columns around them."""
    cdef Vec point, low = Vec(INFINITY, INFINITY, 0), high = Vec(-INFINITY, -INFINITY, 0)
    cdef size_t index

    scratch.vertices.resize(body.shape.vertices.size())
    for index in range(body.shape.vertices.size()):
        point = transform(frame, body.shape.vertices[index])
        # Rounded, so that noise cannot tip a wall back and forth over a cell's border.
        point = Vec(
            round_nearest(point.x * QUANTA) / <double>QUANTA,
            round_nearest(point.y * QUANTA) / <double>QUANTA,
            round_nearest(point.z * QUANTA),
        )
        scratch.vertices[index] = point
        low.x, high.x = min(low.x, point.x), max(high.x, point.x)
        low.y, high.y = min(low.y, point.y), max(high.y, point.y)

    footprint.i, footprint.j = round_down(low.x), round_down(low.y)
    footprint.ni = round_down(high.x) - footprint.i + 1
    footprint.nj = round_down(high.y) - footprint.j + 1
    scratch.span_count = 0
    scratch.lowest_spans.assign(footprint.ni * footprint.nj, -1)
    scratch.row_bottoms.assign(footprint.nj, INFINITY)
    scratch.row_tops.assign(footprint.nj, -INFINITY)


cdef void make_layers(Scratch* scratch, Footprint* footprint, int32_t most_sag) noexcept nogil:
    """Past a sloping plate's lower edge, its floor may sag below the steel. A ledge would catch crumbs."""
    footprint.starts.resize(footprint.ni * footprint.nj + 1)
    footprint.layers.resize(scratch.span_count)
    cdef const Span* spans = scratch.spans.data()
    cdef const Span* span
    cdef const int32_t* lowest_span = scratch.lowest_spans.data()
    cdef int32_t* start = footprint.starts.data()
    cdef Layer* layers = footprint.layers.data()
    cdef int32_t above, floor, ceiling, count = 0
    cdef Area area = area_of(footprint)
    cdef int i, j

    for i in range(area.i, area.end_i):
        for j in range(area.j, area.end_j):
            start[0], above = count, lowest_span[0]
            start, lowest_span = start + 1, lowest_span + 1
            while above >= 0:
                span = &spans[above]
                above, floor = span.above, max(span.floor, span.bottom - most_sag)
                ceiling = SKY if above < 0 else spans[above].bottom
                layers[count] = Layer(floor, floor, span.bottom, span.top, ceiling, i, j, span.face, 0, 0, 0)
                ensure(floor <= span.top < ceiling)
                count += 1
    start[0] = count
    footprint.layers.resize(count)
