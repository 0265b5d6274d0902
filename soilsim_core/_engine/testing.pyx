"""Set up columns by hand, in cells and quanta, so that tests can run one stage of the real engine."""

from libc.stdint cimport int32_t, uint64_t

from .audit cimport audit
from .base.geometry cimport Vec, translation
from .base.relief cimport Relief
from .data.body cimport SHIFTED, Body, payload
from .data.ground cimport ground_gain, mark_changed
from .data.lattice cimport GROUND, TILE_AREA, Pocket, depth, ground_at, link, room
from .data.world cimport World
from .soil.displace cimport displace_body_soil, displace_terrain
from .soil.relax cimport slopes_at

cdef int32_t FLAT_GROUND = 0


cdef class ColumnFixture:
    """A square site with i and j from `-half_size` to `half_size`, and one body.

    `terrain` holds rows of i, j and height. `walls` holds rows of i, j, bottom, top and depth of soil.
    """

    cdef World world
    cdef Body* body
    cdef int half_size

    def __init__(self, int half_size, terrain, walls, uint64_t seed):
        cdef Pocket pocket
        cdef size_t index
        self.half_size = half_size
        self.world.site.relief = Relief(2 * half_size + 1, 2 * half_size + 1, &FLAT_GROUND, 0, 0)
        self.world.slopes = slopes_at(0.6)
        self.world.random_state = seed
        self.world.bodies.resize(1)
        self.body = &self.world.bodies[0]
        self.body.grounded = True

        for i, j, height in terrain:
            ground_at(&self.world.site, i + half_size, j + half_size).surface = height
        self.note_changes()
        pocket.owner = pocket.face = pocket.flags = pocket.marked = 0
        for i, j, bottom, top, soil in sorted(walls):
            pocket.i, pocket.j = i + half_size, j + half_size
            pocket.bottom, pocket.top, pocket.floor, pocket.surface = bottom, top, top, top + soil
            self.body.footprint.pockets.push_back(pocket)
        for index in range(self.body.footprint.pockets.size()):
            link(&self.world.site, &self.body.footprint.pockets[index])
        self.world.poured = ground_gain(&self.world) + payload(self.body)

    def displace_body_soil(self):
        self.list_overfull(False)
        displace_body_soil(&self.world, &self.world.site)

    def displace_terrain(self, motion=(0, 0)):
        self.body.move.change, self.body.move.undo = SHIFTED, translation(Vec(-motion[0], -motion[1], 0))
        self.list_overfull(True)
        displace_terrain(&self.world, &self.world.site)

    def terrain(self):
        """Sorted rows of i, j and height, where that is not 0."""
        cdef Pocket* ground
        cdef size_t tile
        cdef int index
        rows = []
        for tile in range(self.world.site.tiles.size()):
            for index in range(TILE_AREA):
                ground = &self.world.site.tiles[tile].ground[index]
                if ground.owner == GROUND and ground.surface:
                    rows.append([ground.i - self.half_size, ground.j - self.half_size, ground.surface])
        return sorted(rows)

    def loaded_walls(self):
        """Sorted rows of i, j, bottom, top and depth of soil, where that is not 0."""
        cdef Pocket* wall
        cdef size_t index
        rows = []
        for index in range(self.body.footprint.pockets.size()):
            wall = &self.body.footprint.pockets[index]
            if depth(wall):
                i, j = wall.i - self.half_size, wall.j - self.half_size
                rows.append([i, j, wall.bottom, wall.top, depth(wall)])
        return rows

    def check(self):
        self.note_changes()
        audit(&self.world)

    cdef void note_changes(self) noexcept:
        cdef size_t index
        self.world.site.revision += 1
        for index in range(self.world.site.tiles.size()):
            mark_changed(&self.world.site, &self.world.site.tiles[index])

    cdef void list_overfull(self, bint of_ground) noexcept:
        cdef Pocket* pocket
        cdef size_t index
        self.world.scratch.overfull.clear()
        for index in range(self.body.footprint.pockets.size()):
            pocket = &self.body.footprint.pockets[index]
            if of_ground:
                pocket = ground_at(&self.world.site, pocket.i, pocket.j)
            if room(pocket) < 0:
                self.world.scratch.overfull.push_back(pocket)
