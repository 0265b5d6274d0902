"""Press the ground down to the underside of a wheel or a track, and push aside what does not compact."""

from libc.math cimport INFINITY, copysign, fabs, sqrt
from libc.stdint cimport int32_t, int64_t

from ..base.area cimport Area, area_under, around, grown, hull, overlap
from ..base.containers cimport vector
from ..base.geometry cimport Box, Frame, length, plus, round_down, round_up, times, unturn, upward
from ..base.relief cimport QUANTA
from ..data.gear cimport Outline
from ..data.ground cimport ground_level, site_of
from ..data.patch cimport GROUND, WAS_UNDER_STEEL, Pocket, ground_under, top_at
from ..data.patch_layout cimport cover
from ..data.scratch cimport Dent
from ..data.world cimport give, spill
from ..soil.bank cimport cut_down
from ..soil.compaction cimport press_down
from .carriage cimport box_of
from .constants cimport BERM_OFFSET, LEADING, LEAST_RUT, TIPPED


cdef bint press_rut(World* world, Gear* gear, Vec way) noexcept nogil:
    """For gear over the site that has come this way. Return whether there is now a patch to settle."""
    cdef vector[Dent]* dents = &world.scratch.dents
    cdef Area area = Area(0, 0, 0, 0)
    cdef Dent dent
    dents.clear()
    if gear.carriage.z.z > TIPPED:
        find_dents(world, gear, unturn(&gear.carriage, way), dents)
    if dents.empty():
        return False
    for dent in dents.data()[:dents.size()]:
        area = hull(area, hull(around(dent.i, dent.j, 1), around(dent.berm_i, dent.berm_j, 1)))
    cover(world, grown(area, 2))
    for dent in dents.data()[:dents.size()]:
        press_dent(world, dent)
    return True


cdef inline void find_dents(World* world, Gear* gear, Vec way, vector[Dent]* dents) noexcept nogil:
    """The outline is drawn out backwards along the way, so that no column between two strides is missed."""
    cdef Box box = box_of(gear)
    cdef Area area = overlap(grown(area_under(&box), 1), site_of(&world.ground))
    cdef const Frame* carriage = &gear.carriage
    cdef Outline outline = gear.outline
    cdef Vec up = upward(carriage), point, berm, normal
    cdef double height, beside, leading = LEADING * length(way), drawn = way.x if fabs(way.x) < 2 else 0
    cdef int i, j
    outline.run += fabs(drawn)
    for i in range(area.i, area.end_i):
        for j in range(area.j, area.end_j):
            point = unturn(carriage, Vec(i + 0.5 - carriage.origin.x, j + 0.5 - carriage.origin.y, 0))
            if fabs(point.y) > outline.width / 2 + fabs(up.y) * (outline.run + outline.radius) / up.z:
                continue
            point.x += drawn / 2
            height = underside(&outline, point, up, &normal)
            beside = point.y + height * up.y
            if not fabs(beside) <= outline.width / 2 or normal.x * way.x > leading:
                continue
            height = (height + carriage.origin.z) * QUANTA
            if ground_level(&world.ground, i, j) > height + LEAST_RUT:
                berm = times(carriage.y, copysign(outline.width / 2 + BERM_OFFSET, beside) - beside)
                berm = plus(berm, Vec(i + 0.5, j + 0.5, 0))
                dents.push_back(Dent(i, j, round_up(height), round_down(berm.x), round_down(berm.y)))


cdef inline double underside(const Outline* outline, Vec point, Vec up, Vec* normal) noexcept nogil:
    """How far up from a point of the carriage the outline's underside is, or INFINITY if that misses it."""
    cdef double height = (-outline.radius - point.z) / up.z, x = point.x + height * up.x
    normal[0] = Vec(0, 0, -1)
    if fabs(x) <= outline.run / 2:
        return height
    point.x -= copysign(outline.run / 2, x)
    cdef double square = up.x * up.x + up.z * up.z, middle = -(point.x * up.x + point.z * up.z) / square
    cdef double spread = (outline.radius * outline.radius - point.x * point.x - point.z * point.z) / square
    if middle * middle + spread < 0:
        return INFINITY
    height = middle - sqrt(middle * middle + spread)
    normal[0] = times(plus(point, times(up, height)), 1 / outline.radius)
    return height


cdef inline void press_dent(World* world, Dent dent) noexcept nogil:
    """Beside a hole or the edge of the site, the soil lands on the nearest other ground."""
    cdef Pocket* ground = ground_under(top_at(&world.scratch.patch, dent.i, dent.j))
    cdef Pocket* berm = ground_under(top_at(&world.scratch.patch, dent.berm_i, dent.berm_j))
    cdef int32_t ceiling = ground.ceiling
    cdef int64_t aside
    ground.flags |= WAS_UNDER_STEEL
    if world.most_compaction:
        ground.ceiling = dent.level
        aside = press_down(world, ground, ground.surface - dent.level)
        ground.ceiling = ceiling
    else:
        aside = cut_down(world, ground, dent.level)
    if aside and berm.owner == GROUND:
        give(world, berm, aside)
    elif aside:
        spill(world, ground, aside)
