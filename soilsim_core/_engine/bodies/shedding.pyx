"""Take off a footprint the soil that its own steel could not hold, with nothing else around it.

Soil runs off the edges, and slopes eat inwards from there. Nothing is moved, only taken away, so this looks at
no layer that keeps all its soil, and costs far less than relaxing.
"""

from libc.stdint cimport int64_t

from ..base.area cimport Area
from ..base.containers cimport vector
from ..base.slopes cimport Slopes
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport Layer, Stack, area_of, layers_meet, soil_on, stack_at, stacks_in_row
from ..data.scratch cimport Slip
from .chute cimport find_slips


cdef void shed_load(World* world, Shape* shape, Footprint* footprint) noexcept nogil:
    """For a load that was at rest, but may have leant on the ground or on other bodies."""
    cdef vector[Layer*]* lowered = &world.scratch.gaps
    cdef Layer* layer
    cdef Slip slip
    cdef size_t index
    for index in range(footprint.layers.size()):
        layer = &footprint.layers[index]
        layer.marked = False
        if (layer.is_at_edge or layer.is_overhung) and soil_on(layer) > 0 and is_at_drop(footprint, layer):
            lower(lowered, layer, layer.floor)
    cut_back(&world.slopes, footprint, lowered)
    find_slips(world, shape, footprint)
    for slip in world.scratch.slips.data()[:world.scratch.slips.size()]:
        lower(lowered, slip.layer, slip.layer.floor)
    cut_back(&world.slopes, footprint, lowered)


cdef inline bint is_at_drop(Footprint* footprint, const Layer* layer) noexcept nogil:
    """Has a neighbouring column no steel at or under its height?"""
    cdef Stack stack
    cdef int direction
    for direction in range(8):
        stack = stack_at(footprint, layer.i + STEP_I[direction], layer.j + STEP_J[direction])
        if stack.first == stack.end or stack.first.bottom > layer.top:
            return True
    return False


cdef inline void lower(vector[Layer*]* lowered, Layer* layer, int64_t level) noexcept nogil:
    layer.surface = level
    if not layer.marked:
        layer.marked = True
        lowered.push_back(layer)


cdef void cut_back(const Slopes* slopes, Footprint* footprint, vector[Layer*]* lowered) noexcept nogil:
    """Lower all that is too far above the lowered layers, and so on from those, in the order of a queue."""
    cdef Area area = area_of(footprint)
    cdef size_t index = 0
    cdef Layer* foot
    cdef int j, end_j
    while index < lowered.size():
        foot, index = lowered[0][index], index + 1
        foot.marked = False
        j, end_j = max(foot.j - 1, area.j), min(foot.j + 2, area.end_j)
        cut_row(slopes, lowered, foot, stacks_in_row(footprint, foot.i, j, end_j), False)
        if foot.i > area.i:
            cut_row(slopes, lowered, foot, stacks_in_row(footprint, foot.i - 1, j, end_j), True)
        if foot.i + 1 < area.end_i:
            cut_row(slopes, lowered, foot, stacks_in_row(footprint, foot.i + 1, j, end_j), True)
    lowered.clear()


cdef inline void cut_row(
    const Slopes* slopes, vector[Layer*]* lowered, const Layer* foot, Stack row, bint is_beside
) noexcept nogil:
    """A real slide leaves slopes anywhere from settled to steepest, so this leaves their mean."""
    cdef int64_t least = foot.surface + slopes.steepest[0], drop
    cdef Layer* layer = row.first
    cdef bint diagonal
    while layer != row.end:
        if layer.surface > least and soil_on(layer) > 0 and layers_meet(foot, layer):
            diagonal = is_beside and layer.j != foot.j
            if layer.surface > foot.surface + slopes.steepest[diagonal]:
                drop = (slopes.settled[diagonal] + slopes.steepest[diagonal]) >> 1
                lower(lowered, layer, max(layer.floor, foot.surface + drop))
        layer += 1
