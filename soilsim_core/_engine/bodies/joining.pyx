"""Join the footprints of bodies that hold a load between them, so that they can be treated as one body."""

from ..base.area cimport Area, hull
from ..base.assertions cimport ensure
from ..base.containers cimport swap, vector
from ..base.relief cimport SKY
from ..data.footprint cimport NO_FACE, Stack, area_of, soil_on, stack_at
from .overhangs cimport mark_overhangs


cdef void join_footprint(Scratch* scratch, Footprint* joined, Footprint* other) noexcept nogil:
    """Add the steel and the soil of another on the same lattice. Its layers have NO_FACE there."""
    cdef Footprint* first = &scratch.footprint
    cdef Area area = hull(area_of(joined), area_of(other))
    cdef int i, j
    swap(joined[0], first[0])
    joined.frame, joined.up = first.frame, first.up
    joined.i, joined.j, joined.ni, joined.nj = area.i, area.j, area.end_i - area.i, area.end_j - area.j
    joined.starts.assign(1, 0)
    joined.layers.clear()
    for i in range(area.i, area.end_i):
        for j in range(area.j, area.end_j):
            join_stacks(&joined.layers, stack_at(first, i, j), stack_at(other, i, j))
            joined.starts.push_back(joined.layers.size())
    mark_overhangs(scratch, joined)


cdef inline void join_stacks(vector[Layer]* layers, Stack ours, Stack theirs) noexcept nogil:
    cdef size_t start = layers.size()
    cdef Layer layer
    while ours.first != ours.end or theirs.first != theirs.end:
        if theirs.first == theirs.end or (ours.first != ours.end and ours.first.top < theirs.first.top):
            layer = ours.first[0]
            ours.first += 1
        else:
            layer = theirs.first[0]
            layer.face = NO_FACE
            theirs.first += 1
        while layers.size() > start and layers.back().top >= layer.bottom:  # steel that overlaps is one layer
            layer.bottom = min(layer.bottom, layers.back().bottom)
            layer.surface += soil_on(&layers.back())
            layers.pop_back()
        if layers.size() > start:
            layers.back().ceiling = layer.bottom
        layer.ceiling = SKY
        layers.push_back(layer)


cdef Layer* joined_layer(Footprint* joined, const Layer* layer) noexcept nogil:
    """The one that has taken in a layer of one of the bodies."""
    cdef Stack stack = stack_at(joined, layer.i, layer.j)
    while stack.first.top < layer.top:
        stack.first += 1
    ensure(stack.first < stack.end)
    return stack.first
