"""Sites from LAS and LAZ."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from site_refusals import assert_refused
from survey_files import US_FOOT, VERTICAL_SYSTEMS, cloud, utm_around

from soilsim_core import Terrain

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


class TestLas:
    @pytest.mark.parametrize("name", ["a.las", "a.laz"])
    @pytest.mark.parametrize(
        ("layers", "classes", "height"),
        [
            ([(9, 1, 0), (5, 2, 0), (20, 5, 0), (-30, 7, 0), (8, 2, 1)], None, 5),
            ([(9, 1, 0), (20, 5, 0), (-30, 7, 0)], None, 9),
            ([(5, 2, 0), (20, 6, 0)], [6], 20),
        ],
    )
    def test_only_ground_counts(self, tmp_path, name, layers, classes, height):
        bounds = (512002, 5390002, 512008, 5390008)
        terrain = Terrain.load(cloud(tmp_path / name, layers), cell_size=0.25, bounds=bounds, classes=classes)
        assert_array_equal(terrain.heights(), np.full((24, 24), height))

    @pytest.mark.parametrize(
        "place",
        [
            {"wkt": "EPSG:2227+6360"},
            {"keys": {1024: 1, 3072: 2227, 4096: 6360}},
            {"keys": {1024: 1, 3072: 2227, 4096: 5703, 4099: 9003}},
            {"keys": {1024: 1, 3072: 2227, 4096: 5103, 4099: 9003}},
            {"keys": {1024: 1, 3072: 32767, 3076: 9003, 4099: 9003}},
            {"keys": {1024: 1, 3072: 32767, 3076: 9003, 4096: 6360}},
        ],
    )
    def test_feet_become_metres(self, tmp_path, place):
        terrain = Terrain.load(cloud(tmp_path / "a.las", [(100, 2, 0)], **place), origin="center")
        assert_allclose(terrain.origin, np.multiply((512005, 5390005, 100), US_FOOT), rtol=0, atol=0.01)

    @pytest.mark.parametrize(("place", "highest"), [({}, 5), ({"wkt": "EPSG:32611"}, 20)])
    def test_class_11_is_road_only_from_las_1_4(self, tmp_path, place, highest):
        path = cloud(tmp_path / "a.las", [(5, 2, 0), (20, 11, 0)], **place)
        assert np.nanmax(Terrain.load(path, cell_size=0.02).heights()) == pytest.approx(highest, abs=0.5)

    @pytest.mark.parametrize(
        ("place", "up"),
        [
            *(({"wkt": utm_around(vertical)}, up) for vertical, up in VERTICAL_SYSTEMS),
            ({"wkt": "EPSG:32611+5715"}, -1),
            ({"keys": {1024: 1, 3072: 32611, 4096: 5715, 4099: 9001}}, -1),
            ({"keys": {1024: 1, 3072: 32767, 4096: 6358}}, -US_FOOT),
        ],
    )
    def test_the_vertical_system_gives_the_heights_unit_and_sense(self, tmp_path, place, up):
        terrain = Terrain.load(cloud(tmp_path / "a.las", [(100, 2, 0)], **place), origin="center")
        assert_allclose(terrain.origin, (512005, 5390005, 100 * up), rtol=0, atol=0.03)

    @pytest.mark.parametrize(("unit", "metres"), [("us-ft", US_FOOT), ("m", 1)])
    @pytest.mark.parametrize(("system", "stated"), [(26943, 9003), (2227, 9001)])
    def test_unit_settles_keys_and_a_code_that_disagree(self, tmp_path, system, stated, unit, metres):
        path = cloud(tmp_path / "a.las", [(100, 2, 0)], keys={3072: system, 3076: stated, 4099: stated})
        assert_refused(path, "pass the right one as unit")
        terrain = Terrain.load(path, unit=unit, origin="center")
        assert_allclose(terrain.origin, np.multiply((512005, 5390005, 100), metres), rtol=0, atol=0.03)

    @pytest.mark.parametrize("place", [{}, {"wkt": "EPSG:4326"}, {"keys": {1024: 2, 2048: 4326}}])
    def test_degrees_are_refused(self, tmp_path, place):
        path = cloud(tmp_path / "a.las", [(5, 2, 0)], (8.5, 47.4), 0.001, **place)
        assert_refused(path, "degrees.*pdal translate.*out_srs=EPSG:32632")

    @pytest.mark.parametrize("count_byte", [103, 246])
    def test_a_false_count_of_records_is_refused(self, tmp_path, count_byte):
        data = bytearray(cloud(tmp_path / "a.las", [(5, 2, 0)], wkt="EPSG:32611").read_bytes())
        data[count_byte] = 255
        (tmp_path / "a.las").write_bytes(data)
        assert_refused(tmp_path / "a.las", "header claims over")

    def test_a_cloud_of_trees_is_refused(self, tmp_path):
        assert_refused(cloud(tmp_path / "a.las", [(20, 5, 0)]), r"classes that it has are \[5\]")
