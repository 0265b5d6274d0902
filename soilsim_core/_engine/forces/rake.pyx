"""Measure the rake, the slope of the steel behind a cutting edge, from the columns of its footprint."""

from libc.math cimport copysign, fabs

from ..base.geometry cimport absolute, dot, minus, plus, rotate, round_down, times, transform, unturn
from ..base.relief cimport QUANTA
from ..bodies.mesh_queries cimport offset_from
from ..data.footprint cimport Layer, Stack, stack_at
from ..data.shape cimport Face
from .constants cimport CREST, FLARE, SIDE_PLATE


cdef Vec face_chord(Body* body, Vec edge, Vec outwards, double depth) noexcept nogil:
    """From the edge back to where the steel comes out of the soil, or ends. x is ahead, and z up."""
    cdef Vec chord = follow_face(body, edge, outwards, depth), inner
    cdef Vec across = unturn(&body.frame, Vec(-outwards.y, outwards.x, 0))
    cdef double offset = dot(minus(edge, body.shape.box.centre), across)
    cdef double half = dot(absolute(across), body.shape.box.half)
    cdef double overlap = fabs(offset) + max(SIDE_PLATE, FLARE * 2 * half) - half
    if overlap <= 0:
        return chord
    edge = plus(edge, times(across, copysign(min(overlap, fabs(offset)), -offset)))
    inner = follow_face(body, edge, outwards, depth)
    return inner if inner.x < chord.x else chord


cdef inline Vec follow_face(Body* body, Vec edge, Vec outwards, double depth) noexcept nogil:
    cdef Vec start = transform(&body.footprint.frame, edge), point
    cdef Layer* steel = NULL
    cdef Stack stack
    cdef int back = -1, columns = 0
    while steel == NULL or steel.top < (start.z + depth) * QUANTA:
        point = minus(start, times(outwards, back + 1))
        stack = stack_at(&body.footprint, round_down(point.x), round_down(point.y))
        while stack.first != stack.end and stack.first.top < (start.z - 1) * QUANTA:
            stack.first += 1
        if stack.first == stack.end and back >= 0:
            break
        back += 1
        # Under the soil, the face ends at its crest.
        if stack.first != stack.end and (
            steel == NULL or stack.first.top > steel.top or steel.top < (start.z + CREST) * QUANTA
        ):
            steel, columns = stack.first, back
    if steel == NULL:
        return Vec(0, 0, depth)
    depth = min(max(steel.top / <double>QUANTA - start.z, 0), depth)
    return Vec(-exact_run(body, &body.shape.faces[steel.face], edge, outwards, depth, columns), 0, depth)


cdef inline double exact_run(
    Body* body, const Face* face, Vec edge, Vec outwards, double rise, int columns
) noexcept nogil:
    """Where the triangle's plane is at that rise, if that is about where the columns say."""
    cdef Vec normal = rotate(&body.frame, face.normal)
    cdef double slant = dot(normal, outwards)
    cdef double offset = offset_from(body, face, edge) + rise * normal.z
    if fabs(offset - columns * slant) < 2 * fabs(slant):
        return max(offset / slant, 0)
    return columns
