"""Find the vertical span that a triangle occupies in each column, and join it to the spans that are there.

A span covers all the steel anywhere in its cell. The spans of one wall in neighbouring cells therefore
overlap, and no soil passes between them in any of the eight directions.
"""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t

from ..base.constants cimport LEAST_GAP, WALL_SLOPE
from ..base.containers cimport swap
from ..base.geometry cimport cross, dot, level_length, minus, plus, round_down, round_up, times
from ..base.relief cimport ABYSS, QUANTA
from ..data.footprint cimport Footprint
from ..data.scratch cimport Scratch, Span


cdef struct Triangle:
    Vec corners[3]  # x and y in cells, z in quanta
    int32_t face
    double rise_i, rise_j  # quanta per cell, unless it is a wall
    double lowest
    double rim  # where the middle of a cell is higher than this, soil rests on the highest point in it


cdef struct Edge:
    Vec start, end, way
    double per_x


cdef struct Point:
    # On the outline of a triangle's part in one row.
    double y, z  # y counts from the footprint's first column
    int j


cdef struct Row:
    # The heights that such a part spans, in each cell from `first` to `last`.
    double* bottoms
    double* tops
    int first, last


cdef void add_face(Scratch* scratch, Footprint* footprint, Shape* shape, int32_t face, Vec axis) noexcept nogil:
    """From `scratch.vertices`, to `scratch.spans`. `axis` is that of the columns, in the shape's frame."""
    cdef Triangle triangle = triangle_of(scratch, shape, face, axis)
    add_triangle(scratch, footprint, &triangle)


cdef Triangle triangle_of(Scratch* scratch, Shape* shape, int32_t face, Vec axis) noexcept nogil:
    cdef Triangle triangle
    cdef Vec* corners = triangle.corners
    cdef Vec normal
    cdef int index
    for index in range(3):
        corners[index] = scratch.vertices[shape.faces[face].vertices[index]]
    put_in_order(&corners[0], &corners[1])
    put_in_order(&corners[1], &corners[2])
    put_in_order(&corners[0], &corners[1])
    triangle.face, triangle.lowest = face, min(corners[0].z, corners[1].z, corners[2].z)
    normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]))
    if is_wall(dot(shape.faces[face].normal, axis), normal):
        triangle.rise_i, triangle.rise_j, triangle.rim = 0, 0, -INFINITY
    else:
        triangle.rise_i, triangle.rise_j = -normal.x / normal.z, -normal.y / normal.z
        triangle.rim = max(corners[0].z, corners[1].z, corners[2].z)
        triangle.rim -= (fabs(triangle.rise_i) + fabs(triangle.rise_j)) / 2
    return triangle


cdef inline bint is_wall(double cosine, Vec normal) noexcept nogil:
    """By its angle to the columns, which no skew changes: a face that changed sides would pump soil up.

    `normal` is on the lattice, where rounding may have stood a small face on edge.
    """
    return (
        cosine * cosine * (1 + WALL_SLOPE * WALL_SLOPE) <= 1
        or level_length(normal) >= 2 * WALL_SLOPE * QUANTA * fabs(normal.z)
    )


cdef inline void put_in_order(Vec* a, Vec* b) noexcept nogil:
    if a.x > b.x:
        swap(a[0], b[0])


cdef void add_triangle(Scratch* scratch, Footprint* footprint, Triangle* triangle) noexcept nogil:
    """Row by row, between its long edge and the two others. Its corners are in order of x."""
    cdef const Vec* corners = triangle.corners
    cdef Edge long_edge = edge_between(corners[0], corners[2])
    cdef Edge short_edge = edge_between(corners[0], corners[1])
    cdef Point on_long = point_of(corners[0], footprint), on_short = on_long, start_long, start_short
    cdef int i, middle = round_down(corners[1].x), last = round_down(corners[2].x)
    cdef Row row = Row(scratch.row_bottoms.data(), scratch.row_tops.data(), 0, 0)

    for i in range(round_down(corners[0].x), last + 1):
        row.first = row.last = on_long.j
        trace(&row, on_long, on_long)
        trace(&row, on_long, on_short)
        if i == middle:
            start_short, on_short = on_short, point_of(corners[1], footprint)
            trace(&row, start_short, on_short)
            short_edge = edge_between(corners[1], corners[2])
        start_long, start_short = on_long, on_short
        if i == last:
            on_long = on_short = point_of(corners[2], footprint)
        else:
            on_long = point_of(point_at(&long_edge, i + 1), footprint)
            on_short = point_of(point_at(&short_edge, i + 1), footprint)
        trace(&row, start_long, on_long)
        trace(&row, start_short, on_short)
        trace_crossings(&row, on_long, on_short)
        add_row(scratch, footprint, triangle, i, &row)


