# Rectangles of columns.

from .geometry cimport Box, round_down


cdef struct Area:
    int i, j  # the first column
    int end_i, end_j  # one past the last


cdef inline bint is_empty(Area area) noexcept nogil:
    return area.end_i <= area.i or area.end_j <= area.j


cdef inline Area around(int i, int j, int margin) noexcept nogil:
    return Area(i - margin, j - margin, i + margin + 1, j + margin + 1)


cdef inline Area area_under(const Box* box) noexcept nogil:
    """For a box that is near the site, where cells can be counted."""
    return Area(
        round_down(box.centre.x - box.half.x), round_down(box.centre.y - box.half.y),
        round_down(box.centre.x + box.half.x) + 1, round_down(box.centre.y + box.half.y) + 1,
    )


cdef inline Area grown(Area area, int margin) noexcept nogil:
    if is_empty(area):
        return area
    return Area(area.i - margin, area.j - margin, area.end_i + margin, area.end_j + margin)


cdef inline Area overlap(Area a, Area b) noexcept nogil:
    return Area(max(a.i, b.i), max(a.j, b.j), min(a.end_i, b.end_i), min(a.end_j, b.end_j))


cdef inline Area hull(Area a, Area b) noexcept nogil:
    if is_empty(a) or is_empty(b):
        return b if is_empty(a) else a
    return Area(min(a.i, b.i), min(a.j, b.j), max(a.end_i, b.end_i), max(a.end_j, b.end_j))


cdef inline bint contains(Area outer, Area inner) noexcept nogil:
    return (
        outer.i <= inner.i and inner.end_i <= outer.end_i
        and outer.j <= inner.j and inner.end_j <= outer.end_j
    )
