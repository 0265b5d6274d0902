"""Capture and restore a world as plain values and arrays.

A snapshot holds all that decides how the world goes on. That includes which tiles are made, since a slide
pauses at one that is not. Its keys are stored in users' files, so they stay when a field is renamed.
"""

from libc.stdint cimport int32_t, int64_t

from .base.containers cimport guarded
from .base.relief cimport ABYSS, HIGHEST_GROUND
from .bodies.path cimport frame_of
from .data.body cimport Footprint, link_all
from .data.contacts cimport Contact, Contacts, Strip
from .data.ground cimport mark_changed
from .data.lattice cimport GROUND, TILE, TILE_AREA, TILE_BITS, History, Lattice, Pocket, Tile, tile_at
from .forces.bearing cimport list_pressing
from .forces.wrench cimport make_contacts, weigh_load

import numpy as np

from .. import limits
from .._support.memory import require_spare_memory

# In tiles. Bodies that touch each other are on the site's lattice even some way beyond it.
FURTHEST_TILE = 2 * limits.MAX_CELLS_PER_SIDE // TILE


cdef dict capture_site(World* world):
    ground = np.empty((world.site.tiles.size(), 4, TILE_AREA), np.int32)
    cdef int32_t[:, :, ::1] levels = ground
    cdef size_t tile
    cdef int index
    for tile in range(world.site.tiles.size()):
        for index in range(TILE_AREA):
            levels[tile, 0, index] = world.site.tiles[tile].ground[index].floor
            levels[tile, 1, index] = world.site.tiles[tile].ground[index].surface
            levels[tile, 2, index] = world.site.tiles[tile].histories[index].most_bank
            levels[tile, 3, index] = world.site.tiles[tile].histories[index].rebound
    # The file format fixes the keys. Here and for a body, "chance" is a random state, "unswollen" the swell's
    # remainder, and "stowed" a cached load.
    return {
        "chance": world.random_state, "poured": world.poured, "left": world.left, "summit": world.summit,
        "swollen": world.swollen, "unswollen": world.swell_remainder,
        "tiles": list_tiles(&world.site), "air_tiles": list_tiles(&world.air), "ground": ground,
    }


cdef int restore_site(World* world, dict state) except -1:
    cdef const int32_t[:, :, :] levels = state["ground"]
    cdef Tile* tile
    cdef Pocket* ground
    cdef History* history
    cdef Py_ssize_t number, index
    world.random_state, world.summit = state["chance"], min(state["summit"], HIGHEST_GROUND)
    world.poured, world.left = state["poured"], state["left"]
    make_tiles(&world.site, state["tiles"])
    make_tiles(&world.air, state["air_tiles"])
    require(state["ground"].shape == (world.site.tiles.size(), 4, TILE_AREA), "ground")

    world.site.revision += 1
    world.contacts_revision = world.site.revision
    for number in range(levels.shape[0]):
        tile = &world.site.tiles[number]
        for index in range(TILE_AREA):
            ground, history = &tile.ground[index], &tile.histories[index]
            world.loosened += ground.floor - <int64_t>levels[number, 0, index]
            ground.floor, ground.surface = levels[number, 0, index], levels[number, 1, index]
            history.most_bank = min(history.most_bank, levels[number, 2, index])
            history.rebound = levels[number, 3, index]
            if ground.owner == GROUND:
                mark_changed(&world.site, tile)
    world.swollen = int(world.loosened * world.material.swell)
    if state["swollen"] is not None:  # with its own rounding
        world.swollen = state["swollen"]
    world.swell_remainder = fraction(state["unswollen"])
    return 0


cdef object list_tiles(Lattice* lattice):
    cdef size_t index
    tiles = np.empty((lattice.tiles.size(), 2), np.int32)
    for index in range(lattice.tiles.size()):
        tiles[index] = lattice.tiles[index].ground[0].i, lattice.tiles[index].ground[0].j
    return tiles >> TILE_BITS


cdef int make_tiles(Lattice* lattice, tiles) except -1:
    for i, j in tiles.tolist():
        require(max(abs(i), abs(j)) <= FURTHEST_TILE, "tiles")
        guarded(tile_at, lattice, <int>i * TILE, <int>j * TILE)
    return 0


cdef dict capture_body(Body* body):
    return {
        "pose": body.pose, "grounded": body.grounded, "leeway": body.free_travel,
        "is_striding": body.is_striding, "deepest": body.deepest,
        "pact": body.sharing_id, "pact_frame": body.sharing_frame,
        "footprint": capture_footprint(&body.footprint),
        "stowed": capture_footprint(&body.cached_load) if body.is_load_cached else None,
        "is_dormant": body.is_dormant, "overburden": body.overburden, "chance": body.random_state,
        "unswollen": body.swell_remainder, "dormant_frame": body.dormant_frame,
        "work": body.work, "touch": capture_contacts(&body.contacts),
    }


