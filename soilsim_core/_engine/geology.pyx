"""Give a new world its constant ground: the survey, the top soil and the strata."""

from libc.stdint cimport int32_t

from .base.constants cimport PRESSING_REACH
from .base.material cimport Material, material_of
from .base.relief cimport QUANTA, SKY, Relief
from .base.slopes cimport slopes_at
from .data.strata cimport material_of_stratum

cdef double FURTHEST = 4.0 * SKY  # quanta: a stratum that is further up or down is beyond all levels


cdef class Geology:
    """Keeps a world's strata alive. Its copies share them."""


cdef Geology lay_soils(World* world, relief, soil, list strata, double gravity):
    """Each stratum is a soil, and a depth in metres or a `Relief`. The caller keeps the reliefs alive."""
    cdef Geology geology = Geology()
    cdef const Material* material
    cdef int index
    world.slopes = slopes_at(soil.repose_angle)
    world.material = material_of(soil, soil, gravity, world.cell_size)
    world.pressing_reach = max(round(PRESSING_REACH / world.cell_size * QUANTA), 1)
    world.ground.relief = relief_of(relief)
    world.ground.summit, world.ground.gentle = relief.highest, world.slopes.gentle
    world.ground.is_all_bank = bool(strata or soil.swell or soil.cohesion or soil.compaction)

    geology.strata.reserve(len(strata))
    for own_soil, top in strata:
        geology.strata.push_back(stratum_from(top, relief, world.cell_size))
        geology.strata.back().material = material_of(own_soil, soil, gravity, world.cell_size)
    for index in range(len(strata) - 1, 0, -1):
        geology.strata[index - 1].reach = max(geology.strata[index - 1].reach, geology.strata[index].reach)
    world.strata, world.strata_count = geology.strata.data(), len(strata)
    world.dug.reserve(len(strata))
    world.dug.resize(len(strata))

    for index in range(world.strata_count + 1):
        material = material_of_stratum(world, index)
        world.has_cohesive_soil |= material.critical_height > 0
        world.has_cohesionless_soil |= material.critical_height == 0
        world.most_compaction = max(world.most_compaction, material.compaction)
    return geology


cdef Stratum stratum_from(top, survey, double cell_size) except *:
    """All but its material."""
    cdef Stratum stratum
    cdef bint is_depth = isinstance(top, float)
    cdef double rise = (-top if is_depth else top.datum - survey.datum) / cell_size * QUANTA
    stratum.relief = relief_of(survey if is_depth else top)
    stratum.rise = round(min(max(rise, -FURTHEST), FURTHEST))
    stratum.reach = stratum.rise if is_depth else stratum.rise + top.highest - survey.lowest
    return stratum


cdef Relief relief_of(relief) except *:
    cdef const int32_t[:, :] levels = relief.levels
    return Relief(
        levels.shape[0], levels.shape[1], &levels[0, 0], levels.strides[0] // 4, levels.strides[1] // 4
    )
