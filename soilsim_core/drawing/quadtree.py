"""Divide a site into square tiles: small ones where the work is, and ever larger ones away from it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from ..terrain import Window

SMALLEST = 32  # cells a side
# Of each size, this many tiles stay divided: those that were worked in last.
_DIVIDED = 24
_AROUND = 2  # tiles of each size that are divided on each side of a focus
_COARSE_SQUARES = 16  # a side, in any tile but the smallest


class Tile(NamedTuple):
    """A node of a quadtree."""

    level: int
    i: int
    j: int

    @property
    def side(self) -> int:
        """In cells."""
        return SMALLEST << self.level

    @property
    def stride(self) -> int:
        """The cells from each of its corners to the next."""
        return self.side // _COARSE_SQUARES if self.level else 1

    def within(self, level: int) -> Tile:
        """The tile of that level that holds this one."""
        shift = level - self.level
        return Tile(level, self.i >> shift, self.j >> shift)


def smallest_tiles(window: Window, margin: int = 0) -> Iterator[Tile]:
    """Those that hold a cell of the window, or one within `margin` cells of it."""
    spans = (
        range(max(cells.start - margin, 0) // SMALLEST, (cells.stop - 1 + margin) // SMALLEST + 1)
        for cells in window
    )
    return (Tile(0, i, j) for i, j in product(*spans))


class Quadtree:
    def __init__(self, shape: tuple[int, int]) -> None:
        """`shape` is the site's count of cells along x and y."""
        self._shape = shape
        self._top = Tile((max(max(shape) - 2, 0) // SMALLEST).bit_length(), 0, 0)
        self._divided: dict[int, list[Tile]] = {}  # by level, the latest first
        tiles = [self._top]
        for level in range(self._top.level, 0, -1):
            tiles = self._divided[level] = tiles if len(tiles) <= _DIVIDED else []
            tiles = [quarter for tile in tiles for quarter in self._quarters(tile)]
        self._laid_out: tuple[set[Tile], list[Tile]] | None = None

    def note_work(self, tiles: Iterable[Tile]) -> None:
        """Of the smallest size, the latest first."""
        for level in range(1, self._top.level + 1):
            parents = dict.fromkeys(tile.within(level) for tile in tiles)
            tiles = list(filter(self._is_on_site, parents))
            self._divided[level] = list(dict.fromkeys([*tiles, *self._divided[level]]))[:_DIVIDED]

    def holding(self, tiles: Iterable[Tile]) -> set[Tile]:
        """These tiles of the smallest size, and all the larger ones that hold them."""
        layer = set(tiles)
        found = set(layer)
        for level in range(1, self._top.level + 1):
            layer = {tile.within(level) for tile in layer}
            found |= layer
        return found

    def around(self, focus: Tile) -> Iterator[Tile]:
        """Tiles of the smallest size to visit, so that detail falls off by steps from this one."""
        for level in range(1, self._top.level + 1):
            _, i, j = focus.within(level)
            spans = (range(max(index - _AROUND, 0), index + _AROUND + 1) for index in (i, j))
            yield from filter(self._is_on_site, (Tile(0, i << level, j << level) for i, j in product(*spans)))

    def cover(self, visited: Iterable[Tile]) -> list[Tile]:
        """Tiles that cover the site once. Those `visited`, of the smallest size, are among them."""
        divided = {tile for tile in self.holding(visited) if tile.level}.union(*self._divided.values())
        if not self._laid_out or self._laid_out[0] != divided:
            self._laid_out = divided, list(self._leaves(self._top, divided))
        return self._laid_out[1]

    def _leaves(self, tile: Tile, divided: set[Tile]) -> Iterator[Tile]:
        if tile in divided:
            for quarter in self._quarters(tile):
                yield from self._leaves(quarter, divided)
        else:
            yield tile

    def _quarters(self, tile: Tile) -> Iterator[Tile]:
        level, i, j = tile
        quarters = (Tile(level - 1, 2 * i + di, 2 * j + dj) for di in (0, 1) for dj in (0, 1))
        return filter(self._is_on_site, quarters)

    def _is_on_site(self, tile: Tile) -> bool:
        """A tile's squares lie between the centres of cells, so the last cell starts none."""
        return tile.i * tile.side < self._shape[0] - 1 and tile.j * tile.side < self._shape[1] - 1