cdef int restore_body(World* world, Body* body, dict state) except -1:
    body.pose, body.grounded, body.free_travel = state["pose"], state["grounded"], state["leeway"]
    body.is_striding, body.deepest = state["is_striding"], state["deepest"]
    body.sharing_id, body.sharing_frame = state["pact"], state["pact_frame"]
    body.frame = frame_of(world, &body.pose)
    body.is_load_cached = state["stowed"] is not None
    restore_footprint(body, &body.footprint, state["footprint"])
    if body.is_load_cached:
        restore_footprint(body, &body.cached_load, state["stowed"])
    if body.grounded:
        guarded(link_all, &world.site, &body.footprint)
    body.is_dormant, body.dormant_revision = state["is_dormant"], world.site.revision
    body.dormant_frame = state["dormant_frame"]
    require(not (body.is_dormant and body.grounded), "bodies")
    body.overburden, body.work, body.random_state = state["overburden"], state["work"], state["chance"]
    body.swell_remainder = fraction(state["unswollen"])
    weigh_load(world, body)
    if state["touch"] is not None:
        restore_contacts(body, state["touch"])
    return 0


cdef dict capture_contacts(Contacts* contacts):
    if contacts.strips.empty():
        return None
    copies = {name: records.copy() for name, records in records_of(contacts).items()}
    return copies | {"heading": contacts.heading}


cdef dict records_of(Contacts* contacts):
    """Views with named fields, which NumPy takes from the structs."""
    return {
        "strips": np.asarray(<Strip[:contacts.strips.size()]>contacts.strips.data()),
        "presses": np.asarray(<Contact[:contacts.presses.size()]>contacts.presses.data()),
    }


cdef int restore_contacts(Body* body, dict state) except -1:
    require(body.grounded, "contacts")
    body.contacts.heading = state["heading"]
    guarded(make_contacts, body)
    for name, records in records_of(&body.contacts).items():
        require((state[name].shape, state[name].dtype) == (records.shape, records.dtype), "contacts")
        records[:] = state[name]
    guarded(list_pressing, body)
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
    pockets = np.empty((footprint.pockets.size(), 8), np.int32)
    cdef int32_t[:, ::1] rows = pockets
    cdef int32_t* row
    cdef Pocket* pocket
    cdef size_t index
    for index in range(footprint.pockets.size()):
        pocket, row = &footprint.pockets[index], &rows[index, 0]
        row[0], row[1], row[2], row[3] = pocket.i, pocket.j, pocket.face, pocket.bottom
        row[4], row[5], row[6], row[7] = pocket.top, pocket.floor, pocket.surface, pocket.ceiling
    rectangle = [footprint.i, footprint.j, footprint.ni, footprint.nj]
    return {"frame": footprint.frame, "rectangle": rectangle, "pockets": pockets}


cdef int restore_footprint(Body* body, Footprint* footprint, dict state) except -1:
    cdef const int32_t[:, ::1] rows = state["pockets"]
    cdef const int32_t* row
    cdef Pocket* pocket
    cdef Py_ssize_t index
    footprint.frame = state["frame"]
    footprint.i, footprint.j, footprint.ni, footprint.nj = i, j, ni, nj = state["rectangle"]
    require(rows.shape[1] == 8 and max(abs(i), abs(j)) <= FURTHEST_TILE * TILE, "pockets")
    require(max(ni, nj) <= 2 * limits.MAX_SHAPE_CELLS, "pockets")

    require_spare_memory()
    columns = np.ravel_multi_index((state["pockets"][:, :2] - (i, j)).T, (ni, nj))
    require((np.diff(columns) >= 0).all(), "pockets")
    cdef const Py_ssize_t[:] starts = np.searchsorted(columns, np.arange(ni * nj + 1))
    footprint.starts.reserve(starts.shape[0])
    for index in range(starts.shape[0]):
        footprint.starts.push_back(starts[index])

    footprint.pockets.reserve(rows.shape[0])
    footprint.pockets.resize(rows.shape[0])
    for index in range(rows.shape[0]):
        pocket, row = &footprint.pockets[index], &rows[index, 0]
        pocket.i, pocket.j, pocket.face, pocket.bottom = row[0], row[1], row[2], row[3]
        pocket.top, pocket.floor, pocket.surface, pocket.ceiling = row[4], row[5], row[6], row[7]
        pocket.owner = body.index
        require(<size_t>pocket.face < body.faces.size() and ABYSS < pocket.bottom <= pocket.top, "pockets")
    return 0


cdef inline int require(bint condition, str part) except -1:
    if not condition:
        raise ValueError(f"there is a fault in its {part}")
    return 0


cdef double fraction(double value) except -1:
    require(0 <= value < 1, "swell")
    return value
