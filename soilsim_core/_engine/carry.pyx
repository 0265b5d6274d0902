"""Carry a load from the body's old pockets to its new ones.

Each column of soil moves with the body, by its middle, and is shared among the four nearest columns.
Those that are free of steel at its height meet at a corner less than a cell away, so they are on the
load's side of every wall.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from .body cimport Footprint, Stack, point_in, stack_at
from .geometry cimport Vec, dot, minus, motion_between, rotate, round_down, transform
from .lattice cimport QUANTA, Pocket, depth
from .place cimport place
from .world cimport Parcel

# A column with less of a share than this is far enough away to lie beyond a wall.
cdef double LEAST_SHARE = 1.0 / 32

cdef enum:
    SEARCH_RADIUS = 2  # cells, for soil that has landed in steel


cdef void place_and_carry(Scratch* scratch, Body* body, const Frame* frame) noexcept nogil:
    """Give an unlinked body a new footprint at `frame`. Soil that misses it goes to `scratch.strays`."""
    cdef Frame motion = motion_between(&body.placed, frame)
    cdef Footprint* old = &scratch.footprint
    cdef Pocket* pocket
    cdef size_t index

    old.pockets.swap(body.footprint.pockets)
    body.placed = frame[0]
    place(scratch, body, frame, &body.footprint)
    for index in range(old.pockets.size()):
        pocket = &old.pockets[index]
        if depth(pocket) > 0:
            land(scratch, body, transform(&motion, point_in(pocket, handle(pocket))), depth(pocket))


cdef inline int64_t handle(const Pocket* pocket) noexcept nogil:
    """The height by which soil is carried: its middle, but clear of the steel."""
    cdef int64_t middle = max(pocket.floor + depth(pocket) // 2, pocket.top + QUANTA // 2)
    return min(middle, max(pocket.ceiling - QUANTA // 2, pocket.top + (pocket.ceiling - pocket.top) // 2))


cdef inline void land(Scratch* scratch, Body* body, Vec point, int64_t amount) noexcept nogil:
    cdef int i = round_down(point.x - 0.5), j = round_down(point.y - 0.5), index, count = 0
    cdef double along_i = point.x - 0.5 - i, along_j = point.y - 0.5 - j
    cdef double height = point.z * QUANTA, share, total = 0, off_share = 0
    cdef Pocket* targets[4]
    cdef double shares[4]
    cdef Pocket* pocket
    cdef Stack stack
    cdef Vec off_body = point
    cdef int64_t part, rest = amount

    for index in range(4):
        share = (along_i if index & 1 else 1 - along_i) * (along_j if index & 2 else 1 - along_j)
        if share < LEAST_SHARE:
            continue
        stack = stack_at(&body.footprint, i + (index & 1), j + (index >> 1))
        pocket = stack.first
        if pocket == stack.end or height < pocket.bottom:
            if share > off_share:
                off_share, off_body = share, Vec(i + (index & 1) + 0.5, j + (index >> 1) + 0.5, point.z)
            continue
        while height >= pocket.ceiling:
            pocket += 1
        if height >= pocket.top:
            targets[count], shares[count] = pocket, share
            total += share
            count += 1

    if count:
        total = amount / total
        for index in range(1, count):
            part = <int64_t>(shares[index] * total + 0.5)
            part = min(part, rest)
            targets[index].surface += part
            rest -= part
        targets[0].surface += rest
        return
    if not off_share:
        pocket = nearest_pocket(body, point)
        if pocket != NULL:
            pocket.surface += amount
            return
    scratch.strays.push_back(Parcel(off_body, amount))


cdef Pocket* nearest_pocket(Body* body, Vec point) noexcept nogil:
    """For soil caught in a corner: the nearest pocket whose floor it is not underneath."""
    cdef int centre_i = round_down(point.x), centre_j = round_down(point.y), i, j
    cdef double distance, least = INFINITY
    cdef Pocket* nearest = NULL
    cdef Pocket* pocket
    cdef Stack stack
    cdef Vec way
    for i in range(centre_i - SEARCH_RADIUS, centre_i + SEARCH_RADIUS + 1):
        for j in range(centre_j - SEARCH_RADIUS, centre_j + SEARCH_RADIUS + 1):
            stack = stack_at(&body.footprint, i, j)
            pocket = stack.first
            while pocket != stack.end:
                way = minus(point_in(pocket, min(max(point.z * QUANTA, pocket.top), pocket.ceiling)), point)
                distance = dot(way, way)
                if distance < least and not is_underneath(body, pocket, point):
                    nearest, least = pocket, distance
                pocket += 1
    return nearest


cdef bint is_underneath(Body* body, const Pocket* pocket, Vec point) noexcept nogil:
    cdef Vec normal = rotate(&body.placed, body.faces[pocket.face].normal)
    cdef Vec on_face = transform(&body.placed, body.vertices[body.faces[pocket.face].vertices[0]])
    return point.z * QUANTA < pocket.top and dot(minus(point, on_face), normal) * normal.z <= 0
