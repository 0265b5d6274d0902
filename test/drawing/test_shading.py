import numpy as np
import pytest
from triangle_measures import upward_areas

from soilsim_core import Blade, Bucket, Pose, Simulator, Soil, Stratum, Terrain
from soilsim_core.drawing import shading
from soilsim_core.drawing.quadtree import Tile
from soilsim_core.drawing.tile_surface import TileSurface

TILE = Tile(0, 0, 0)


def colour(cut=0.0, loose=0.0, material=0.0, compaction=1.0):
    cut, loose, material, compaction = np.reshape([cut, loose, material, compaction], (4, 1, 1))
    return shading.soil_colours(cut, loose, material, shading.packing(compaction, loose, 0.25))[0, 0]


def test_each_stratum_has_its_own_colour_until_spoil_covers_it():
    strata = [colour(cut=5.0, material=material) for material in range(1, 8)]
    assert strata == [pytest.approx(shading.stratum_colour(material)) for material in range(1, 8)]
    seen = np.array([*strata[:6], colour(), colour(cut=1.0), colour(cut=50.0), colour(loose=1.0)])
    assert np.sort(np.linalg.norm(seen[:, None] - seen, axis=2), axis=1)[:, 1].min() > 0.1
    assert colour(cut=5.0, loose=1.0, material=2, compaction=0.8) == pytest.approx(shading.LOOSE)


def test_compacted_soil_darkens_by_degrees():
    shades = [colour(compaction=each).sum() for each in (1.0, 1.01, 1.03, 1.05)]
    assert shades[0] == pytest.approx(sum(shading.UNTOUCHED))
    assert (np.diff(shades) < -0.1).all()
    fill = [colour(loose=1.0, compaction=each).sum() for each in (0.8, 0.9, 1.0, 1.05)]
    assert (np.diff(fill) < -0.05).all()


def test_a_tile_shows_an_outcrop_beside_a_hole():
    heights = np.zeros((33, 33))
    heights[:4, :4] = np.nan
    site, rock = Terrain.from_heights(heights, 0.05), Terrain.from_heights(heights + 1, 0.05)
    sim = Simulator(site, Soil(), strata=[Stratum(Soil.preset("rock"), surface=rock)])
    _, colours = TileSurface(sim, TILE).triangles()
    light = shading.light_on_slopes(np.zeros(1), np.zeros(1))
    assert np.allclose(colours, light * shading.stratum_colour(1))


def test_a_tile_darkens_where_a_bucket_has_pressed():
    sim = Simulator(Terrain.flat((1.65, 1.65), 0.05), Soil.preset("loam"))
    before = TileSurface(sim, TILE)
    sim.add_body("bucket", Bucket((0, 0, 1), (0, 0, 0), (0.6, 0, 0), width=0.6), Pose((-0.3, 0, 0.1)))
    sim.step({"bucket": Pose((-0.3, 0, -0.03))})
    after = TileSurface(sim, TILE)
    assert not after.looks_like(before)
    corners, colours = after.triangles()
    under = (abs(corners[..., :2]) < 0.25).all(axis=2)
    assert colours[under].mean() < 0.7 * before.triangles()[1].mean()


@pytest.mark.parametrize(("rock_depth", "clay_height"), [(0.7, 0.4), (0.2, 0.0)])
def test_a_wall_shows_each_soil_over_the_height_that_it_has_there(rock_depth, clay_height):
    site, clay = Terrain.flat((12.0, 1.65), 0.05), Soil.preset("clay")
    rock = Terrain.from_heights(site.heights() - rock_depth, 0.05)
    sim = Simulator(site, clay, strata=[Stratum(clay, depth=0.3), Stratum(Soil.preset("rock"), surface=rock)])
    sim.add_body("blade", Blade((0, 0, 2), (0, 0, 4), (0, 0, 0), width=2.0), Pose((-5.22, 0, -1)))
    sim.step({"blade": Pose((-3, 0, -1))})
    corners, colours = TileSurface(sim, TILE).triangles()
    assert upward_areas(corners).min() >= 0
    assert upward_areas(corners).sum() == pytest.approx(1.6**2)

    hues = colours / colours.sum(axis=2, keepdims=True)
    in_clay, in_rock = (
        (abs(hues - np.divide(each, sum(each))) < 1e-6).all(axis=(1, 2))
        for each in map(shading.stratum_colour, (1, 2))
    )
    seen_from_the_pit = upward_areas(corners[..., [1, 2, 0]])
    assert seen_from_the_pit[in_clay].sum() == pytest.approx(1.6 * clay_height, abs=0.002)
    assert corners[in_rock, :, 2].max() == pytest.approx(-rock_depth, abs=0.001)
    assert (corners[in_clay, :, 2] < -0.299).all()
