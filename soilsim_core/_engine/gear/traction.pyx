"""Move the soil past the treads as the gear travels and its belt runs, and shear it by the difference.

Shear rides with the belt, and builds up as Janosi and Hanamoto have it. The floor that has been pressed stays
with the ground, and so passes from each tread to the one behind.
"""

from libc.math cimport fabs, sqrt

from ..base.geometry cimport Vec, transform, unturn
from ..data.gear cimport TREADS_A_ROW, WHEEL, Row, Tread, tread_point
from ..forces.spring cimport faded
from ..forces.straining cimport difference
from .constants cimport MOST_EROSION, TRACK_EROSION, WHEEL_EROSION


cdef struct Memory:
    # Of a tread before the move in hand.
    double clear, eroded, along, across, length
    bint is_sunk, grips


cdef struct Slip:
    # Of the steel against the ground, at one tread.
    double into, ahead, along, across  # `ahead` is the carriage's part of `along`


cdef void slip_treads(Gear* gear, const Frame* carriage, double belt) noexcept nogil:
    """On the way to a carriage that is within a stride."""
    cdef Frame motion = difference(carriage, &gear.carriage)
    cdef Memory behind, own, ahead
    cdef Tread* tread
    cdef Slip slip
    cdef double strain
    cdef int row, column
    for column in range(TREADS_A_ROW):
        behind, own = memory_of(gear, gear.first - 1, column), memory_of(gear, gear.first, column)
        for row in range(gear.first, gear.end):
            ahead, tread = memory_of(gear, row + 1, column), &gear.treads[row * TREADS_A_ROW + column]
            if own.is_sunk:
                slip = slip_at(gear, &gear.rows[row], column, &motion, belt)
                pass_floor(gear, &gear.rows[row], tread, &ahead if slip.ahead > 0 else &behind, slip)
                if own.grips:
                    pass_shear(tread, own.length, &ahead if belt > 0 else &behind, fabs(belt))
                    shear(gear, &gear.rows[row], tread, slip)
                elif slip.across and tread.shear_modulus:
                    strain = slip.across / tread.shear_modulus
                    tread.across = faded(tread.across, strain, fabs(strain))
            behind, own = own, ahead
    gear.carriage = carriage[0]


cdef double work_over(Gear* gear, const Frame* motion, double belt) noexcept nogil:
    """Against the forces as they are, in newtons times cells."""
    cdef double work = 0
    cdef Tread* tread
    cdef Slip slip
    cdef int index
    for index in range(gear.first * TREADS_A_ROW, gear.end * TREADS_A_ROW):
        tread = &gear.treads[index]
        if tread.push or tread.side:
            slip = slip_at(gear, &gear.rows[index // TREADS_A_ROW], index % TREADS_A_ROW, motion, belt)
            work += tread.push * slip.into + tread.grip * tread.along * slip.along
            work += (tread.grip + tread.side) * tread.across * slip.across
    return work


cdef inline Memory memory_of(Gear* gear, int row, int column) noexcept nogil:
    if not gear.first <= row < gear.end:
        return Memory(0, 0, 0, 0, 0, False, False)
    cdef Tread* tread = &gear.treads[row * TREADS_A_ROW + column]
    return Memory(
        tread.clear, tread.eroded, tread.along, tread.across, gear.rows[row].length, tread.depth > 0,
        tread.push > 0,
    )


cdef inline Slip slip_at(
    Gear* gear, const Row* row, int column, const Frame* motion, double belt
) noexcept nogil:
    cdef Vec move = unturn(&gear.carriage, transform(motion, tread_point(&gear.outline, row, column)))
    cdef double ahead = move.x * row.cos + move.z * row.sin
    return Slip(move.x * row.sin - move.z * row.cos, ahead, ahead - belt, move.y)


cdef inline double passing(double distance, double own_length, double other_length) noexcept nogil:
    """The share of a tread's soil that comes from the next. With no other, it is from the tread's own end."""
    return min(2 * distance / (own_length + other_length), 1)


cdef inline void pass_floor(
    const Gear* gear, const Row* row, Tread* tread, const Memory* source, Slip slip
) noexcept nogil:
    cdef double share = passing(fabs(slip.ahead), row.length, source.length * source.is_sunk)
    cdef double kept = max(1 - fabs(slip.across) / gear.outline.width, 0), clear = source.clear
    if row.sin * slip.ahead < 0:  # Bekker's wheel bears nothing behind its lowest point
        clear += tread.recovery
    clear = (tread.clear + share * (clear - tread.clear)) * kept - slip.into
    tread.clear, tread.is_yielding = max(clear, 0), clear < 0
    tread.eroded = (tread.eroded + share * (source.eroded - tread.eroded)) * kept


cdef inline void pass_shear(Tread* tread, double length, const Memory* source, double belt) noexcept nogil:
    cdef double share = passing(belt, length, source.length * source.grips)
    tread.along += share * (source.along - tread.along)
    tread.across += share * (source.across - tread.across)


cdef inline void shear(const Gear* gear, const Row* row, Tread* tread, Slip slip) noexcept nogil:
    """It builds up ever more slowly, and eases off as fast as it began. Soil that fails is dug away."""
    cdef double erosion = WHEEL_EROSION if gear.outline.kind == WHEEL else TRACK_EROSION
    if gear.outline.kind != WHEEL:  # its shoes are laid down without slipping
        slip.along += slip.into * row.sin / (1 + row.cos)
    cdef double along = slip.along / tread.shear_modulus, across = slip.across / tread.shear_modulus
    cdef double fading = sqrt(along * along + across * across)
    if tread.along * along + tread.across * across < 0:
        fading = max(fading - sqrt(tread.along * tread.along + tread.across * tread.across), 0)
    tread.along, tread.across = faded(tread.along, along, fading), faded(tread.across, across, fading)
    cdef double square = tread.along * tread.along + tread.across * tread.across
    if square > 1:
        tread.along, tread.across, square = tread.along / sqrt(square), tread.across / sqrt(square), 1
    if tread.grip:
        erosion *= sqrt(square) * tread.friction * tread.push / tread.grip
        erosion *= max(1 - tread.eroded / (MOST_EROSION * gear.outline.radius), 0)
        tread.eroded += erosion * fading * tread.shear_modulus
