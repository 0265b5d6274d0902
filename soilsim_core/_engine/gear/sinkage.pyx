"""Read the ground under each tread, and find how hard it pushes back and how well it can grip.

Soil yields along Bekker's curve, from the level that it had before any pressing. Once pressed, it springs
back only a little, so a second pass meets a floor that bears what the first put on it.
"""

from libc.math cimport INFINITY, copysign, fabs, pow

from ..base.area cimport area_under, grown
from ..base.geometry cimport Box, Vec, box_gap, dot, minus, plus, round_down, times, transform
from ..base.material cimport Material, Strength
from ..base.relief cimport ABYSS, QUANTA
from ..bodies.clearance cimport site_box
from ..data.gear cimport TREADS_A_ROW, WHEEL, Row, tread_point
from ..data.ground cimport (
    TILE, Cells, Column, Ground, bank_top, column_at, find_cells, has_changed_in, highest_in, index_in_tile,
    unpressed_depth,
)
from ..data.strata cimport material_at
from ..forces.constants cimport HARDENING
from .carriage cimport box_of
from .constants cimport (
    BERM_OFFSET, HIDING_DEPTH, LEAST_SHEAR, LINEAR_SINKAGE, LUGGED_GRIP, MOST_ADHESION, MOST_RECOVERY,
    SMOOTH_GRIP, SPOIL_SOFTENING,
)


cdef struct Levels:
    # Between the middles of four columns.
    double surface, unpressed
    double rise_i, rise_j


cdef void feel_ground(World* world, Gear* gear, bint has_moved) noexcept nogil:
    cdef Box box = box_of(gear), site = site_box(world, 0, 0)
    cdef double highest = -INFINITY
    cdef int first = gear.rows.size(), end = 0, row, column
    cdef Tread* tread
    cdef Vec point
    if box_gap(&box, &site) < 1:
        highest = highest_in(&world.ground, grown(area_under(&box), 1)) / <double>QUANTA + world.material.give
    for row in range(<int>gear.rows.size()):
        for column in range(TREADS_A_ROW):
            tread = &gear.treads[row * TREADS_A_ROW + column]
            point = transform(&gear.carriage, tread_point(&gear.outline, &gear.rows[row], column))
            if point.z < highest:
                feel(world, gear, &gear.rows[row], tread, point, has_moved)
            elif tread.depth:
                lift_off(tread)
            if tread.depth:
                first, end = min(first, row), row + 1
    gear.first, gear.end, gear.revision, gear.is_stale = min(first, end), end, world.ground.revision, False


cdef bint is_stale(World* world, Gear* gear) noexcept nogil:
    """Has the ground changed since the treads felt it?"""
    if gear.is_stale or gear.revision == world.ground.revision:
        return gear.is_stale
    cdef Box box = box_of(gear), site = site_box(world, 0, 0)
    if box_gap(&box, &site) >= 1:
        return False
    return has_changed_in(&world.ground, grown(area_under(&box), 1), gear.revision)


cdef Tread tread_now(World* world, Gear* gear, int row, int column) noexcept nogil:
    """As `feel_ground` would leave it, for gear that is stale."""
    cdef Tread tread = gear.treads[row * TREADS_A_ROW + column]
    cdef Vec point = transform(&gear.carriage, tread_point(&gear.outline, &gear.rows[row], column))
    cdef Box spot = Box(point, Vec(0, 0, 0)), site = site_box(world, 0, 0)
    if box_gap(&spot, &site) < 1:
        feel(world, gear, &gear.rows[row], &tread, point, False)
    else:
        lift_off(&tread)
    return tread


cdef inline void lift_off(Tread* tread) noexcept nogil:
    tread.depth = tread.clear = tread.eroded = tread.along = tread.across = tread.is_yielding = 0
    tread.push = tread.grip = tread.side = 0


