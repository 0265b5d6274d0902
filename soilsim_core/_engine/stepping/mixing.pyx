"""Keep track of what loose soil is made of, where there are strata.

The stages move only room. Once all is at rest, each column and load that has lost room puts its share of mass
in a pool, which already has that of the bank that came loose. Those that have gained room share the pool out.
So soils mix only if they move in the same sub-step, or come to lie in the same column or load.
"""

from libc.math cimport llround

from ..base.area cimport Area, hull
from ..base.containers cimport sort_by, vector
from ..data.body cimport Body, Group, payload
from ..data.ground cimport TILE_BITS, Column, SpoilCells, column_at, find_tile, unpressed_depth
from ..data.world cimport Pool, active_bodies
from ..forces.weight cimport weigh_load


cdef void mix_spoil(World* world) noexcept nogil:
    cdef Group active = active_bodies(world)
    cdef Body* body
    merge_by_tile(&world.unmixed)
    cdef int64_t gains = visit_all(world, NULL)
    visit_all(world, &gains)
    world.pool = Pool(0, 0, 0)
    world.unmixed.clear()
    for body in active.bodies[:active.count]:
        if world.loads[body.index].room and not body.grounded:  # the others are weighed with their contacts
            weigh_load(world, body)


cdef void merge_by_tile(vector[Area]* areas) noexcept nogil:
    """So that no column is visited twice. Each area is within one tile."""
    cdef size_t kept = 0
    cdef Area area
    sort_by(areas.data(), areas.data() + areas.size(), &is_in_earlier_tile)
    for area in areas.data()[:areas.size()]:
        if kept and not is_in_earlier_tile(areas[0][kept - 1], area):
            areas[0][kept - 1] = hull(areas[0][kept - 1], area)
        else:
            areas[0][kept], kept = area, kept + 1
    areas.resize(kept)


cdef bint is_in_earlier_tile(const Area a, const Area b) noexcept nogil:
    if a.i >> TILE_BITS != b.i >> TILE_BITS:
        return a.i < b.i
    return a.j >> TILE_BITS < b.j >> TILE_BITS


cdef int64_t visit_all(World* world, int64_t* gains) noexcept nogil:
    """Without `gains`, fill the pool and return all the room that is gained. With it, empty the pool."""
    cdef Group active = active_bodies(world)
    cdef int64_t total = visit(world, &world.books.lost, world.books.left, gains)
    cdef Body* body
    cdef Area area
    for body in active.bodies[:active.count]:
        total += visit(world, &world.loads[body.index], payload(body), gains)
    for area in world.unmixed.data()[:world.unmixed.size()]:
        total += visit_ground(world, area, gains)
    return total


cdef inline int64_t visit_ground(World* world, Area area, int64_t* gains) noexcept nogil:
    """For an area within one tile."""
    cdef SpoilCells* cells = find_tile(&world.ground, area.i, area.j).spoil.write()
    cdef Column column
    cdef int64_t total = 0
    cdef int i, j
    for i in range(area.i, area.end_i):
        for j in range(area.j, area.end_j):
            column = column_at(&world.ground, i, j)
            total += visit(world, &cells.columns[column.index], unpressed_depth(column), gains)
    return total


cdef inline int64_t visit(World* world, Spoil* spoil, int64_t room, int64_t* gains) noexcept nogil:
    """For a holder that now has `room`. Return its gain."""
    cdef int64_t gain = room - spoil.room
    if gain < 0:
        give_to_pool(world, spoil, -gain)
    elif gain and gains != NULL:
        draw_on_pool(&world.pool, spoil, gain, gains)
    return max(gain, 0)


cdef void give_to_pool(World* world, Spoil* spoil, int64_t room) noexcept nogil:
    cdef int64_t excess = share_of(spoil.excess, room, spoil.room)
    world.pool.excess += excess
    world.pool.as_bank += room * <double>spoil.as_bank
    world.pool.at_densest += room * <double>spoil.at_densest
    spoil.room, spoil.excess = spoil.room - room, spoil.excess - excess
    if not spoil.room:
        spoil.as_bank = spoil.at_densest = 0


cdef inline void draw_on_pool(Pool* pool, Spoil* spoil, int64_t gain, int64_t* gains) noexcept nogil:
    """The last to draw takes all that is left."""
    cdef double share = gain / <double>gains[0]
    cdef int64_t excess = share_of(pool.excess, gain, gains[0])
    cdef Pool part = Pool(excess, pool.as_bank * share, pool.at_densest * share)
    spoil.as_bank = (spoil.room * <double>spoil.as_bank + part.as_bank) / (spoil.room + gain)
    spoil.at_densest = (spoil.room * <double>spoil.at_densest + part.at_densest) / (spoil.room + gain)
    spoil.room, spoil.excess = spoil.room + gain, spoil.excess + part.excess
    pool[0] = Pool(pool.excess - part.excess, pool.as_bank - part.as_bank, pool.at_densest - part.at_densest)
    gains[0] -= gain


cdef inline int64_t share_of(int64_t amount, int64_t part, int64_t whole) noexcept nogil:
    return amount if part == whole else llround(amount * (part / <double>whole))
