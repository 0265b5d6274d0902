"""Capture a world as plain values and arrays, for a file or a pickle, and load it from them.

A snapshot holds all that decides how the world goes on. Its keys, and the field names of its records, are
stored in users' files: to change or add one needs a migration.
"""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, int64_t

from .base.containers cimport guarded
from .base.geometry cimport Frame, Vec, cross, dot, length, minus, transform, upward
from .base.relief cimport ABYSS, HIGHEST_GROUND, QUANTA, SKY, is_on_site
from .bodies.overhangs cimport mark_overhangs
from .bodies.path cimport frame_of
from .data.contacts cimport Contact, Contacts, Strip
from .data.footprint cimport Footprint, Layer, area_of
from .data.ground cimport TILE, TILE_AREA, Cells, History, Tile, change_tile
from .data.world cimport FOOTPRINT_SLACK, Extent, extent_of, note_extent
from .forces.bearing cimport list_pressing
from .forces.contacts cimport make_contacts
from .forces.weight cimport weigh_load
from .snapshot_soils cimport capture_soils, load_soils
from .workspace cimport Workspace

import numpy as np

from .. import limits
from .._support.memory import require_spare_memory

PLANES = "surface", "floor", "most_bank", "rebound"
LAYER_FIELDS = "i", "j", "face", "bottom", "top", "floor", "surface"
FURTHEST_COLUMN = 2 * limits.MAX_CELLS_PER_SIDE  # bodies that touch are on the site's lattice even beyond it


cdef dict capture_site(World* world):
    cdef const Cells* cells
    cdef Tile* tile
    cdef size_t number, count = 0
    cdef int index
    places = np.empty((world.ground.tiles.size(), 2), np.int32)
    planes = np.empty((len(PLANES), world.ground.tiles.size(), TILE_AREA), np.int32)
    cdef int32_t[:, ::1] corners = places
    cdef int32_t[:, :, ::1] levels = planes
    for number in range(world.ground.tiles.size()):
        tile = &world.ground.tiles[number]
        cells = tile.cells.read()
        if cells == NULL:
            continue
        corners[count, 0], corners[count, 1] = tile.i // TILE, tile.j // TILE
        for index in range(TILE_AREA):
            levels[0, count, index], levels[1, count, index] = cells.surfaces[index], cells.floors[index]
            levels[2, count, index] = cells.histories[index].most_bank
            levels[3, count, index] = cells.histories[index].rebound
        count += 1
    squares = planes[:, :count].reshape(len(PLANES), count, TILE, TILE)  # which pack better than rows
    return {
        "tiles": places[:count], **dict(zip(PLANES, squares)), "summit": world.ground.summit,
        "poured": world.books.poured, "left": world.books.left, "swollen": world.books.swollen,
        "swell_remainder": world.books.swell_remainder, "pour_remainder": world.books.pour_remainder,
        "random_state": world.random_state, **capture_soils(world),
    }


cdef int load_site(World* world, dict state) except -1:
    require({state[plane].shape for plane in PLANES} == {(len(state["tiles"]), TILE, TILE)}, "ground")
    cdef const int32_t[:, :] surfaces, floors, most_banks, rebounds
    surfaces, floors, most_banks, rebounds = [state[plane].reshape(-1, TILE_AREA) for plane in PLANES]
    cdef Cells* cells
    cdef int number, index, i, j, most_bank
    for number, (tile_i, tile_j) in enumerate(state["tiles"].tolist()):
        i, j = tile_i * TILE, tile_j * TILE
        require(is_on_site(&world.ground.relief, i, j), "tiles")
        world.ground.revision = 1
        guarded(change_tile, &world.ground, i, j)
        cells = change_tile(&world.ground, i, j)  # which needs no memory, the second time
        for index in range(TILE_AREA):
            require(ABYSS <= surfaces[number, index] <= HIGHEST_GROUND, "ground")
            require(ABYSS <= floors[number, index] <= surfaces[number, index], "ground")
            world.ground.gain += surfaces[number, index] - <int64_t>cells.surfaces[index]
            world.books.loosened += cells.floors[index] - <int64_t>floors[number, index]
            cells.surfaces[index], cells.floors[index] = surfaces[number, index], floors[number, index]
            most_bank = min(cells.histories[index].most_bank, most_banks[number, index])
            cells.histories[index] = History(most_bank, rebounds[number, index])

    world.random_state, world.ground.summit = state["random_state"], min(state["summit"], HIGHEST_GROUND)
    world.books.poured, world.books.left = state["poured"], state["left"]
    load_soils(world, state)
    world.books.swollen = int(world.books.loosened * world.material.swell)
    if state["swollen"] is not None:  # with its own rounding
        world.books.swollen = state["swollen"]
    world.books.swell_remainder = fraction(state["swell_remainder"])
    world.books.pour_remainder = state["pour_remainder"]
    return 0