cdef inline void feel(
    World* world, const Gear* gear, const Row* row, Tread* tread, Vec point, bint has_moved
) noexcept nogil:
    cdef Levels ground = levels_at(world, point)
    cdef double depth = ground.unpressed - point.z
    # Gear that is rolled cuts its rut to the level of its lower edge.
    cdef double reach = world.material.give + gear.outline.width * fabs(gear.carriage.y.z)
    if depth <= 0 or point.z - ground.surface > reach:
        lift_off(tread)
        return
    if not has_moved:  # soil that has come to lie in the gear is no reason for it to rise
        tread.eroded += max(depth - tread.depth, 0)
    tread.depth, tread.rise_i, tread.rise_j = depth, ground.rise_i, ground.rise_j

    cdef double gap = max(tread.clear, point.z - ground.surface)
    cdef double sinkage = depth + gap - tread.eroded
    tread.recovery = min(sinkage / HARDENING, MOST_RECOVERY * world.material.give)
    if gap >= tread.recovery:
        tread.push = tread.grip = tread.side = tread.along = tread.soft = tread.stiff = 0
        tread.shear_modulus = world.material.shear_modulus
        if fabs(tread.across) > LEAST_SHEAR:  # a flank that leads meets soil, though the sole leaves it
            tread.side = leading_thrust(world, gear, row, tread, point)
        return
    tread.is_yielding = tread.is_yielding and gap == 0
    cdef double grip = tread.grip
    bear(world, gear, row, tread, point, sinkage, 1 - gap / tread.recovery)
    # If load alone added to the shear on the slopes of its pit, a wheel would keep itself rocking there.
    if row.sin and tread.grip > grip > 0 and not tread.is_yielding:
        tread.along, tread.across = tread.along * grip / tread.grip, tread.across * grip / tread.grip


cdef inline Levels levels_at(World* world, Vec point) noexcept nogil:
    """Most sets of four columns lie in one worked tile, which need then be found only once."""
    cdef int i = round_down(point.x - 0.5), j = round_down(point.y - 0.5), corner, index
    cdef double x = point.x - 0.5 - i, y = point.y - 0.5 - j
    cdef const Cells* cells = find_cells(&world.ground, i, j)
    cdef double low[4]
    cdef double high[4]
    if cells == NULL or not ((i + 1) & (TILE - 1) and (j + 1) & (TILE - 1)):
        return levels_anywhere(&world.ground, i, j, x, y)
    for corner in range(4):
        index = index_in_tile(i, j) + (corner >> 1) * TILE + (corner & 1)
        low[corner] = cells.surfaces[index] / <double>QUANTA
        high[corner] = max(cells.surfaces[index], cells.histories[index].rebound) / <double>QUANTA
    if min(low[0], low[1], low[2], low[3]) == ABYSS / <double>QUANTA:
        return levels_anywhere(&world.ground, i, j, x, y)
    return levels_between(low, high, x, y)


cdef Levels levels_anywhere(Ground* ground, int i, int j, double x, double y) noexcept nogil:
    """Over a hole there is no ground, and beside one the ground is level."""
    cdef Column nearest = column_at(ground, i + (x >= 0.5), j + (y >= 0.5)), column
    cdef double low[4]
    cdef double high[4]
    cdef int corner
    for corner in range(4):
        column = column_at(ground, i + (corner >> 1), j + (corner & 1))
        if column.surface == ABYSS or nearest.surface == ABYSS:
            column = nearest
        low[corner] = column.surface / <double>QUANTA
        high[corner] = max(column.surface, column.history.rebound) / <double>QUANTA
    return levels_between(low, high, x, y)


cdef inline Levels levels_between(const double* low, const double* high, double x, double y) noexcept nogil:
    return Levels(
        blended(low, x, y),
        blended(high, x, y),
        (high[2] - high[0]) * (1 - y) + (high[3] - high[1]) * y,
        (high[1] - high[0]) * (1 - x) + (high[3] - high[2]) * x,
    )


cdef inline double blended(const double* corners, double x, double y) noexcept nogil:
    cdef double near = corners[0] + (corners[1] - corners[0]) * y
    return near + (corners[2] + (corners[3] - corners[2]) * y - near) * x


