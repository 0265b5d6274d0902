"""Sites to GeoTIFF and .npy, and back."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from rasterio import Affine
from site_refusals import assert_refused
from survey_files import HEIGHTS, NAN, image

from soilsim_core import Terrain

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


class TestExport:
    @pytest.mark.parametrize("name", ["a.tif", "a.npy"])
    @pytest.mark.parametrize("origin", [None, "center", (512000.123, 5390000.456, 2400.789)])
    def test_a_round_trip_is_exact(self, tmp_path, tif, name, origin):
        rows = np.random.default_rng(0).uniform(2400, 2430, (300, 520))
        rows[10:290, 7] = NAN
        place = Affine(0.05, 0, 512345.678, 0, -0.05, 5390012.345)
        terrain = Terrain.load(image(tif, rows, place), origin=origin)
        terrain.save(tmp_path / name)
        again = Terrain.load(tmp_path / name, origin=origin)
        assert_array_equal(again.heights(), terrain.heights())
        assert (again.cell_size, again.crs) == (0.05, terrain.crs)
        assert_allclose(again.center + again.origin, terrain.center + terrain.origin, rtol=0, atol=1e-8)
        assert_allclose(Terrain.load(tmp_path / name).heights(), rows[::-1].T, rtol=0, atol=0.05 / 1024)

    @pytest.mark.parametrize("name", ["a.tif", "a.npy"])
    @pytest.mark.parametrize(
        "terrain",
        [
            Terrain.flat((4, 3), 1, center=(2, -1.5)),
            Terrain.flat((0.004, 0.003), 0.001),
            Terrain.from_heights([[0, 50]], 0.1),
        ],
    )
    def test_an_odd_site_comes_back_too(self, tmp_path, name, terrain):
        terrain.save(tmp_path / name)
        again = Terrain.load(tmp_path / name)
        assert again.bounds == pytest.approx(terrain.bounds)
        assert_array_equal(again.heights(), terrain.heights())

    def test_other_formats_are_refused(self, tmp_path):
        with pytest.raises(ValueError, match=r"must end in \.tif"):
            Terrain.flat((1, 1), 1).save(tmp_path / "a.png")


class TestNpy:
    def test_a_plain_array_needs_a_size(self, tmp_path):
        np.save(path := tmp_path / "a.npy", np.asfortranarray(HEIGHTS.astype(">i2")))
        assert_refused(path, "pass size")
        assert_array_equal(Terrain.load(path, size=(1.5, 1)).heights(), HEIGHTS)

    @pytest.mark.parametrize(
        ("array", "message"),
        [
            (np.array([[{}]]), "not a .npy file of numbers"),
            (np.ones((9, 3)), "points or heights"),
            (np.ones((1000, 6)), "points or heights"),
        ],
    )
    def test_other_arrays_are_refused(self, tmp_path, array, message):
        np.save(tmp_path / "a.npy", array)
        assert_refused(tmp_path / "a.npy", message, cell_size=1)

    def test_a_stale_or_damaged_sidecar_is_refused(self, tmp_path):
        Terrain.flat((5, 5), 1).save(path := tmp_path / "a.npy")
        np.save(path, HEIGHTS)
        assert_refused(path, r"a\.npy\.json places one of")
        (tmp_path / "a.npy.json").write_text("[]")
        assert_refused(path, "damaged")
