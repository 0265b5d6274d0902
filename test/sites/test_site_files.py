"""Damaged files, wrong options, and real files of each format."""

import numpy as np
import pytest
import rasterio
from numpy.testing import assert_allclose
from site_refusals import assert_refused
from survey_files import ROWS, cloud, image

from soilsim_core import Terrain

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


@pytest.mark.parametrize("kept", [0, 0.01, 0.7])
@pytest.mark.parametrize("name", ["a.tif", "a.png", "a.bmp", "a.npy", "a.las", "a.laz"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, name, kept):
    path, noise = tmp_path / name, np.random.default_rng(0).integers(0, 255, (99, 99), np.uint8)
    options = {}
    if name in ("a.png", "a.bmp"):
        image(path, noise)
        options = {"size": (99, 99), "height_range": (0, 1)}
    elif ".la" in name:
        cloud(path, [(5, 2, 0)])
    else:
        Terrain.from_heights(noise, 1).save(path)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert_refused(path, "(damaged|cut short)", cell_size=1, **options)


def test_a_wrong_name_or_option_is_refused(tmp_path, tif):
    with pytest.raises(FileNotFoundError, match="no such file"):
        Terrain.load(tif)
    (tmp_path / "a.dwg").touch()
    assert_refused(tmp_path / "a.dwg", r"ends in one of \.tif")
    assert_refused(image(tif, ROWS), "columns does not apply", columns="xyz")
    assert_refused(tif, "neither WKT nor", crs="utm")
    assert_refused(tif, "coordinate system is in metre", unit="ft")


class TestRealFiles:
    def test_a_river_bank(self, shared):
        path = shared / "data/sites/landlab/DEM-kootenai_37x50_1x1.asc"
        terrain = Terrain.load(path)
        assert terrain.bounds == (556440, 5394932, 556490, 5394969)
        assert_allclose(terrain.heights(), np.loadtxt(path, skiprows=6)[::-1].T, rtol=0, atol=1 / 2048)

    def test_the_moon(self, shared, tif):
        terrain = Terrain.load(shared / "data/sites/gz/dem_moon.tif")
        assert (terrain.heights().min(), terrain.heights().max()) == pytest.approx(
            (-212.296, -205.44), abs=0.002
        )
        terrain.save(tif)
        assert "Moon" in Terrain.load(tif).crs

    def test_a_tile_in_degrees(self, shared, tif):
        path = shared / "data/sites/gz/dem_unfinished.tif"
        assert_refused(path, "degrees.*gdalwarp -t_srs EPSG:32728")
        with rasterio.open(path) as file:
            assert np.isnan(Terrain.load(image(tif, file.read())).heights()).sum() == 282

    def test_a_picture_with_holes(self, shared):
        terrain = Terrain.load(shared / "data/sites/grid_map/terrain.png", size=(10, 10), height_range=(0, 1))
        assert np.isnan(terrain.heights()).sum() == 7959
        assert (np.nanmin(terrain.heights()), np.nanmax(terrain.heights())) == (0, 1)

    @pytest.mark.parametrize(
        ("name", "needs", "lowest", "highest"),
        [
            ("canopy_class_11.las", "laspy", 100, 100),
            ("heights_in_feet.las", "laspy", 30.48, 30.48),
            ("rover_in_feet.csv", "numpy", 91.44, 91.44),
            ("depths.tif", "rasterio", -104.39, -100),
            ("alpha_band.tif", "rasterio", 100, 104.39),
            ("ramp.ply", "trimesh", 10, 10.4),
            ("ramp.pcd", "pypcd4", 10, 10.4),
        ],
    )
    def test_files_that_are_easily_misread(self, shared, name, needs, lowest, highest):
        pytest.importorskip(needs)
        heights = Terrain.load(shared / "data/faults" / name).heights()
        assert (np.nanmin(heights), np.nanmax(heights)) == pytest.approx((lowest, highest), abs=0.003)
