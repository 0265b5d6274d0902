# Meet a ray with the ground, from above. One that comes in under it, by a hole or the edge, is lost.

from libc.math cimport sqrt

from ..base.geometry cimport Vec, plus
from ..base.relief cimport ABYSS, QUANTA
from ..data.ground cimport Ground
from .ray cimport Bounds, Ray, Span, point_on, ray_of, within
from .roofs cimport LEAST_RANK, RANK_STEP, Roof, Roofs, roof_over
from .surface cimport Square, is_over_hole, level_in, read_square

cdef enum:
    FIRST_RANK = 7

cdef extern from *:
    const double HAIR "1e-9"  # so that the site's edges, and the end of a ray, count in spite of rounding


cdef enum Outcome:
    PASSES
    MEETS
    IS_LOST


cdef inline bint meet_ground(
    Ground* ground, Roofs roofs, const Ray* on_site, Span* span, Vec* normal
) noexcept nogil:
    """Leap over ever larger blocks while the ray clears them, and go down into one that it may not."""
    cdef Vec origin = plus(on_site.origin, Vec(0.5, 0.5, 0)), way = on_site.direction
    cdef Ray ray = ray_of(Vec(origin.x, origin.y, origin.z * QUANTA), Vec(way.x, way.y, way.z * QUANTA))
    cdef int ni = ground.relief.ni, nj = ground.relief.nj
    cdef Bounds site = Bounds(
        Vec(0.5 - HAIR, 0.5 - HAIR, ABYSS), Vec(ni + 0.5 + HAIR, nj + 0.5 + HAIR, ground.summit + 1)
    )
    cdef Span rest = within(&ray, &site, span[0])
    if rest.start > rest.end:
        return False

    cdef bint is_east = ray.inverse.x > 0, is_north = ray.inverse.y > 0
    cdef double t = rest.start, leaves_i, leaves_j, leaves, over, rise
    cdef Roof roof
    cdef int i = cell_within(ray.origin.x + t * way.x, 0, ni)
    cdef int j = cell_within(ray.origin.y + t * way.y, 0, nj)
    cdef int rank = FIRST_RANK, first_i, first_j, last_i, last_j, crossed, higher
    cdef Outcome outcome
    while True:
        first_i, first_j = i >> rank << rank, j >> rank << rank
        last_i, last_j = min(first_i + (1 << rank) - 1, ni), min(first_j + (1 << rank) - 1, nj)
        leaves_i = ((last_i + 1 if is_east else first_i) - ray.origin.x) * ray.inverse.x
        leaves_j = ((last_j + 1 if is_north else first_j) - ray.origin.y) * ray.inverse.y
        leaves = min(leaves_i, leaves_j, rest.end)
        if not rank:
            outcome = meet_square(ground, i, j, &ray, Span(t, leaves), span, normal)
            if outcome != PASSES:
                return outcome == MEETS
        else:
            roof = roof_over(roofs, ground, rank, first_i, first_j)
            rise = ray.direction.z - roof.rise_i * way.x - roof.rise_j * way.y
            over = ray.origin.z - roof.level + t * rise
            over -= roof.rise_i * (ray.origin.x - first_i) + roof.rise_j * (ray.origin.y - first_j)
            if min(over, over + (leaves - t) * rise) < 0:
                if over > 0:
                    t -= over / rise
                    i = cell_within(ray.origin.x + t * way.x, first_i, last_i)
                    j = cell_within(ray.origin.y + t * way.y, first_j, last_j)
                rank = rank - RANK_STEP if rank > LEAST_RANK else 0
                continue

        if leaves >= rest.end:
            return False
        t = max(t, leaves)
        if leaves_i <= leaves_j:
            crossed = last_i + 1 if is_east else first_i
            i, j = crossed - 1 + is_east, cell_within(ray.origin.y + t * way.y, first_j, last_j)
        else:
            crossed = last_j + 1 if is_north else first_j
            i, j = cell_within(ray.origin.x + t * way.x, first_i, last_i), crossed - 1 + is_north
        higher = max(rank + RANK_STEP, LEAST_RANK)
        if higher <= roofs.top_rank and not crossed & ((1 << higher) - 1):
            rank = higher


cdef inline int cell_within(double position, int first, int last) noexcept nogil:
    return <int>min(max(position, <double>first), <double>last)


cdef inline Outcome meet_square(
    Ground* ground, int i, int j, const Ray* ray, Span part, Span* span, Vec* normal
) noexcept nogil:
    """Beside a hole, only the quarters of the square that lie in other cells are ground."""
    cdef Square square
    cdef Outcome outcome = PASSES
    cdef Span piece = Span(part.start, part.start)
    cdef Vec middle
    if not read_square(ground, i, j, &square):
        return meet_slope(&square, i, j, ray, part, span, normal)
    cdef double first = (i + 0.5 - ray.origin.x) * ray.inverse.x
    cdef double second = (j + 0.5 - ray.origin.y) * ray.inverse.y
    cdef double[3] ends = [min(first, second), max(first, second), part.end]
    cdef int number
    for number in range(3):
        piece = Span(piece.end, min(max(ends[number], piece.end), part.end))
        middle = point_on(ray, (piece.start + piece.end) / 2)
        if outcome == PASSES and piece.start < piece.end and not is_over_hole(ground, middle.x, middle.y):
            outcome = meet_slope(&square, i, j, ray, piece, span, normal)
    return outcome


cdef inline Outcome meet_slope(
    const Square* square, int i, int j, const Ray* ray, Span part, Span* span, Vec* normal
) noexcept nogil:
    """Along a part of the ray that is over a square, its height above the ground is a parabola."""
    cdef Vec point = point_on(ray, part.start), way = ray.direction
    cdef double u = point.x - i, v = point.y - j, further
    cdef double over = point.z - level_in(square, u, v), bend = -square.twist * way.x * way.y
    cdef double rise = way.z - (square.along_u + square.twist * v) * way.x
    rise -= (square.along_v + square.twist * u) * way.y
    cdef double length = part.end - part.start, root
    # Most squares are passed over, which shows with no square root.
    if min(over, over + length * (rise + bend * length)) > 0.01 + max(bend, 0.0) * length * length / 4:
        return PASSES
    root = rise * rise - 4 * bend * over
    if over < -0.01:  # by more than rounding: it starts in the ground, or else it has come in under it
        if part.start > span.start:
            return IS_LOST
        further = 0
    elif root < 0 or (rise >= 0 and bend >= 0):
        return PASSES
    else:
        further = 2 * over / (sqrt(root) - rise) if rise < 0 else (rise + sqrt(root)) / (-2 * bend)
        if further > length + HAIR:
            return PASSES
        further = max(further, 0.0)
    u, v = u + further * way.x, v + further * way.y
    span.end = min(part.start + further, part.end)
    normal[0] = Vec(-square.along_u - square.twist * v, -square.along_v - square.twist * u, QUANTA)
    return MEETS
