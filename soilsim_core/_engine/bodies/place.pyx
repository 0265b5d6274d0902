"""Place a body: find, for each column, the vertical spans that its steel occupies.

A span covers all the steel anywhere in its cell. The spans of one wall in neighbouring cells therefore
overlap, and no soil passes between them in any of the eight directions.
"""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t

from ..base.assertions cimport ensure
from ..base.constants cimport LEAST_GAP, WALL_SLOPE
from ..base.geometry cimport (
    Vec, between, cross, length, minus, plus, round_down, round_nearest, round_up, transform,
)
from ..base.relief cimport ABYSS, QUANTA, SKY
from ..data.footprint cimport Footprint, Layer
from ..data.scratch cimport Scratch, Span
from .overhangs cimport mark_overhangs
from .voids cimport fill_voids


cdef struct Triangle:
    Vec corners[3]  # x and y in cells, z in quanta
    int32_t face
    bint is_wall
    double rise_i, rise_j  # quanta per cell, unless it is a wall
    double lowest, highest


cdef void place(World* world, Body* body, const Frame* frame) noexcept nogil:
    """Give the body a footprint of empty layers at `frame`."""
    cdef Scratch* scratch = world.scratch
    cdef Footprint* footprint = &body.footprint
    cdef Triangle triangle
    cdef size_t face

    footprint.frame = frame[0]
    lay_out(scratch, body, frame, footprint)
    for face in range(body.shape.faces.size()):
        triangle = triangle_of(scratch, body, face)
        add_triangle(scratch, footprint, &triangle)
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
    scratch.spans.clear()
    scratch.lowest_spans.assign(footprint.ni * footprint.nj, -1)
    scratch.row_bottoms.assign(footprint.nj, INFINITY)
    scratch.row_tops.assign(footprint.nj, -INFINITY)


cdef Triangle triangle_of(Scratch* scratch, Body* body, int32_t face) noexcept nogil:
    cdef Triangle triangle
    cdef Vec normal
    cdef int index
    for index in range(3):
        triangle.corners[index] = scratch.vertices[body.shape.faces[face].vertices[index]]
    triangle.face = face
    triangle.lowest = min(triangle.corners[0].z, triangle.corners[1].z, triangle.corners[2].z)
    triangle.highest = max(triangle.corners[0].z, triangle.corners[1].z, triangle.corners[2].z)
    normal = cross(
        minus(triangle.corners[1], triangle.corners[0]), minus(triangle.corners[2], triangle.corners[0])
    )
    triangle.is_wall = length(Vec(normal.x, normal.y, 0)) >= WALL_SLOPE * QUANTA * fabs(normal.z)
    triangle.rise_i = 0 if triangle.is_wall else -normal.x / normal.z
    triangle.rise_j = 0 if triangle.is_wall else -normal.y / normal.z
    return triangle


cdef void add_triangle(Scratch* scratch, Footprint* footprint, Triangle* triangle) noexcept nogil:
    cdef const Vec* corners = triangle.corners
    cdef Vec outline[6]
    cdef int i, edge, count
    cdef int first = round_down(min(corners[0].x, corners[1].x, corners[2].x))
    cdef int last = round_down(max(corners[0].x, corners[1].x, corners[2].x))
    for i in range(first, last + 1):
        count = 0
        for edge in range(3):
            count += clip_to_row(corners[edge], corners[(edge + 1) % 3], i, &outline[count])
        add_row(scratch, footprint, triangle, i, outline, count)


cdef inline int clip_to_row(Vec start, Vec end, int i, Vec* clipped) noexcept nogil:
    """Write the two ends of the edge's part in row `i`, if it has one, and return how many."""
    # Always cut from the lower end, so that two triangles agree on the edge that they share.
    cdef bint backwards = start.x > end.x
    cdef Vec low = end if backwards else start, high = start if backwards else end
    if high.x < i or low.x > i + 1:
        return 0
    clipped[backwards] = low if low.x >= i else between(low, high, (i - low.x) / (high.x - low.x))
    clipped[not backwards] = (
        high if high.x <= i + 1 else between(low, high, (i + 1 - low.x) / (high.x - low.x))
    )
    return 2


