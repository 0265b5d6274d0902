"""Fill a footprint's closed cavities, such as the inside of a hollow blade, so that they count as steel."""

from libc.stdint cimport int32_t

from ..base.relief cimport SKY
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport Layer, Stack, layers_meet, stack_at


cdef void fill_voids(Scratch* scratch, Footprint* footprint) noexcept nogil:
    """For a footprint that is new, and so empty."""
    cdef Layer* layer
    cdef size_t index
    cdef bint has_voids = False
    for index in range(footprint.layers.size()):
        layer = &footprint.layers[index]
        if layer.ceiling != SKY and not layer.marked and opens_outside(footprint, layer):
            mark_all_from(scratch, footprint, layer)
    for index in range(footprint.layers.size()):
        layer = &footprint.layers[index]
        layer.marked = layer.ceiling != SKY and not layer.marked
        has_voids |= layer.marked
    if has_voids:
        merge_marked(footprint)


cdef inline bint opens_outside(Footprint* footprint, const Layer* gap) noexcept nogil:
    """To the space above or below a neighbouring column."""
    cdef Stack stack
    cdef int direction
    for direction in range(8):
        stack = stack_at(footprint, gap.i + STEP_I[direction], gap.j + STEP_J[direction])
        if stack.first == stack.end or stack.first.bottom > gap.top or (stack.end - 1).top < gap.ceiling:
            return True
    return False


cdef void mark_all_from(Scratch* scratch, Footprint* footprint, Layer* gap) noexcept nogil:
    cdef Stack stack
    cdef int direction
    gap.marked = True
    scratch.gaps.push_back(gap)
    while not scratch.gaps.empty():
        gap = scratch.gaps.back()
        scratch.gaps.pop_back()
        for direction in range(8):
            stack = stack_at(footprint, gap.i + STEP_I[direction], gap.j + STEP_J[direction])
            while stack.end - stack.first > 1:
                if not stack.first.marked and layers_meet(gap, stack.first):
                    stack.first.marked = True
                    scratch.gaps.push_back(stack.first)
                stack.first += 1


cdef void merge_marked(Footprint* footprint) noexcept nogil:
    """Each marked layer, and the void over it, becomes part of the layer above."""
    cdef Layer* layers = footprint.layers.data()
    cdef int32_t kept = 0, index, first
    cdef size_t column
    for column in range(footprint.starts.size() - 1):
        first, footprint.starts[column] = footprint.starts[column], kept
        for index in range(first, footprint.starts[column + 1]):
            if layers[index].marked:
                layers[index + 1].bottom = layers[index].bottom
            else:
                layers[kept] = layers[index]
                kept += 1
    footprint.starts[footprint.starts.size() - 1] = kept
    footprint.layers.resize(kept)