cdef inline void bear(
    World* world, const Gear* gear, const Row* row, Tread* tread, Vec point, double sinkage, double loaded
) noexcept nogil:
    """`loaded` is the share that it bears of the most that the soil has borne."""
    cdef Column column = column_at(&world.ground, round_down(point.x), round_down(point.y))
    cdef double width = gear.outline.width, area = row.length * width / TREADS_A_ROW
    cdef const Material* bank = bank_under(world, point, column)
    cdef const Material* top = &world.material
    cdef double in_spoil = min(unpressed_depth(column) / (HIDING_DEPTH * width * QUANTA), 1)
    cdef double pressure = bekker(bank, sinkage, width), exponent = exponent_at(bank, sinkage), softer
    if in_spoil:  # the two give way in series, so rock does not stiffen the spoil on it
        softer = bekker(top, sinkage, width) / (1 + SPOIL_SOFTENING * top.swell)
        pressure = 1 / (in_spoil / softer + (1 - in_spoil) / pressure)
    tread.push = area * pressure * loaded
    tread.soft, tread.stiff = area * pressure * exponent / sinkage, area * pressure / tread.recovery

    in_spoil = min(in_spoil * HIDING_DEPTH * width / bank.shear_modulus, 1)  # shear needs only a thin layer
    cdef double share = (LUGGED_GRIP if gear.outline.kind == WHEEL else 1) - SMOOTH_GRIP
    share = SMOOTH_GRIP + share * min(gear.outline.lug_height / bank.shear_modulus, 1)
    cdef double cohesion = min((1 - in_spoil) * bank.bank.cohesion, MOST_ADHESION * pressure * loaded)
    tread.friction = share * (in_spoil * slope_of(&top.loose) + (1 - in_spoil) * slope_of(&bank.bank))
    tread.grip = share * area * cohesion + tread.friction * tread.push
    tread.shear_modulus = bank.shear_modulus
    tread.side = flank_thrust(world, gear, row, tread, bank, in_spoil)


cdef inline const Material* bank_under(World* world, Vec point, Column column) noexcept nogil:
    return material_at(world, round_down(point.x), round_down(point.y), bank_top(column))


cdef inline double leading_thrust(
    World* world, const Gear* gear, const Row* row, const Tread* tread, Vec point
) noexcept nogil:
    """From the wall ahead of the flank, since what lies under a rolled tread has only fallen into the rut."""
    cdef Vec axle = gear.carriage.y
    cdef double out = copysign(gear.outline.width / 2 + BERM_OFFSET, tread.across)
    cdef Vec beside = plus(point, times(axle, out - dot(minus(point, gear.carriage.origin), axle)))
    cdef Column wall = column_at(&world.ground, round_down(beside.x), round_down(beside.y))
    if wall.surface <= point.z * QUANTA:
        return 0
    cdef double in_bank = min(max((bank_top(wall) / <double>QUANTA - point.z) / tread.depth, 0), 1)
    return flank_thrust(world, gear, row, tread, bank_under(world, beside, wall), 1 - in_bank)


cdef inline double flank_thrust(
    World* world, const Gear* gear, const Row* row, const Tread* tread, const Material* bank, double in_spoil
) noexcept nogil:
    """The tread's share of the most that the side of the rut bears."""
    cdef double depth = min(tread.depth, 2 * gear.outline.radius)
    cdef double thrust = in_spoil * passive_thrust(&world.material.loose, depth) if in_spoil else 0
    thrust += (1 - in_spoil) * passive_thrust(&bank.bank, depth)
    return thrust * row.length * row.cos / TREADS_A_ROW


cdef inline double bekker(const Material* soil, double sinkage, double width) noexcept nogil:
    cdef double least = LINEAR_SINKAGE * soil.give if soil.exponent < 1 else 0
    cdef double modulus = max(soil.k_cohesion / width + soil.k_friction, soil.k_friction / 10)
    if sinkage < least:
        return modulus * pow(least, soil.exponent) * sinkage / least
    return modulus * (sinkage if soil.exponent == 1 else pow(sinkage, soil.exponent))


cdef inline double exponent_at(const Material* soil, double sinkage) noexcept nogil:
    return 1 if soil.exponent < 1 and sinkage < LINEAR_SINKAGE * soil.give else soil.exponent


cdef inline double slope_of(const Strength* soil) noexcept nogil:
    return soil.friction.sin / soil.friction.cos


cdef inline double passive_thrust(const Strength* soil, double depth) noexcept nogil:
    """Rankine's, on a wall a cell long."""
    cdef double root = (1 + soil.friction.sin) / soil.friction.cos
    return depth * root * (soil.weight * depth * root / 2 + 2 * soil.cohesion)
