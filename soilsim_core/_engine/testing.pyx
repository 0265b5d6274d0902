"""Set up columns by hand, in cells and quanta, so that tests can run one stage of the real engine."""

from libc.stdint cimport int32_t, uint64_t

from .audit cimport audit
from .base.area cimport Area, grown
from .base.geometry cimport Vec, translation
from .base.relief cimport SKY, Relief
from .base.slopes cimport slopes_at
from .bodies.overhangs cimport mark_overhangs
from .data.body cimport SHIFTED, Body, payload
from .data.footprint cimport Footprint, Layer, area_of, soil_on
from .data.ground cimport change_tile, ground_level, index_in_tile
from .data.patch cimport Pocket, ground_under, pocket_on, room
from .data.patch_layout cimport cover
from .data.scratch cimport Scratch
from .data.world cimport World, append_body, extent_of
from .data.write_back cimport write_ground, write_load
from .soil.displace cimport displace_body_soil, displace_terrain

cdef int32_t FLAT_GROUND = 0


cdef class ColumnFixture:
    """A square site with i and j from `-half_size` to `half_size`, and one body.

    `terrain` holds rows of i, j and height. `walls` holds rows of i, j, bottom, top and depth of soil.
    """

    cdef World world
    cdef Scratch scratch
    cdef Body* body
    cdef int half_size

    def __init__(self, int half_size, terrain, walls, uint64_t seed):
        self.half_size = half_size
        self.world.ground.relief = Relief(2 * half_size + 1, 2 * half_size + 1, &FLAT_GROUND, 0, 0)
        self.world.slopes = slopes_at(0.6)
        self.world.random_state, self.world.scratch = seed, &self.scratch
        for i, j, height in terrain:
            i, j = i + half_size, j + half_size
            change_tile(&self.world.ground, i, j).surfaces[index_in_tile(i, j)] = height
            self.world.ground.gain += height

        self.body = append_body(&self.world, NULL)
        self.build_walls(&self.body.footprint, sorted(walls))
        self.body.grounded, self.body.weighed = True, payload(self.body)
        self.world.extents[0] = extent_of(area_of(&self.body.footprint))
        self.world.books.poured = self.world.ground.gain + self.body.weighed

    def displace_body_soil(self):
        self.open_patch(False)
        displace_body_soil(&self.world)
        self.close_patch()

    def displace_terrain(self, motion=(0, 0)):
        self.body.move.change, self.body.move.undo = SHIFTED, translation(Vec(-motion[0], -motion[1], 0))
        self.open_patch(True)
        displace_terrain(&self.world)
        self.close_patch()

    def terrain(self):
        """Sorted rows of i, j and height, where that is not 0."""
        cdef int i, j
        return [
            [i - self.half_size, j - self.half_size, ground_level(&self.world.ground, i, j)]
            for i in range(2 * self.half_size + 1)
            for j in range(2 * self.half_size + 1)
            if ground_level(&self.world.ground, i, j)
        ]

    def loaded_walls(self):
        """Sorted rows of i, j, bottom, top and depth of soil, where that is not 0."""
        cdef Layer* wall
        cdef size_t index
        rows = []
        for index in range(self.body.footprint.layers.size()):
            wall = &self.body.footprint.layers[index]
            if soil_on(wall):
                i, j = wall.i - self.half_size, wall.j - self.half_size
                rows.append([i, j, wall.bottom, wall.top, soil_on(wall)])
        return rows

    def check(self):
        audit(&self.world)

    cdef int build_walls(self, Footprint* footprint, list walls) except -1:
        cdef Layer layer
        cdef int reach = max([max(abs(wall[0]), abs(wall[1])) for wall in walls] or [0]), column
        footprint.i = footprint.j = self.half_size - reach
        footprint.ni = footprint.nj = 2 * reach + 1
        footprint.starts.assign(footprint.ni * footprint.nj + 1, 0)
        for i, j, bottom, top, soil in walls:
            layer.i, layer.j, layer.ceiling = i + self.half_size, j + self.half_size, SKY
            layer.bottom, layer.top, layer.floor, layer.surface = bottom, top, top, top + soil
            footprint.layers.push_back(layer)
            footprint.starts[(i + reach) * footprint.nj + j + reach + 1] += 1
        for column in range(footprint.ni * footprint.nj):
            footprint.starts[column + 1] += footprint.starts[column]
        mark_overhangs(&self.scratch, footprint)
        return 0

    cdef void open_patch(self, bint of_ground) noexcept:
        """With the overfull pockets of the ground listed, or else those of the body."""
        cdef Pocket* pocket
        cdef size_t index
        cover(&self.world, grown(area_of(&self.body.footprint), 1))
        for index in range(self.body.footprint.layers.size()):
            pocket = pocket_on(&self.scratch.patch, self.body, &self.body.footprint.layers[index])
            if of_ground:
                pocket = ground_under(pocket)
            if room(pocket) < 0:
                self.scratch.overfull.push_back(pocket)

    cdef void close_patch(self) noexcept:
        write_load(&self.scratch.patch, self.body)
        write_ground(&self.world)
        self.body.weighed, self.scratch.patch.area = payload(self.body), Area(0, 0, 0, 0)
        self.scratch.raised.count = self.scratch.lowered.count = 0
        self.scratch.overfull.clear()