cdef dict capture_body(World* world, Body* body):
    return {
        "pose": body.pose, "grounded": body.grounded, "free_travel": body.free_travel,
        "is_striding": body.is_striding, "deepest": body.deepest,
        "sharing_id": body.sharing_id, "sharing_frame": body.sharing_frame,
        "footprint": capture_footprint(&body.footprint),
        "cached_load": capture_footprint(&body.cached_load) if body.is_load_cached else None,
        "is_dormant": body.is_dormant, "dormant_frame": body.dormant_frame, "overburden": body.overburden,
        "random_state": body.random_state, "swell_remainder": body.swell_remainder,
        "work": body.work, "is_lagging": body.is_lagging, "strained_frame": body.strained_frame,
        "last_frame": body.last_frame,
        "contacts": capture_contacts(&body.contacts), "spoil": world.loads[body.index],
    }


cdef int load_body(World* world, Body* body, dict state) except -1:
    body.pose, body.grounded, body.free_travel = state["pose"], state["grounded"], state["free_travel"]
    body.is_striding, body.deepest = state["is_striding"], state["deepest"]
    body.sharing_id, body.sharing_frame = state["sharing_id"], state["sharing_frame"]
    body.frame = frame_of(world, &body.pose)
    require(is_sound(&body.frame, 2 * limits.MAX_COORDINATE / world.cell_size), "poses")
    note_extent(world, body)
    body.is_load_cached = state["cached_load"] is not None
    load_footprint(body, &body.footprint, state["footprint"])
    if body.is_load_cached:
        load_footprint(body, &body.cached_load, state["cached_load"])
    body.is_dormant, body.dormant_frame = state["is_dormant"], state["dormant_frame"]
    require(not (body.is_dormant if body.grounded else body.is_load_cached), "bodies")
    require(not body.grounded or lies_near(world, body), "layers")
    body.overburden, body.work, body.random_state = state["overburden"], state["work"], state["random_state"]
    body.swell_remainder = fraction(state["swell_remainder"])
    body.is_lagging = state["is_lagging"]
    body.strained_frame = frame_or(state["strained_frame"], &body.frame)
    body.last_frame = frame_or(state["last_frame"], &body.frame)
    require(not body.is_lagging or is_sound(&body.strained_frame, INFINITY), "poses")
    world.loads[body.index] = state["spoil"]
    weigh_load(world, body)
    if state["contacts"] is not None:
        load_contacts(body, state["contacts"])
    return 0


cdef Frame frame_or(stored, const Frame* otherwise) except *:
    """For an earlier frame of a body. It is all zeros until the body has moved."""
    if stored is None:
        return otherwise[0]
    cdef Frame frame = stored
    cdef double size = length(frame.x) + length(frame.y) + length(frame.z) + length(frame.origin)
    require(size == 0 or is_sound(&frame, INFINITY), "poses")
    return frame


cdef dict capture_contacts(Contacts* contacts):
    if contacts.strips.empty():
        return None
    copies = {name: records.copy() for name, records in records_of(contacts).items()}
    return copies | {"heading": contacts.heading, "placed": contacts.placed}


cdef dict records_of(Contacts* contacts):
    """Views with named fields, which NumPy takes from the structs."""
    return {
        "strips": np.asarray(<Strip[:contacts.strips.size()]>contacts.strips.data()),
        "presses": np.asarray(<Contact[:contacts.presses.size()]>contacts.presses.data()),
    }


