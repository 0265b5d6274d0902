"""Which tiles cover a site."""

import numpy as np

from soilsim_core.drawing.quadtree import SMALLEST, Quadtree, Tile


def test_endless_work_keeps_the_latest_in_detail_and_the_count_of_tiles_bounded():
    quadtree = Quadtree((4000, 4000))
    for i, j in np.random.default_rng(0).integers(125, size=(500, 2)).tolist():
        quadtree.note_work([Tile(0, i, j)])
        cover = quadtree.cover([])
        assert Tile(0, i, j) in cover
        assert len(cover) < 420
    covered = np.zeros((128, 128), int)
    for tile in cover:
        side = tile.side // SMALLEST
        covered[tile.i * side : (tile.i + 1) * side, tile.j * side : (tile.j + 1) * side] += 1
    assert (covered[:125, :125] == 1).all()
