"""Cut and fill against a design."""

import doctest
import math

import numpy as np
import pytest
from landxml_writing import DITCH, landxml, surface
from numpy.testing import assert_allclose

from soilsim_core import CutFill, Simulator, Soil, Terrain, design, load_design

ORIGIN = (512_345.25, 5_391_234.75, 312.5)
LEVEL = Terrain.flat((20, 10), 0.05)


def test_the_example_in_its_docstring():
    result = doctest.testmod(design)
    assert result.attempted > result.failed == 0


@pytest.mark.parametrize(("name", "needs", "cut"), [("ditch.xml", "numpy", 36), ("pad.dxf", "ezdxf", 7.2)])
def test_designs_of_triangles_give_their_volumes(shared, name, needs, cut):
    pytest.importorskip(needs)
    job = CutFill(Simulator(LEVEL, Soil()), load_design(shared / "data/faults" / name, LEVEL))
    assert job.remaining() == pytest.approx((cut, 0), abs=0.005)


@pytest.mark.parametrize("is_surveyed", [True, False])
def test_a_design_is_placed_by_the_sites_origin_or_by_its_own(tmp_path, is_surveyed):
    path = landxml(tmp_path / "ditch.xml", surface("ditch", np.add(DITCH[0], ORIGIN), DITCH[1]))
    site = Terrain.from_heights(np.full((400, 200), ORIGIN[2]), 0.05, ORIGIN[:2], origin="center")
    site, options = (site, {}) if is_surveyed else (LEVEL, {"origin": ORIGIN})
    job = CutFill(Simulator(site, Soil()), load_design(path, site, **options), tolerance=0.25)
    assert job.remaining() == pytest.approx((36, 0), abs=0.005)
    assert job.share_within_tolerance() == pytest.approx(1 / 6)


def test_the_sums_keep_up_with_the_ground_and_with_another_simulator():
    rng = np.random.default_rng(0)
    heights = np.where(rng.random((70, 90)) < 0.1, np.nan, rng.uniform(0, 0.2, (70, 90)))
    sim = Simulator(Terrain.flat((7, 9), 0.1), Soil())
    job = CutFill(sim, Terrain.from_heights(heights, 0.1), tolerance=0.08)
    others = {3: sim.copy(), 6: Simulator(Terrain.from_heights(np.full((70, 90), 0.15), 0.1), Soil())}
    for step in range(9):
        if step in others:
            job.switch_to(sim := others[step])
        sim.pour(rng.uniform(-3, 3, 2), 0.5)
        depths = (sim.heights() - heights)[~np.isnan(heights)]
        volumes = depths.clip(min=0).sum() / 100, -depths.clip(max=0).sum() / 100
        assert job.remaining() == pytest.approx(volumes, abs=1e-3)
        assert job.share_within_tolerance() == pytest.approx(np.mean(np.abs(depths) <= 0.08), abs=2e-3)


def test_ground_at_the_very_tolerance_is_within_it_and_holes_do_not_count():
    sim = Simulator(Terrain.from_heights([[0, 0, 0, np.nan]], 0.05), Soil())
    job = CutFill(sim, Terrain.from_heights([[0.02, -0.02, 0.021, 0]], 0.05), 0.02)
    assert job.is_within_tolerance().tolist() == [[True, True, False, False]]
    assert job.share_within_tolerance() == pytest.approx(2 / 3)
    assert math.isnan(CutFill(sim, Terrain.from_heights([[np.nan] * 3 + [0]], 0.05)).share_within_tolerance())


@pytest.mark.parametrize("name", ["depths.tif", "depths.npy"])
@pytest.mark.parametrize("crs", ["EPSG:32611", "EPSG:2227+6360", "EPSG:32611+5715"])
def test_the_raster_is_in_metres_where_the_survey_is(tmp_path, name, crs):
    (tmp_path / "a.asc").write_text("ncols 2\nnrows 1\nxllcorner 5e5\nyllcorner 4e6\ncellsize 1\n100 101")
    surveyed = Terrain.load(tmp_path / "a.asc", crs=crs)
    site = Terrain.load(tmp_path / "a.asc", crs=crs, origin="center")
    Terrain.from_heights(surveyed.heights() - [[0.5], [-1]], site.cell_size, surveyed.center).save(
        tmp_path / "b.npy"
    )
    CutFill(Simulator(site, Soil()), load_design(tmp_path / "b.npy", site)).save(tmp_path / name)
    raster = Terrain.load(tmp_path / name)
    assert_allclose(raster.bounds, surveyed.bounds, rtol=0, atol=1e-6)
    assert_allclose(raster.heights(), [[0.5], [-1]], atol=1e-3)
    assert "VERT_CS" not in raster.crs


@pytest.mark.parametrize(
    "other",
    [
        Terrain.flat((20, 10), 0.1),
        Terrain.flat((20, 10), 0.05, center=(0.01, 0)),
        Terrain.from_heights(np.zeros((400, 200)), 0.05, origin=(0, 0, 1)),
    ],
)
def test_a_design_on_other_cells_is_refused(other):
    with pytest.raises(ValueError, match="not on the cells of the site"):
        CutFill(Simulator(LEVEL, Soil()), other)


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="tolerance must be from 0"):
        CutFill(Simulator(LEVEL, Soil()), LEVEL, -0.1)
    with pytest.raises(TypeError, match="design must be a Terrain"):
        CutFill(Simulator(LEVEL, Soil()), "pad.dxf")
    with pytest.raises(ValueError, match="origin must be 3 numbers"):
        load_design("pad.dxf", LEVEL, origin="center")
