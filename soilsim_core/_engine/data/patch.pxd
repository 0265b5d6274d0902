# The part of a lattice in which soil is moving: a dense rectangle of columns, each a stack of pockets.
#
# A patch is laid out from the ground and the footprints, worked on, and written back; see patch_layout.pyx.
# It grows when soil reaches its rim, so no result depends on its size.

from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t

from ..base.area cimport Area, around, contains
from ..base.assertions cimport ensure
from ..base.containers cimport vector
from ..base.geometry cimport Vec
from ..base.relief cimport QUANTA, SKY
from .body cimport Body
from .footprint cimport Layer
from .ground cimport History


cdef enum:
    # Owners of a pocket, besides the bodies, which count from 0.
    GROUND = -1
    VOID = -2  # beyond the site: a wall to the terrain, and an endless drop to soil on a body
    HOLE = -3  # missing from the survey: a wall to all soil. Its level, like the void's, is ABYSS

    # Bits of `Pocket.flags`.
    RAISED = 1  # it is on `scratch.raised`, for `relax`
    LOWERED = 2  # and on `scratch.lowered`
    WOKEN = 4  # it has been on either, so it may have changed
    MARKED = 8  # visited by the search in hand, which clears this before it returns
    ON_RIM = 16  # the patch must grow before anything looks at its neighbours
    WAS_UNDER_STEEL = 32  # the moving steel was close over its soil, which is therefore pressed, and not cut
    MOVING = 64  # it is on steel that moves in the sub-step in hand
    # Pockets under the neighbouring columns' steel may take its soil, and may give it theirs.
    OVERHUNG = 128
    BY_STEEL = 256


cdef struct Pocket:
    # Room for soil: on the ground, or on one layer of a body's steel.
    int64_t surface  # top of the soil; wide, since displaced soil may tower until it is relaxed
    int32_t floor  # where loose soil rests, as in `Layer` and `Cells`
    int32_t cell  # its column's place in the patch
    int32_t ceiling  # the steel above, or SKY
    int32_t top, bottom  # the steel under it; ABYSS on the ground
    int16_t owner
    uint16_t flags
    Pocket* below


cdef struct Patch:
    Area area  # empty while no soil is moving
    int stride  # from one row to the next, past a spare column
    Py_ssize_t steps[8]  # bytes from a pocket in `tops` to its neighbours
    Pocket* tops  # each column's highest pocket, row by row; the lower ones follow
    Body* airborne  # the body whose own lattice this is, or NULL on the site's
    bint has_bank  # some of its ground has a floor
    vector[Body*] bodies  # those with steel in it
    vector[History] histories  # of each column's ground
    vector[Pocket] storage


cdef inline Pocket* row_at(const Patch* patch, int i) noexcept nogil:
    """The highest pockets of a row, to be indexed by j."""
    return patch.tops + (<Py_ssize_t>(i - patch.area.i) * patch.stride - patch.area.j)


cdef inline Pocket* top_at(const Patch* patch, int i, int j) noexcept nogil:
    ensure(contains(patch.area, around(i, j, 0)))
    return row_at(patch, i) + j


cdef inline int i_of(const Patch* patch, const Pocket* pocket) noexcept nogil:
    return patch.area.i + pocket.cell // patch.stride


cdef inline int j_of(const Patch* patch, const Pocket* pocket) noexcept nogil:
    return patch.area.j + pocket.cell % patch.stride


cdef inline Vec point_over(const Patch* patch, const Pocket* pocket, double height) noexcept nogil:
    """On the centre line of the pocket's column, at a height in quanta."""
    return Vec(i_of(patch, pocket) + 0.5, j_of(patch, pocket) + 0.5, height / <double>QUANTA)


cdef inline Pocket* top_of(const Patch* patch, const Pocket* pocket) noexcept nogil:
    return patch.tops + pocket.cell


cdef inline Pocket* ground_under(Pocket* pocket) noexcept nogil:
    while pocket.below != NULL:
        pocket = pocket.below
    return pocket


cdef inline Pocket* beside_top(const Patch* patch, const Pocket* top, int direction) noexcept nogil:
    """From one column's highest pocket to the next's."""
    return <Pocket*>(<char*>top + patch.steps[direction])


cdef inline void flag_around(const Patch* patch, Pocket* top, int flags) noexcept nogil:
    """Flag the highest pockets of the neighbouring columns, but for those on the same body's steel."""
    cdef Pocket* beside
    cdef int direction, owner = top.owner
    for direction in range(8):
        beside = beside_top(patch, top, direction)
        beside.flags |= flags * (beside.owner != owner)


cdef inline Pocket* top_beside(const Patch* patch, const Pocket* pocket, int direction) noexcept nogil:
    ensure(0 <= direction < 8)
    ensure(not pocket.flags & ON_RIM)
    return beside_top(patch, top_of(patch, pocket), direction)


cdef inline Pocket* ground_beside(const Patch* patch, const Pocket* pocket, int direction) noexcept nogil:
    return ground_under(top_beside(patch, pocket, direction))


cdef inline Pocket* pocket_under(Pocket* top, int owner, const Layer* layer) noexcept nogil:
    """The pocket on one of a body's layers, from the highest in its column."""
    while top.top != layer.top or top.owner != owner:
        ensure(top.below != NULL)
        top = top.below
    return top


cdef inline Pocket* pocket_on(const Patch* patch, const Body* body, const Layer* layer) noexcept nogil:
    return pocket_under(top_at(patch, layer.i, layer.j), body.index, layer)


cdef inline History* history_of(Patch* patch, const Pocket* ground) noexcept nogil:
    ensure(ground.owner <= GROUND)
    return &patch.histories[ground.cell]


cdef inline int64_t depth(const Pocket* pocket) noexcept nogil:
    return pocket.surface - pocket.floor


cdef inline int64_t room(const Pocket* pocket) noexcept nogil:
    """Negative where soil is inside the steel above, and in a tower that has passed SKY."""
    return pocket.ceiling - pocket.surface


cdef inline bint is_roofed(const Pocket* pocket) noexcept nogil:
    return pocket.ceiling != SKY


cdef inline bint is_overfull(const Pocket* pocket) noexcept nogil:
    """Is its soil inside steel?"""
    return room(pocket) < 0 and is_roofed(pocket)


cdef inline bint is_moving(const Pocket* pocket) noexcept nogil:
    return pocket.flags & MOVING != 0


cdef inline bint was_under_steel(const Pocket* pocket) noexcept nogil:
    return pocket.flags & WAS_UNDER_STEEL != 0


cdef inline bint gaps_meet(const Pocket* a, const Pocket* b) noexcept nogil:
    """Is there a way past the steel between two neighbours?"""
    return a.ceiling > b.top and b.ceiling > a.top
