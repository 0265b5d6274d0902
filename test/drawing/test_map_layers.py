import numpy as np
import pytest

from soilsim_core import Simulator, Soil, Stratum, Terrain
from soilsim_core.drawing import shading
from soilsim_core.drawing.layers import Layer
from soilsim_core.drawing.quadtree import Tile
from soilsim_core.drawing.tile_surface import TileSurface


def hues_of(sim, layer):
    """The corners of the first tile, and their colours less the light."""
    corners, colours = (each.reshape(-1, 3) for each in TileSurface(sim, Tile(0, 0, 0), layer).triangles())
    return corners, colours / colours.sum(axis=1, keepdims=True)


def hue(colour):
    return pytest.approx(np.divide(colour, sum(colour)), abs=0.01)


@pytest.mark.parametrize(("name", "low"), [("height", 400.0), ("loose depth", 0.0)])
def test_a_heap_spans_the_range_and_the_palette(name, low):
    terrain = Terrain.from_heights(np.full((32, 32), 400.0), 0.1, origin="center")
    sim = Simulator(terrain, Soil())
    sim.pour((0.05, 0.05), 0.5)
    layer = Layer.of(name, sim)
    assert (layer.low, layer.high) == pytest.approx((low, low + sim.heights().max()))
    corners, hues = hues_of(sim, layer)
    assert hues[corners[:, 2].argmin()] == hue(layer.palette[0])
    assert hues[corners[:, 2].argmax()] == hue(layer.palette[-1])


def test_fill_is_blue_and_cut_red_and_outside_the_design_the_soil_shows():
    sim = Simulator(Terrain.flat((3.0, 3.0), 0.1), Soil())
    design = np.repeat([0.5, np.nan, -0.5], 10)[:, None] * np.ones(30)
    layer = Layer.of("cut and fill", sim, Terrain.from_heights(design, 0.1))
    assert (layer.low, layer.high) == pytest.approx((-0.5, 0.5))
    corners, hues = hues_of(sim, layer)
    fill, outside, cut = (hues[abs(corners[:, 0] - x).argmin()] for x in (-1.5, 0.0, 1.5))
    assert (fill.argmax(), cut.argmax()) == (2, 0)
    assert outside == hue(shading.UNTOUCHED)


def test_the_material_shows_through_loose_soil():
    sim = Simulator(Terrain.flat((3.0, 3.0), 0.1), Soil(), strata=[Stratum(Soil.preset("clay"), 0.0)])
    sim.pour((0.0, 0.0), 0.2)
    corners, hues = hues_of(sim, Layer.of("material", sim))
    assert hues[corners[:, 2].argmax()] == hue(shading.stratum_colour(1))


@pytest.mark.parametrize("name", ["height", "loose depth", "compaction"])
def test_a_map_with_nothing_on_it_yet_has_a_range(name):
    layer = Layer.of(name, Simulator(Terrain.flat((3.0, 3.0), 0.1), Soil()))
    assert layer.high > layer.low
