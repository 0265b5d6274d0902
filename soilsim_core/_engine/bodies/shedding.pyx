"""Take off a footprint the soil that its own steel could not hold, with nothing else around it.

Soil runs off the edges, and slopes eat inwards from there. Nothing is moved, only taken away, so this looks at
no layer that keeps all its soil, and costs far less than relaxing.
"""

from libc.stdint cimport int64_t

from ..base.containers cimport vector
from ..base.slopes cimport Slopes
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport Layer, Stack, layers_meet, soil_on, stack_at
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
    cdef size_t index = 0
    cdef Layer* foot
    cdef Layer* layer
    cdef Stack stack
    cdef int direction
    while index < lowered.size():
        foot, index = lowered[0][index], index + 1
        foot.marked = False
        for direction in range(8):
            stack = stack_at(footprint, foot.i + STEP_I[direction], foot.j + STEP_J[direction])
            while stack.first != stack.end:
                layer = stack.first
                stack.first += 1
                if layer.surface > foot.surface + slopes.steepest[direction & 1]:
                    if soil_on(layer) > 0 and layers_meet(foot, layer):
                        lower(lowered, layer, max(layer.floor, foot.surface + slopes.settled[direction & 1]))
    lowered.clear()
