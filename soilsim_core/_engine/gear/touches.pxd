# Walk over the treads that bear, and place each one on the site.

from ..base.geometry cimport Vec, minus, plus, rotate, times, transform
from ..data.body cimport Body
from ..data.gear cimport TREADS_A_ROW, WHEEL, Gear, Row, Tread, tread_point
from ..data.world cimport World
from .sinkage cimport is_stale, tread_now


cdef struct Touch:
    # A tread, along the site's axes.
    Tread tread
    Vec arm, grip_arm  # from the body's origin to the steel, and to the tips of a wheel's lugs
    Vec into, along


cdef struct Walk:
    # Over the treads that bear.
    int index, end
    bint is_stale


cdef inline Walk start_walk(World* world, Gear* gear) noexcept nogil:
    if is_stale(world, gear):
        return Walk(0, gear.treads.size(), True)
    return Walk(gear.first * TREADS_A_ROW, gear.end * TREADS_A_ROW, False)


cdef inline bint next_touch(World* world, Body* body, Walk* walk, Touch* touch) noexcept nogil:
    cdef Gear* gear = &body.gear
    cdef int row = 0, column = 0
    touch.tread.push = touch.tread.side = 0
    while not (touch.tread.push or touch.tread.side):
        if walk.index == walk.end:
            return False
        row, column = walk.index // TREADS_A_ROW, walk.index % TREADS_A_ROW
        touch.tread = tread_now(world, gear, row, column) if walk.is_stale else gear.treads[walk.index]
        walk.index += 1
    cdef const Row* place = &gear.rows[row]
    touch.arm = minus(transform(&gear.carriage, tread_point(&gear.outline, place, column)), body.frame.origin)
    touch.into = rotate(&gear.carriage, Vec(place.sin, 0, -place.cos))
    touch.along = rotate(&gear.carriage, Vec(place.cos, 0, place.sin))
    cdef double lug = gear.outline.lug_height if gear.outline.kind == WHEEL else 0
    touch.grip_arm = plus(touch.arm, times(touch.into, lug))
    return True
