"""Add up the treads of a wheel or a track: the wrench on it, the pull on its belt, and its stiffness.

Ground that has changed since the gear last moved is felt on copies of the treads, so reading changes nothing.
"""

from libc.math cimport sqrt

from ..base.geometry cimport Vec, cross, dot, minus, plus, times
from ..data.gear cimport WHEEL, Tread
from .touches cimport Touch, Walk, next_touch, start_walk


cdef inline Vec shear_on_soil(const Touch* touch, Vec across, double grip, double side) noexcept nogil:
    cdef Vec along = times(touch.along, grip * touch.tread.along)
    return plus(along, times(across, (grip + side) * touch.tread.across))


cdef Reading read_gear(World* world, Body* body) noexcept nogil:
    cdef Walk walk = start_walk(world, &body.gear)
    cdef Vec force = Vec(0, 0, 0), torque = force, push, pull
    cdef Touch touch
    while next_touch(world, body, &walk, &touch):
        push = times(touch.into, touch.tread.push)
        pull = shear_on_soil(&touch, body.frame.y, touch.tread.grip, touch.tread.side)
        force = minus(force, plus(push, pull))
        torque = minus(torque, plus(cross(touch.arm, push), cross(touch.grip_arm, pull)))
    return Reading(force, times(torque, world.cell_size), body.work)


cdef double read_pull(World* world, Body* body) noexcept nogil:
    """Against the belt as it drives forwards."""
    cdef Walk walk = start_walk(world, &body.gear)
    cdef double pull = 0
    cdef Touch touch
    while next_touch(world, body, &walk, &touch):
        pull -= touch.tread.grip * touch.tread.along
    return pull


cdef void find_gear_stiffness(World* world, Body* body, double* matrix, bint is_standing) noexcept nogil:
    """Add to a matrix of 6 rows, in SI units. If it `is_standing`, no tread counts as yielding."""
    cdef Walk walk = start_walk(world, &body.gear)
    cdef Vec axle = body.frame.y, sinking, spin, lever
    cdef Tread* tread
    cdef double rate, spare
    cdef Touch touch
    while next_touch(world, body, &walk, &touch):
        tread = &touch.tread
        if tread.is_yielding and not is_standing:
            rate, sinking = tread.soft, Vec(tread.rise_i, tread.rise_j, -1)
        else:
            rate, sinking = tread.stiff, touch.into
        lever = cross(touch.arm, sinking)
        spin = times(axle, dot(lever, axle) * (body.gear.outline.kind == WHEEL))  # which moves no tread
        add_spring(
            world, matrix, rate, plus(touch.into, shear_on_soil(&touch, axle, tread.friction, 0)), touch.arm,
            sinking, minus(lever, spin),
        )
        spare = 1 if is_standing else 1 - sqrt(tread.along * tread.along + tread.across * tread.across) / 2
        rate = spare * tread.grip / tread.shear_modulus
        add_spring(
            world, matrix, rate, touch.along, touch.grip_arm, touch.along, cross(touch.grip_arm, touch.along)
        )
        rate += spare * tread.side / tread.shear_modulus
        add_spring(world, matrix, rate, axle, touch.grip_arm, axle, cross(touch.grip_arm, axle))


cdef inline void add_spring(
    World* world, double* matrix, double rate, Vec push, Vec arm, Vec per_move, Vec per_turn
) noexcept nogil:
    """It pushes the soil at an arm, by `rate` for each cell that a move and a turn stretch it."""
    cdef Vec moment = times(cross(arm, push), world.cell_size), move = times(per_move, 1 / world.cell_size)
    cdef double[6] effect = [push.x, push.y, push.z, moment.x, moment.y, moment.z]
    cdef double[6] cause = [move.x, move.y, move.z, per_turn.x, per_turn.y, per_turn.z]
    cdef int row, column
    for row in range(6):
        for column in range(6):
            matrix[6 * row + column] += rate * effect[row] * cause[column]