cdef inline void add_row(
    Scratch* scratch, Footprint* footprint, Triangle* triangle, int i, const Vec* outline, int count
) noexcept nogil:
    """A flat, convex piece is highest and lowest in each cell somewhere on its outline."""
    cdef double* bottoms = scratch.row_bottoms.data()
    cdef double* tops = scratch.row_tops.data()
    cdef int32_t* lowest_spans = &scratch.lowest_spans[(i - footprint.i) * footprint.nj]
    cdef int first = footprint.nj, last = -1, index, j
    cdef int32_t top
    cdef Span* span

    for index in range(count):
        j = round_down(outline[index].y) - footprint.j
        ensure(0 <= j < footprint.nj)
        first, last = min(first, j), max(last, j)
        bottoms[j], tops[j] = min(bottoms[j], outline[index].z), max(tops[j], outline[index].z)
        add_crossings(outline[index], outline[index - 1 if index else count - 1], footprint.j, bottoms, tops)

    for j in range(first, last + 1):
        top = round_up(tops[j])
        span = add_span(scratch, &lowest_spans[j], round_down(bottoms[j]), top)
        if top > span.floor:
            span.floor = max(span.floor, resting_height(triangle, i, footprint.j + j, top))
        if top >= span.top:
            span.top, span.face = top, triangle.face
        bottoms[j], tops[j] = INFINITY, -INFINITY


cdef inline void add_crossings(Vec a, Vec b, int first_j, double* bottoms, double* tops) noexcept nogil:
    """Where an edge crosses a border, its height counts for the cells on both sides."""
    cdef Vec low = a if a.y < b.y else b, high = b if a.y < b.y else a
    cdef int first = round_down(low.y) + 1, last = round_down(high.y), border, j
    cdef double rise, height
    if first > last:
        return
    rise = (high.z - low.z) / (high.y - low.y)
    for border in range(first, last + 1):
        height = low.z + (border - low.y) * rise
        j = border - first_j
        bottoms[j - 1], tops[j - 1] = min(bottoms[j - 1], height), max(tops[j - 1], height)
        bottoms[j], tops[j] = min(bottoms[j], height), max(tops[j], height)


cdef inline int32_t resting_height(Triangle* triangle, int i, int j, int32_t top) noexcept nogil:
    """The height at the cell's centre, so that rounding walls outwards costs a floor no capacity."""
    cdef Vec anchor = triangle.corners[0]
    cdef double height = (
        anchor.z + triangle.rise_i * (i + 0.5 - anchor.x) + triangle.rise_j * (j + 0.5 - anchor.y)
    )
    cdef bint at_rim = height + (fabs(triangle.rise_i) + fabs(triangle.rise_j)) / 2 > triangle.highest
    if triangle.is_wall or at_rim:
        return top
    return min(top, <int32_t>max(height, triangle.lowest - QUANTA))


cdef inline Span* add_span(Scratch* scratch, int32_t* link, int32_t bottom, int32_t top) noexcept nogil:
    """The span of a column that takes in more steel, joined with any that it then reaches.

    Its `top`, `floor` and `face` do not yet count the new steel.
    """
    cdef Span* spans = scratch.spans.data()
    cdef Span* span
    cdef Span* above
    cdef int32_t index
    while link[0] >= 0 and spans[link[0]].top < bottom - LEAST_GAP:
        link = &spans[link[0]].above
    index = link[0]
    if index < 0 or spans[index].bottom > top + LEAST_GAP:
        link[0] = scratch.spans.size()
        scratch.spans.push_back(Span(bottom, ABYSS, ABYSS, 0, index))
        return &scratch.spans.back()
    span = &spans[index]
    span.bottom = min(span.bottom, bottom)
    while span.above >= 0 and spans[span.above].bottom <= top + LEAST_GAP:
        above = &spans[span.above]
        span.top, span.face, span.above = above.top, above.face, above.above
        span.floor = max(span.floor, above.floor)
    return span


cdef void make_layers(Scratch* scratch, Footprint* footprint, int32_t most_sag) noexcept nogil:
    """Past a sloping plate's lower edge, its floor may sag below the steel. A ledge would catch crumbs."""
    cdef Layer* layer
    cdef Span* span
    cdef int32_t above, count = 0
    cdef int row, column

    footprint.starts.resize(footprint.ni * footprint.nj + 1)
    footprint.layers.resize(scratch.spans.size())
    for row in range(footprint.ni):
        for column in range(footprint.nj):
            footprint.starts[row * footprint.nj + column] = count
            above = scratch.lowest_spans[row * footprint.nj + column]
            while above >= 0:
                span, layer = &scratch.spans[above], &footprint.layers[count]
                above = span.above
                layer.i, layer.j = footprint.i + row, footprint.j + column
                layer.bottom, layer.top, layer.face = span.bottom, span.top, span.face
                layer.surface = layer.floor = max(span.floor, span.bottom - most_sag)
                layer.ceiling = SKY if above < 0 else scratch.spans[above].bottom
                layer.marked = False
                ensure(layer.floor <= layer.top < layer.ceiling)
                count += 1
    footprint.starts[footprint.ni * footprint.nj] = count
    footprint.layers.resize(count)
