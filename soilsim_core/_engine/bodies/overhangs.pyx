"""Mark a footprint's layers that soil can reach from outside, or from under other steel.

Most layers are neither, and the stages that follow a move can treat those more simply.
"""

from libc.stdint cimport int32_t

from ..base.relief cimport SKY
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport Layer


cdef void mark_overhangs(Scratch* scratch, Footprint* footprint) noexcept nogil:
    cdef int stride = footprint.nj + 2, direction
    cdef Layer* layers = footprint.layers.data()
    cdef Layer* layer
    cdef int32_t* roofs
    cdef int32_t* own
    cdef int32_t highest
    cdef size_t index

    # The bottom of each column's highest layer, or SKY.
    scratch.roofs.assign((footprint.ni + 2) * stride, SKY)
    roofs = scratch.roofs.data() + stride + 1
    for index in range(footprint.layers.size()):
        layer = &layers[index]
        roofs[(layer.i - footprint.i) * stride + layer.j - footprint.j] = layer.bottom
    for index in range(footprint.layers.size()):
        layer = &layers[index]
        own = &roofs[(layer.i - footprint.i) * stride + layer.j - footprint.j]
        highest = own[0]
        for direction in range(8):
            highest = max(highest, own[STEP_I[direction] * stride + STEP_J[direction]])
        layer.is_at_edge, layer.is_overhung = highest == SKY, highest > layer.top
        if layer.is_at_edge:
            layer.is_overhung = is_under_roof(own, stride, layer.top)


cdef inline bint is_under_roof(const int32_t* own, int stride, int32_t top) noexcept nogil:
    cdef bint found = False
    cdef int direction
    for direction in range(8):
        found |= top < own[STEP_I[direction] * stride + STEP_J[direction]] < SKY
    return found
