"""Draw the ground as a part for each tile, and redraw it a tile at a time."""

from collections.abc import Iterable
from itertools import count

import numpy as np

from ..simulator import Simulator
from ..terrain import Window
from .layers import Layer
from .parts import GROUND, Key, Part, Place, Triangles
from .quadtree import Quadtree, Tile, smallest_tiles
from .tile_surface import TileSurface

# A tile's rim, and the slope there, depend on this many cells beyond it.
_RIM = 2
# Past this many changed windows, as after a load, it is quicker to look at every tile than at each window.
_MANY_CHANGES = 64


class GroundParts:
    def __init__(self, frame: str, simulator: Simulator) -> None:
        self.parts: dict[Key, Part] = {}
        self._frame = frame
        self._layer: Layer | None = None
        self._drawn: dict[Tile, tuple[Key, TileSurface]] = {}
        self._stale: dict[Tile, None] = {}  # a queue with no repeats
        self._retiring: dict[Tile, set[Tile]] = {}  # each with the undrawn tiles that take its place
        self._simulator, self._revision, self._quadtree = simulator, 0, Quadtree(simulator.terrain.shape)

    @property
    def is_up_to_date(self) -> bool:
        """As of the last `look`."""
        return not self._stale

    def look(
        self, simulator: Simulator, layer: Layer | None = None, focus: tuple[float, float] | None = None
    ) -> None:
        """Find what must be redrawn. A `layer` replaces the soil's colours. `focus` gets more detail."""
        is_new = simulator is not self._simulator
        if is_new:
            self._simulator, self._revision, self._quadtree = simulator, 0, Quadtree(simulator.terrain.shape)
        changes, self._revision = simulator.changes(self._revision), simulator.revision
        if is_new or len(changes) > _MANY_CHANGES:
            self._quadtree.note_work(tile for window in changes for tile in smallest_tiles(window))
            touched = set(self._drawn)
        else:
            self._quadtree.note_work(tile for window in changes for tile in self._worked_in(window))
            touched = self._quadtree.holding(p for window in changes for p in smallest_tiles(window, _RIM))
        if layer != self._layer:
            self._layer, touched = layer, set(self._drawn)
        # A body would seem to float over coarse ground, or sink into it.
        visited = self._tiles_at(body.pose.position for body in simulator.bodies.values())
        for tile in self._tiles_at([focus] if focus else []):
            visited += self._quadtree.around(tile)
        cover = self._quadtree.cover(visited)
        wanted = set(cover)
        stale = [tile for tile in cover if tile in touched or tile not in self._drawn]
        self._stale = dict.fromkeys([*filter(wanted.__contains__, self._stale), *stale])
        self._retiring = _overlapping(self._drawn.keys() - wanted, wanted - self._drawn.keys())
        self._retire_covered()

    def draw_next(self) -> None:
        tile = next(iter(self._stale))
        del self._stale[tile]
        surface = TileSurface(self._simulator, tile, self._layer)
        key, before = self._drawn.get(tile) or (self._free_key(), None)
        if before and surface.looks_like(before):
            return
        self._drawn[tile] = key, surface
        corners, colours = surface.triangles()
        if len(corners):
            # From the site's centre, since viewers draw in float32.
            place = Place.at(self._frame, *self._simulator.terrain.center)
            self.parts[key] = Triangles(place, corners, colours)
        else:
            self.parts.pop(key, None)
        if not before:
            for successors in self._retiring.values():
                successors.discard(tile)
            self._retire_covered()

    def _worked_in(self, window: Window) -> list[Tile]:
        """The tiles that show the cells of a window that are not as they were at the start."""
        worked = abs(self._simulator.heights(window) - self._simulator.terrain.heights(window)) > 0
        if not worked.any():
            return []
        rows, columns = (
            slice(cells.start + int(found.min()), cells.start + int(found.max()) + 1)
            for cells, found in zip(window, np.nonzero(worked), strict=True)
        )
        return list(smallest_tiles((rows, columns), _RIM))

    def _tiles_at(self, points: Iterable[tuple[float, ...]]) -> list[Tile]:
        windows = (self._simulator.terrain.window((x, y, x, y)) for x, y, *_ in points)
        on_site = (window for window in windows if all(cells.start < cells.stop for cells in window))
        return [tile for window in on_site for tile in smallest_tiles(window)]

    def _retire_covered(self) -> None:
        """A tile stays until those that take its place are drawn, so that no gap shows."""
        for tile in [each for each, successors in self._retiring.items() if not successors]:
            del self._retiring[tile]
            key, _ = self._drawn.pop(tile)
            self.parts.pop(key, None)

    def _free_key(self) -> Key:
        """Keys are used again, since the deletion of each is repeated for as long as it is not."""
        used = {key.number for key, _ in self._drawn.values()}
        return Key(GROUND, next(number for number in count() if number not in used))


def _overlapping(old: set[Tile], new: set[Tile]) -> dict[Tile, set[Tile]]:
    """For each old tile, the new ones that hold it or lie within it."""
    top = max((tile.level for tile in old | new), default=0)

    def holders(tile: Tile) -> set[Tile]:
        return {tile.within(level) for level in range(tile.level, top + 1)}

    found = {tile: holders(tile) & new for tile in old}
    for tile in new:
        for holder in holders(tile) & old:
            found[holder].add(tile)
    return found
