"""Find how high a face of several soils can stand. It is the bank of one column, above a level at its foot.

The terrain has no overhangs, so a soil that gives way brings down all that lies on it.
"""

from ..base.material cimport Material
from ..base.relief cimport SKY
from ..data.strata cimport Band, band_over, material_of_stratum, next_band


cdef int64_t highest_face(const World* world, int i, int j, int64_t foot) noexcept nogil:
    """Each soil with cohesion bears its own critical height of face, over the lowest of it that is bare."""
    cdef Band band = band_over(world, i, j, foot)
    cdef int64_t highest = SKY, height
    while band.low < highest:
        height = material_of_stratum(world, band.stratum).critical_height
        if height:
            highest = min(highest, band.low + height)
        band = next_band(world, i, j, band)
    return highest


cdef int64_t lowest_scar(
    const World* world, int i, int j, int64_t floor, int64_t foot, int64_t extra, int diagonal
) noexcept nogil:
    """The level to which the lowest soil without cohesion crumbles, if it stands too steep. Or else SKY.

    It may be steeper than its angle of repose by `extra`.
    """
    cdef Band band = band_over(world, i, j, foot)
    cdef const Material* material
    cdef int64_t drop
    while band.low < floor:
        material, drop = material_of_stratum(world, band.stratum), min(band.high, floor) - foot
        if not material.critical_height and drop > material.steepest[diagonal] + extra:
            return max(band.low, foot + material.settled[diagonal] + extra)
        band = next_band(world, i, j, band)
    return SKY
