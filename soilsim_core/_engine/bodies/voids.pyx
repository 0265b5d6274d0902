"""Fill a footprint's closed cavities, such as the inside of a hollow blade, so that they count as steel."""

from libc.stdint cimport int32_t

from ..base.relief cimport SKY
from ..data.body cimport Stack, stack_at
from ..data.lattice cimport STEP_I, STEP_J, Pocket, gaps_meet


cdef void fill_voids(Scratch* scratch, Footprint* footprint) noexcept nogil:
    """For a footprint that is new, and so empty."""
    cdef Pocket* pocket
    cdef size_t index
    cdef bint has_voids = False
    for index in range(footprint.pockets.size()):
        pocket = &footprint.pockets[index]
        if pocket.ceiling != SKY and not pocket.marked and opens_outside(footprint, pocket):
            mark_all_from(scratch, footprint, pocket)
    for index in range(footprint.pockets.size()):
        pocket = &footprint.pockets[index]
        pocket.marked = pocket.ceiling != SKY and not pocket.marked
        has_voids |= pocket.marked
    if has_voids:
        merge_marked(footprint)


cdef inline bint opens_outside(Footprint* footprint, const Pocket* gap) noexcept nogil:
    """To the space above or below a neighbouring column."""
    cdef Stack stack
    cdef int direction
    for direction in range(8):
        stack = stack_at(footprint, gap.i + STEP_I[direction], gap.j + STEP_J[direction])
        if stack.first == stack.end or stack.first.bottom > gap.top or (stack.end - 1).top < gap.ceiling:
            return True
    return False


cdef void mark_all_from(Scratch* scratch, Footprint* footprint, Pocket* gap) noexcept nogil:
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
                if not stack.first.marked and gaps_meet(gap, stack.first):
                    stack.first.marked = True
                    scratch.gaps.push_back(stack.first)
                stack.first += 1


cdef void merge_marked(Footprint* footprint) noexcept nogil:
    """The steel under each marked pocket becomes part of the layer above."""
    cdef Pocket* pockets = footprint.pockets.data()
    cdef int32_t kept = 0, index, first
    cdef size_t column
    for column in range(footprint.starts.size() - 1):
        first, footprint.starts[column] = footprint.starts[column], kept
        for index in range(first, footprint.starts[column + 1]):
            if pockets[index].marked:
                pockets[index + 1].bottom = pockets[index].bottom
            else:
                pockets[kept] = pockets[index]
                kept += 1
    footprint.starts[footprint.starts.size() - 1] = kept
    footprint.pockets.resize(kept)
