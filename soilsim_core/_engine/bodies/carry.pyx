"""Carry a load from the body's old layers to its new ones.

Each column of soil moves with the body, by its middle, and is shared among the four nearest columns.
Those that are free of steel at its height meet at a corner less than a cell away, so they are on the
load's side of every wall. A column that comes to lean far goes in slices.
"""

from libc.math cimport INFINITY, floor
from libc.stdint cimport int64_t

from ..base.assertions cimport ensure
from ..base.constants cimport DUST, LEAST_SHARE, MOST_CLIMB, SEARCH_RADIUS, WIDEST_SLICE
from ..base.containers cimport swap
from ..base.geometry cimport Vec, dot, level_length, minus, motion_between, plus, round_down, transform
from ..base.relief cimport QUANTA
from ..data.footprint cimport Layer, Stack, point_in, soil_in, stack_at
from ..data.scratch cimport Parcel
from .mesh_queries cimport is_above_floor, is_wall_between
from .place cimport place

cdef enum:
    LAST_RESORT = 1000000000  # more than any squared distance


cdef struct Landing:
    # The layers that take one column of soil.
    Layer* targets[4]
    double shares[4]
    int count
    double total
    # The nearest column in which it would fall past the body.
    double open_share
    int open_i, open_j


cdef void place_and_carry(World* world, Body* body, const Frame* frame) noexcept nogil:
    """Give a body a new footprint at `frame`, and move its load there."""
    swap(body.footprint, world.scratch.footprint)
    place(world, body, frame)
    carry(world, body, &world.scratch.footprint)


cdef void carry(World* world, Body* body, Footprint* old) noexcept nogil:
    """Add the soil in `old` to the body's footprint. What misses it goes to `scratch.strays`."""
    cdef Frame motion = motion_between(&old.frame, &body.footprint.frame)
    cdef Layer* layer
    cdef size_t index
    cdef int64_t thickest = <int64_t>(WIDEST_SLICE * QUANTA / max(level_length(motion.z), 1e-6))
    cdef int64_t tallest = <int64_t>(2 * body.shape.length * QUANTA)  # a tower would be strewn far and wide
    cdef int64_t expected = soil_in(old) + soil_carried(world, body), start, amount
    cdef Vec middle
    for index in range(old.layers.size()):
        layer = &old.layers[index]
        start = layer.floor
        while start < layer.surface:
            amount = layer.surface - start
            if thickest < amount < tallest:
                amount //= 1 + amount // thickest
            middle = point_in(layer, clear_of_steel(layer, start + amount // 2))
            land(world, body, transform(&motion, middle), amount)
            start += amount
    ensure(soil_carried(world, body) == expected)  # no soil is lost or made


cdef inline int64_t soil_carried(World* world, Body* body) noexcept nogil:
    cdef int64_t total = soil_in(&body.footprint)
    cdef size_t index
    for index in range(world.scratch.strays.size()):
        total += world.scratch.strays[index].amount
    return total


cdef inline int64_t clear_of_steel(const Layer* layer, int64_t height) noexcept nogil:
    height = max(height, layer.top + QUANTA // 2)
    return min(height, max(layer.ceiling - QUANTA // 2, layer.top + (layer.ceiling - layer.top) // 2))


cdef inline void land(World* world, Body* body, Vec point, int64_t amount) noexcept nogil:
    cdef int i = round_down(point.x - 0.5), j = round_down(point.y - 0.5)
    cdef double along_i = point.x - 0.5 - i, along_j = point.y - 0.5 - j
    cdef Landing landing
    cdef int64_t height = <int64_t>floor(point.z * QUANTA)
    landing.count, landing.total, landing.open_share = 0, 0, 0

    offer(body, &landing, point, height, i, j, (1 - along_i) * (1 - along_j))
    offer(body, &landing, point, height, i + 1, j, along_i * (1 - along_j))
    offer(body, &landing, point, height, i, j + 1, (1 - along_i) * along_j)
    offer(body, &landing, point, height, i + 1, j + 1, along_i * along_j)
    if not (landing.count or landing.open_share):
        landing.targets[0] = nearest_layer(body, point)
        landing.count = landing.targets[0] != NULL
    if landing.count:
        share_out(&landing, amount)
    else:
        point = Vec(landing.open_i + 0.5, landing.open_j + 0.5, point.z) if landing.open_share else point
        world.scratch.strays.push_back(Parcel(point, amount))


cdef inline void offer(
    Body* body, Landing* landing, Vec point, int64_t height, int i, int j, double share
) noexcept nogil:
    if share < LEAST_SHARE:
        return
    cdef Stack stack = stack_at(&body.footprint, i, j)
    cdef Layer* layer = layer_for(body, stack, point, height)
    if layer != NULL:
        landing.targets[landing.count], landing.shares[landing.count] = layer, share
        landing.total += share
        landing.count += 1
    elif share > landing.open_share and (stack.first == stack.end or height < stack.first.bottom):
        landing.open_share, landing.open_i, landing.open_j = share, i, j


cdef inline void share_out(Landing* landing, int64_t amount) noexcept nogil:
    cdef int index, largest = 0
    cdef double per_share = amount / landing.total if landing.count > 1 else 0
    cdef int64_t part
    for index in range(landing.count if landing.count > 1 else 0):
        part = <int64_t>(landing.shares[index] * per_share)
        part = part if part >= DUST else 0
        landing.targets[index].surface += part
        amount -= part
        largest = index if landing.shares[index] > landing.shares[largest] else largest
    landing.targets[largest].surface += amount


cdef inline Layer* layer_for(Body* body, Stack stack, Vec point, int64_t height) noexcept nogil:
    """The layer at the point's height, or a floor that slopes up from under it, or NULL."""
    cdef Layer* layer = stack.first
    if layer == stack.end:
        return NULL
    while layer + 1 != stack.end and height >= (layer + 1).bottom:
        layer += 1
    if is_cramped(layer):
        return NULL
    if height >= layer.top:
        return layer
    if layer.floor < layer.top < height + MOST_CLIMB and is_above_floor(body, layer, point):
        return layer
    return NULL


cdef inline bint is_cramped(const Layer* layer) noexcept nogil:
    """The tip of a corner may be shut in on all sides. Soil that overfilled it would come out on top."""
    return layer.ceiling - layer.top < QUANTA


cdef Layer* nearest_layer(Body* body, Vec point) noexcept nogil:
    """For soil caught in a corner: the nearest layer, by preference on its side of the walls."""
    cdef int centre_i = round_down(point.x), centre_j = round_down(point.y), i, j
    cdef double height, distance, least = INFINITY
    cdef Layer* nearest = NULL
    cdef Layer* layer
    cdef Stack stack
    cdef Vec way
    for i in range(centre_i - SEARCH_RADIUS, centre_i + SEARCH_RADIUS + 1):
        for j in range(centre_j - SEARCH_RADIUS, centre_j + SEARCH_RADIUS + 1):
            stack = stack_at(&body.footprint, i, j)
            layer = stack.first
            while layer != stack.end:
                height = min(max(point.z * QUANTA, layer.top + 2), layer.ceiling - 2)
                way = minus(point_in(layer, height), point)
                distance = dot(way, way) + (LAST_RESORT // 2 if is_cramped(layer) else 0)
                if distance < least and is_wall_between(body, point, plus(point, way)):
                    distance += LAST_RESORT
                if distance < least:
                    nearest, least = layer, distance
                layer += 1
    return nearest