cdef int load_contacts(Body* body, dict state) except -1:
    require(body.grounded, "contacts")
    body.contacts.heading, body.contacts.placed = state["heading"], state["placed"]
    require(is_sound(&body.contacts.placed, SKY // QUANTA), "contacts")
    guarded(make_contacts, body)
    for name, records in records_of(&body.contacts).items():
        require(state[name].shape == records.shape, "contacts")
        copy_by_name(records, state[name])
    guarded(list_pressing, body)
    return 0


cdef int copy_by_name(records, stored) except -1:
    """So that a struct's fields may change their order and their width."""
    if records.dtype.names is None:
        records[:] = stored
    for name in records.dtype.names or ():
        copy_by_name(records[name], stored[name])
    return 0


cdef int check_owners(World* world) except -1:
    """Once all the bodies are there, since a contact may be with another's load."""
    cdef int64_t bodies = world.bodies.size()
    cdef Contacts* contacts
    cdef size_t number, index
    for number in range(world.bodies.size()):
        contacts = &world.bodies[number].contacts
        for index in range(contacts.strips.size()):
            require(contacts.strips[index].cut.owner < bodies, "contacts")
        for index in range(contacts.presses.size()):
            require(contacts.presses[index].owner < bodies, "contacts")
    return 0


cdef dict capture_footprint(Footprint* footprint):
    layers = np.empty((footprint.layers.size(), len(LAYER_FIELDS)), np.int32)
    cdef int32_t[:, ::1] rows = layers
    cdef int32_t* row
    cdef Layer* layer
    cdef size_t index
    for index in range(footprint.layers.size()):
        layer, row = &footprint.layers[index], &rows[index, 0]
        row[0], row[1], row[2], row[3] = layer.i, layer.j, layer.face, layer.bottom
        row[4], row[5], row[6] = layer.top, layer.floor, layer.surface
    rectangle = [footprint.i, footprint.j, footprint.ni, footprint.nj]
    return {"frame": footprint.frame, "up": footprint.up, "rectangle": rectangle, "layers": layers}


cdef int load_footprint(Body* body, Footprint* footprint, dict state) except -1:
    cdef const int32_t[:, ::1] rows = np.ascontiguousarray(state["layers"])
    cdef const int32_t* row
    cdef Layer* layer
    cdef Py_ssize_t index
    footprint.frame = state["frame"]
    footprint.up = upward(&footprint.frame) if state["up"] is None else state["up"]
    require(is_sound(&footprint.frame, SKY // QUANTA) and fabs(length(footprint.up) - 1) < 1e-3, "layers")
    footprint.i, footprint.j, footprint.ni, footprint.nj = i, j, ni, nj = state["rectangle"]
    require(rows.shape[1] == len(LAYER_FIELDS) and max(abs(i), abs(j)) <= FURTHEST_COLUMN, "layers")
    require(max(ni, nj) <= 2 * limits.MAX_SHAPE_CELLS, "layers")

    require_spare_memory()
    columns = np.ravel_multi_index((state["layers"][:, :2] - (i, j)).T, (ni, nj))
    require((np.diff(columns) >= 0).all(), "layers")
    cdef const Py_ssize_t[:] starts = np.searchsorted(columns, np.arange(ni * nj + 1))
    footprint.starts.reserve(starts.shape[0])
    for index in range(starts.shape[0]):
        footprint.starts.push_back(starts[index])

    footprint.layers.reserve(rows.shape[0])
    footprint.layers.resize(rows.shape[0])
    for index in range(rows.shape[0]):
        layer, row = &footprint.layers[index], &rows[index, 0]
        layer.i, layer.j, layer.face, layer.bottom = row[0], row[1], row[2], row[3]
        layer.top, layer.floor, layer.surface, layer.ceiling = row[4], row[5], row[6], SKY
        require(<size_t>layer.face < body.shape.faces.size() and ABYSS < layer.bottom <= layer.top, "layers")
        if index and (layer - 1).i == layer.i and (layer - 1).j == layer.j:
            require((layer - 1).top < layer.bottom, "layers")
            (layer - 1).ceiling = layer.bottom
    cdef Workspace workspace = Workspace()
    guarded(mark_overhangs, &workspace.scratch, footprint)
    return 0


cdef bint is_sound(const Frame* frame, double furthest) noexcept:
    """Is it about a rotation, though a footprint's may be skew, and within reach? Not if any part is NaN."""
    cdef double volume = dot(cross(frame.x, frame.y), frame.z)
    cdef double squares = dot(frame.x, frame.x) + dot(frame.y, frame.y) + dot(frame.z, frame.z)
    return 0.8 < volume and squares < 4 and length(frame.origin) < 2 * furthest


cdef bint lies_near(World* world, Body* body) noexcept:
    """Is its footprint where a patch would look for it?"""
    cdef Vec centre = body.shape.box.centre
    cdef Vec offset = minus(transform(&body.frame, centre), transform(&body.footprint.frame, centre))
    cdef Extent ours = world.extents[body.index], placed = extent_of(area_of(&body.footprint))
    return (
        fabs(placed.x - ours.x) + placed.half_x < ours.half_x + FOOTPRINT_SLACK
        and fabs(placed.y - ours.y) + placed.half_y < ours.half_y + FOOTPRINT_SLACK
        and length(offset) < FOOTPRINT_SLACK
    )


cdef inline int require(bint condition, str part) except -1:
    if not condition:
        raise ValueError(f"there is a fault in its {part}")
    return 0


cdef double fraction(double value) except -1:
    require(0 <= value < 1, "swell")
    return value
