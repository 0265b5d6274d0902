"""Mark a footprint's layers that soil can reach from outside, or from under other steel.

Most layers are neither, and the stages that follow a move can treat those more simply.
"""

from libc.stdint cimport int32_t

from ..base.relief cimport ABYSS
from ..data.directions cimport STEP_I, STEP_J
from ..data.footprint cimport Layer


cdef void mark_overhangs(Scratch* scratch, Footprint* footprint) noexcept nogil:
    cdef Py_ssize_t stride = footprint.nj + 2, cell, count = footprint.ni * stride - 2
    cdef Layer* layers = footprint.layers.data()
    cdef size_t index, layer_count = footprint.layers.size()
    cdef int first_i = footprint.i, first_j = footprint.j

    # The bottom of each column's highest layer, or ABYSS. It has a border.
    scratch.roofs.assign((footprint.ni + 2) * stride, ABYSS)
    cdef int32_t* roofs = scratch.roofs.data() + stride + 1
    for index in range(layer_count):
        roofs[(layers[index].i - first_i) * stride + layers[index].j - first_j] = layers[index].bottom

    scratch.roofs_around.resize(max(<size_t>count, scratch.roofs_around.size()))
    cdef int32_t* around = scratch.roofs_around.data()
    for cell in range(count):
        around[cell] = roofs_around(&roofs[cell], stride)
    for index in range(layer_count):
        cell = (layers[index].i - first_i) * stride + layers[index].j - first_j
        layers[index].is_at_edge = around[cell] & 1
        layers[index].is_overhung = around[cell] >> 1 > layers[index].top


cdef inline int32_t roofs_around(const int32_t* roof, Py_ssize_t stride) noexcept nogil:
    """Twice the highest of a column's and its neighbours', and one more if any has no steel."""
    cdef int32_t highest = roof[0], lowest = roof[0]
    cdef int direction
    for direction in range(8):
        highest = max(highest, roof[STEP_I[direction] * stride + STEP_J[direction]])
        lowest = min(lowest, roof[STEP_I[direction] * stride + STEP_J[direction]])
    return 2 * highest + (lowest == ABYSS)
