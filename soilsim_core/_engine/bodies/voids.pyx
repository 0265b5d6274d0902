"""Fill a footprint's closed cavities, such as the inside of a hollow blade, so that they count as steel."""

from libc.stdint cimport int32_t

from ..base.relief cimport SKY
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport Layer, Stack, layers_meet, stack_at


cdef void fill_voids(Scratch* scratch, Footprint* footprint) noexcept nogil:
    """For a footprint that is new, and so empty."""
    cdef Layer* previous = NULL
    cdef Layer* gap
    cdef size_t index
    cdef bint has_voids = False
    # Mark the gaps that are open. Most are plainly so, by the one before.
    scratch.doubtful.clear()
    for index in range(footprint.layers.size()):
        gap = &footprint.layers[index]
        if gap.ceiling != SKY:
            if (previous != NULL and follows_on(previous, gap)) or meets_open_space(footprint, gap):
                gap.marked, previous = True, gap
            else:
                scratch.doubtful.push_back(gap)
    for gap in scratch.doubtful.data()[:scratch.doubtful.size()]:
        if not gap.marked and meets_open_space(footprint, gap):
            mark_all_from(scratch, footprint, gap)
    for gap in scratch.doubtful.data()[:scratch.doubtful.size()]:
        has_voids |= not gap.marked
    if has_voids:
        merge_unmarked(footprint)


cdef inline bint follows_on(const Layer* previous, const Layer* gap) noexcept nogil:
    return previous.i == gap.i and previous.j + 1 == gap.j and layers_meet(previous, gap)


cdef bint meets_open_space(Footprint* footprint, const Layer* gap) noexcept nogil:
    """That above or below a neighbouring column, or a marked gap in one."""
    cdef Stack stack
    cdef int direction
    for direction in range(7, -1, -1):
        stack = stack_at(footprint, gap.i + STEP_I[direction], gap.j + STEP_J[direction])
        if stack.first == stack.end or stack.first.bottom > gap.top or (stack.end - 1).top < gap.ceiling:
            return True
        while stack.end - stack.first > 1:
            if stack.first.marked and layers_meet(gap, stack.first):
                return True
            stack.first += 1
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


cdef void merge_unmarked(Footprint* footprint) noexcept nogil:
    """Each layer under a void, and that void, becomes part of the layer above."""
    cdef Layer* layers = footprint.layers.data()
    cdef int32_t kept = 0, index, first
    cdef size_t column
    for column in range(footprint.starts.size() - 1):
        first, footprint.starts[column] = footprint.starts[column], kept
        for index in range(first, footprint.starts[column + 1]):
            if layers[index].ceiling != SKY and not layers[index].marked:
                layers[index + 1].bottom = layers[index].bottom
            else:
                layers[kept] = layers[index]
                kept += 1
    footprint.starts[footprint.starts.size() - 1] = kept
    footprint.layers.resize(kept)