cdef inline Edge edge_between(Vec start, Vec end) noexcept nogil:
    """Always from its lower end, so that two triangles agree on the edge that they share."""
    return Edge(start, end, minus(end, start), 1 / (end.x - start.x) if end.x > start.x else 0)


cdef inline Vec point_at(const Edge* edge, int x) noexcept nogil:
    if x == edge.end.x:
        return edge.end
    return plus(edge.start, times(edge.way, (x - edge.start.x) * edge.per_x))


cdef inline Point point_of(Vec point, const Footprint* footprint) noexcept nogil:
    cdef int j = min(max(round_down(point.y) - footprint.j, 0), footprint.nj - 1)
    return Point(point.y - footprint.j, point.z, j)


cdef inline void trace(Row* row, Point start, Point end) noexcept nogil:
    """Go on along the outline. A flat, convex piece is highest and lowest in each cell somewhere on that."""
    row.first, row.last = min(row.first, end.j), max(row.last, end.j)
    row.bottoms[end.j], row.tops[end.j] = min(row.bottoms[end.j], end.z), max(row.tops[end.j], end.z)
    trace_crossings(row, start, end)


cdef inline void trace_crossings(Row* row, Point a, Point b) noexcept nogil:
    """Where an edge crosses a border, its height counts for the cells on both sides."""
    if a.j == b.j:
        return
    cdef Point low = a if a.j < b.j else b, high = b if a.j < b.j else a
    cdef double rise = (high.z - low.z) / (high.y - low.y), height
    cdef double bottom = row.bottoms[low.j], top = row.tops[low.j]
    cdef int j
    for j in range(low.j + 1, high.j + 1):
        height = low.z + (j - low.y) * rise
        row.bottoms[j - 1], row.tops[j - 1] = min(bottom, height), max(top, height)
        bottom, top = min(row.bottoms[j], height), max(row.tops[j], height)
    row.bottoms[high.j], row.tops[high.j] = bottom, top


cdef inline void add_row(
    Scratch* scratch, Footprint* footprint, const Triangle* triangle, int i, Row* row
) noexcept nogil:
    cdef int32_t* lowest_spans = &scratch.lowest_spans[(i - footprint.i) * footprint.nj]
    cdef Vec anchor = triangle.corners[0]
    cdef double start = anchor.z + triangle.rise_i * (i + 0.5 - anchor.x)
    start += triangle.rise_j * (footprint.j + 0.5 - anchor.y)
    cdef double rise = triangle.rise_j, rim = triangle.rim, lowest = triangle.lowest - QUANTA, centre
    cdef int32_t top, face = triangle.face, count = scratch.span_count
    cdef Span* span
    cdef int j

    if scratch.spans.size() < <size_t>(count + footprint.nj):
        scratch.spans.resize(2 * (count + footprint.nj))
    cdef Span* spans = scratch.spans.data()
    for j in range(row.first, row.last + 1):
        top, centre = round_up(row.tops[j]), start + rise * j
        span = add_span(spans, &count, &lowest_spans[j], round_down(row.bottoms[j]), top)
        # Soil rests at the cell's centre, so that rounding walls outwards costs a floor no capacity.
        span.floor = max(span.floor, top if centre > rim else min(top, <int32_t>max(centre, lowest)))
        if top >= span.top:
            span.top, span.face = top, face
        row.bottoms[j], row.tops[j] = INFINITY, -INFINITY
    scratch.span_count = count


cdef inline Span* add_span(
    Span* spans, int32_t* count, int32_t* link, int32_t bottom, int32_t top
) noexcept nogil:
    """The span of a column that takes in more steel, joined with any that it then reaches.

    Its `top`, `floor` and `face` do not yet count the new steel.
    """
    cdef Span* span
    cdef Span* above
    cdef int32_t index
    while link[0] >= 0 and spans[link[0]].top < bottom - LEAST_GAP:
        link = &spans[link[0]].above
    index = link[0]
    if index < 0 or spans[index].bottom > top + LEAST_GAP:
        link[0], span = count[0], &spans[count[0]]
        span[0] = Span(bottom, ABYSS, ABYSS, 0, index)
        count[0] += 1
        return span
    span = &spans[index]
    span.bottom = min(span.bottom, bottom)
    while span.above >= 0 and spans[span.above].bottom <= top + LEAST_GAP:
        above = &spans[span.above]
        span.top, span.face, span.above = above.top, above.face, above.above
        span.floor = max(span.floor, above.floor)
    return span
