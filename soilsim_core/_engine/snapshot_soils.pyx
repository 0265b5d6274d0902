"""Capture and load the part of a snapshot that strata and compaction add to the ground. See snapshot.pyx."""

from libc.string cimport memcpy

from .audit_soils cimport Tally, tally_ground
from .base.containers cimport guarded
from .data.ground cimport TILE, TILE_AREA, Pressed, Spoil, Tile, find_tile

import numpy as np

from .._support.memory import require_spare_memory

cdef enum Kind:
    PRESSED
    SPOIL

# NumPy takes the fields and their names from the structs.
cdef Pressed a_pressed
cdef Spoil a_spoil
cdef list RECORDS = [np.asarray(<Pressed[:1]>&a_pressed).dtype, np.asarray(<Spoil[:1]>&a_spoil).dtype]


cdef dict capture_soils(World* world):
    return {
        "pressed": capture_planes(world, PRESSED), "spoil": capture_planes(world, SPOIL),
        "excess": world.books.excess, "lost": world.books.lost,
    }


cdef int load_soils(World* world, dict state) except -1:
    """After the tiles. The books that follow from the columns are worked out anew."""
    cdef Tally tally
    load_planes(world, PRESSED, state["pressed"])
    load_planes(world, SPOIL, state["spoil"])
    world.books.excess, world.books.lost = state["excess"], state["lost"]
    tally_ground(world, &tally)
    world.books.compacted, world.ground.scraped = tally.compacted, tally.scraped
    world.books.loosened -= tally.sunk
    world.dug.swap(tally.dug)
    return 0


cdef dict capture_planes(World* world, Kind kind):
    """The tiles that have columns of this kind, and an array for each field. None if there are no such."""
    cdef unsigned char[:, ::1] rows
    cdef Tile* tile
    cdef size_t number
    numbers = []
    for number in range(world.ground.tiles.size()):
        if columns_in(&world.ground.tiles[number], kind) != NULL:
            numbers.append(number)
    if not numbers:
        return None
    require_spare_memory()
    records, places = np.empty((len(numbers), TILE_AREA), RECORDS[kind]), []
    rows = records.view(np.uint8)
    for number in numbers:
        tile = &world.ground.tiles[number]
        memcpy(&rows[len(places), 0], columns_in(tile, kind), rows.shape[1])
        places.append((tile.i // TILE, tile.j // TILE))
    planes = {name: records[name].reshape(-1, TILE, TILE).copy() for name in records.dtype.names}
    return planes | {"tiles": np.array(places, np.int32)}


cdef int load_planes(World* world, Kind kind, dict state) except -1:
    cdef const unsigned char[:, ::1] rows
    cdef Tile* tile
    cdef Py_ssize_t number
    cdef int i, j
    if state is None:
        return 0
    require_spare_memory()
    records = np.empty((len(state["tiles"]), TILE_AREA), RECORDS[kind])
    for name in records.dtype.names:
        np.copyto(records[name], state[name].reshape(records.shape), "equiv")
    rows = records.view(np.uint8)
    for number, (tile_i, tile_j) in enumerate(state["tiles"].tolist()):
        i, j = tile_i * TILE, tile_j * TILE
        tile = find_tile(&world.ground, i, j)
        if tile == NULL:
            raise ValueError("there is a fault in its tiles")
        guarded(copy_into, tile, kind, &rows[number, 0], rows.shape[1])
    return 0


cdef inline const void* columns_in(Tile* tile, Kind kind) noexcept:
    return <const void*>tile.pressed.read() if kind == PRESSED else <const void*>tile.spoil.read()


cdef void copy_into(Tile* tile, Kind kind, const void* columns, size_t size) noexcept nogil:
    if kind == PRESSED:
        memcpy(tile.pressed.write(), columns, size)
    else:
        memcpy(tile.spoil.write(), columns, size)
