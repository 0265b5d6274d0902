"""Capture a wheel or a track as plain values and arrays, and load it from them. See snapshot.pyx."""

from libc.math cimport fabs

from .base.containers cimport guarded
from .base.geometry cimport Pose, length
from .bodies.path cimport frame_of
from .data.gear cimport TRACK, WHEEL, Tread
from .data.world cimport note_extent
from .gear.carriage cimport carriage_of, lay_out_treads

import numpy as np

from .. import limits

TREAD_FIELDS = "depth", "clear", "eroded", "along", "across", "is_yielding"


cdef Outline outline_of(World* world, shape) except *:
    """Of a `Wheel` or a `Track`."""
    radius, run, width, lug_height = (size / world.cell_size for size in shape._outline)
    return Outline(TRACK if run else WHEEL, radius, run, width, lug_height)


cdef treads_of(Body* body):
    return np.asarray(<Tread[:body.gear.treads.size()]>body.gear.treads.data())


cdef dict capture_gear(Body* body):
    treads = treads_of(body)
    return {
        "pose": body.pose, "work": body.work, "belt": body.gear.belt, "rutted": body.gear.rutted,
        "treads": np.array([treads[name] for name in TREAD_FIELDS], np.float64),
    }


cdef int load_gear(World* world, Body* body, shape, dict state) except -1:
    cdef Pose pose = state["pose"]
    guarded(lay_out_treads, &body.gear, outline_of(world, shape))
    body.pose, body.frame, body.work = pose, frame_of(world, &pose), state["work"]
    note_extent(world, body)
    body.gear.carriage = carriage_of(&body.gear.outline, &body.frame)
    body.gear.rutted, body.gear.belt, body.gear.is_stale = state["rutted"], state["belt"], True
    treads, stored = treads_of(body), state["treads"]
    is_sound = (
        fabs(length(body.frame.x) + length(body.frame.y) + length(body.frame.z) - 3) < 1e-6
        and length(pose.position) < 2 * limits.MAX_COORDINATE
        and length(body.gear.rutted.origin) < 4 * limits.MAX_COORDINATE / world.cell_size
        and fabs(body.gear.belt) * world.cell_size < 2 * limits.MAX_BELT
        and stored.shape == (len(TREAD_FIELDS), len(treads))
        and (np.abs(stored) < 2**32).all()
    )
    if not is_sound:
        raise ValueError("there is a fault in its wheels or tracks")
    for name, values in zip(TREAD_FIELDS, stored):
        treads[name] = values
    return 0
