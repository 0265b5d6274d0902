"""Heights and points on their way to cells: resampling, origins, filling and interpolation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from soilsim_core import Terrain
from soilsim_core._sites.gridding import scattered as gridding

NAN = np.nan
UTM = (512345.0, 5390000.0)


def plane(x, y):
    return 100 + 0.3 * x - 0.2 * y


def on_plane(places):
    return np.column_stack([places, plane(*places.T)])


def assert_is_plane(terrain, where=...):
    expected = plane(terrain.x[:, None], terrain.y)
    assert_allclose(terrain.heights()[where], expected[where], rtol=0, atol=terrain.cell_size / 500)


def sloping(count=600, cell_size=0.125):
    middles = Terrain.flat((count * cell_size,) * 2, cell_size).x
    return plane(middles[:, None], middles)


def scattered(count, side=20.0):
    return np.random.default_rng(1).uniform(0, side, (count, 2))


class TestHeights:
    @pytest.mark.parametrize(
        "mark",
        [-9999, -32768, -32767, -999, 65535, np.inf, -3.4028235e38, 1.70141e38, -999.9, -9999.99, -10000],
    )
    @pytest.mark.parametrize("dtype", [np.float32, np.float64])
    def test_undeclared_no_data_values_are_holes(self, mark, dtype):
        terrain = Terrain.from_heights(np.array([[1, mark], [3, 4]], dtype), 1.0)
        assert_array_equal(terrain.heights(), [[1, NAN], [3, 4]])

    def test_one_no_data_value_does_not_vouch_for_another(self):
        assert_array_equal(Terrain.from_heights([[5, -999, -999.9]], 1.0).heights(), [[5, NAN, NAN]])

    def test_a_sea_bed_keeps_its_true_heights(self):
        assert_array_equal(Terrain.from_heights([[-998, -999, -1001]], 1.0).heights(), [[-998, -999, -1001]])

    def test_the_callers_array_is_left_alone(self):
        heights = np.array([[1.0, -9999.0]])
        Terrain.from_heights(heights, 1.0, origin=(0, 0, 1))
        assert heights.tolist() == [[1.0, -9999.0]]

    @pytest.mark.parametrize("cell_size", [0.05, 0.11, 0.125, 0.25, 0.375])
    def test_resampling_keeps_a_slope(self, cell_size):
        terrain = Terrain.from_heights(sloping(), 0.125).resampled(cell_size, (-30.01, -20, 17, 33))
        assert terrain.cell_size == cell_size
        assert_is_plane(terrain)

    def test_coarser_cells_keep_the_volume(self):
        heights = np.random.default_rng(0).uniform(0, 1, (50, 50))
        assert Terrain.from_heights(heights, 0.1).resampled(0.25).heights().mean() == pytest.approx(
            heights.mean(), abs=1e-4
        )

    def test_a_hole_keeps_its_outline_and_does_not_drag_the_ground_down(self):
        heights = np.array([[5, 5, 5], [5, NAN, 5], [NAN, 5, 5]])
        assert_array_equal(
            Terrain.from_heights(heights, 1.0).resampled(0.25).heights(), np.kron(heights, np.ones((4, 4)))
        )

    def test_bounds_alone_crop_to_whole_cells_and_the_outside_is_holes(self):
        terrain = Terrain.from_heights([[1, 2], [3, 4]], 1.0, bounds=(0.2, -0.9, 1.5, 0.1))
        assert terrain.bounds == (0, -1, 2, 1)
        assert_array_equal(terrain.heights(), [[3, 4], [NAN, NAN]])

    def test_an_origin_is_taken_off(self):
        terrain = Terrain.from_heights([[501, 502]], 1.0, UTM, origin=(512340, 5390001, 500))
        assert (terrain.center, terrain.origin) == ((5, -1), (512340, 5390001, 500))
        assert terrain.heights().tolist() == [[1, 2]]

    @pytest.mark.parametrize(("middle", "ground"), [(503, 503), (NAN, 501)])
    def test_the_center_is_at_ground_level(self, middle, ground):
        terrain = Terrain.from_heights([[900, 501, middle, 501, 900]], 1.0, UTM, origin="center")
        assert (terrain.center, terrain.origin) == ((0, 0), (*UTM, ground))
        assert terrain.heights()[0, 0] == 900 - ground

    @pytest.mark.parametrize("rim", [1, 100])
    def test_filling_continues_a_slope_and_changes_no_ground(self, rim):
        heights = sloping(513)
        whole = Terrain.from_heights(heights, 0.125).heights()
        heights[rim:-rim, rim:-rim] = NAN
        filled = Terrain.from_heights(heights, 0.125, fill_holes=True).heights()
        assert_allclose(filled, whole, rtol=0, atol=0.01)
        assert_array_equal(filled[:rim], whole[:rim])

    def test_a_hole_in_a_large_site_is_filled_as_well_as_in_a_small_one(self):
        heights = sloping(1100)
        heights[300:500, 700:950] = NAN
        filled = Terrain.from_heights(heights, 0.125, fill_holes=True).heights()
        assert_allclose(filled, sloping(1100), rtol=0, atol=0.01)

    @pytest.mark.parametrize(
        ("heights", "options", "message"),
        [
            ([1, 2], {}, "two dimensions"),
            ([["a"]], {}, "real numbers"),
            ([[NAN]], {}, "every cell is a hole"),
            ([[0, 1e6]], {}, "no-data value"),
            ([[0]], {"origin": "centre"}, "3 numbers or 'center'"),
            ([[0]], {"bounds": (5, 5, 6, 6)}, "miss the survey"),
            ([[0]], {"bounds": (1, 0, 0, 1)}, "least x, least y"),
            (np.broadcast_to(0.0, (20000, 20000)), {}, "20,000 by 20,000 cells"),
        ],
    )
    def test_bad_heights_are_refused(self, heights, options, message):
        with pytest.raises(ValueError, match=message):
            Terrain.from_heights(heights, 1.0, **options)


class TestPoints:
    @pytest.mark.parametrize("count", [400, 10_000, 40_000, 400_000])
    def test_sparse_or_dense_they_give_whole_ground(self, count):
        assert_is_plane(Terrain.from_points(on_plane(scattered(count)), 0.1, bounds=(2, 2, 18, 18)))

    def test_blocks_meet_without_a_seam(self, monkeypatch):
        points = np.column_stack([scattered(6000), np.random.default_rng(2).uniform(0, 1, 6000)])
        whole = Terrain.from_points(points, 0.05, bounds=(1, 1, 19, 19))
        monkeypatch.setattr(gridding, "BLOCK_POINTS", 1000)
        monkeypatch.setattr(gridding, "RIM_POINTS", 600)
        assert_allclose(
            Terrain.from_points(points, 0.05, bounds=whole.bounds).heights(), whole.heights(), atol=1e-4
        )

    @pytest.mark.parametrize("count", [5000, 300_000])
    def test_a_true_gap_stays_a_hole_unless_it_may_be_bridged(self, count):
        places = scattered(count)
        points = on_plane(places[np.hypot(*(places - 10).T) > 4])
        terrain = Terrain.from_points(points, 0.1, bounds=(1, 1, 19, 19))
        radius = np.hypot(terrain.x[:, None] - 10, terrain.y - 10)
        assert np.isnan(terrain.heights()[radius < 3.5]).all()
        assert_is_plane(terrain, radius > 4.6)
        assert_is_plane(Terrain.from_points(points, 0.1, bounds=(1, 1, 19, 19), max_gap=9))

    def test_spot_heights_join_a_dense_scan_but_a_stray_point_does_not(self):
        scan, bounds = scattered(5000, 5) + 20, (10, 10, 40, 40)
        assert_is_plane(Terrain.from_points(on_plane(np.r_[scan, scattered(80, 50)]), 0.1, bounds=bounds))
        terrain = Terrain.from_points(on_plane(np.r_[scan, [(39, 39)]]), 0.1, bounds=bounds)
        assert np.isnan(terrain.heights(terrain.window((27, 27, 38, 38)))).all()

    def test_scan_lines_give_whole_ground(self):
        x, y = scattered(20_000).T
        terrain = Terrain.from_points(on_plane(np.c_[x, y - (y - x / 5) % 0.7]), 0.05, bounds=(1, 1, 19, 19))
        assert_is_plane(terrain)

    def test_points_far_beyond_the_bounds_change_nothing(self):
        points = on_plane(np.r_[scattered(2000), [(-9e4, 3e4), (1e11, 0)]])
        assert_is_plane(Terrain.from_points(points, 0.1, bounds=(2, 2, 18, 18)))

    def test_outside_the_survey_is_holes(self):
        terrain = Terrain.from_points(on_plane(np.array([(0, 0), (10, 0), (0, 10)])), 0.5)
        inside = terrain.x[:, None] + terrain.y <= 10
        assert_is_plane(terrain, inside)
        assert np.isnan(terrain.heights()[~inside]).all()

    @pytest.mark.parametrize("dtype", [np.float32, np.float64])
    def test_a_lattice_keeps_its_cells_and_its_holes(self, dtype):
        heights = np.random.default_rng(0).uniform(0, 1, (30, 20))
        heights[4:9, 3] = heights[20] = NAN
        original = Terrain.from_heights(heights, 0.1, (40, -70))
        x, y = np.meshgrid(original.x, original.y, indexing="ij")
        points = np.column_stack([x.ravel(), y.ravel(), original.heights().ravel()]).astype(dtype)
        terrain = Terrain.from_points(np.random.default_rng(0).permutation(points[~np.isnan(points[:, 2])]))
        assert (terrain.cell_size, terrain.center) == (0.1, pytest.approx((40, -70)))
        assert_allclose(terrain.heights(), original.heights(), atol=1e-12)

    @pytest.mark.parametrize("middle", [[], [(5, 5)]])
    def test_a_few_round_numbers_make_ground_up_to_them(self, middle):
        terrain = Terrain.from_points(on_plane(np.array([(0, 0), (10, 0), (0, 10), (10, 10), *middle])), 0.5)
        assert terrain.bounds == (0, 0, 10, 10)
        assert_is_plane(terrain)

    def test_wider_bounds_do_not_stretch_a_lattice_past_its_points(self):
        corners = on_plane(np.array([(0, 0), (10, 0), (0, 6), (10, 6)]))
        terrain = Terrain.from_points(corners, 0.5, bounds=(-20, -20, 20, 20))
        assert np.isfinite(terrain.heights()).sum() == 20 * 12
        assert_is_plane(terrain.resampled(bounds=(0, 0, 10, 6)))

    def test_the_cell_size_follows_the_spacing_and_bad_rows_are_skipped(self):
        points = np.r_[on_plane(scattered(1500)), [(NAN, 0, 0), (0, np.inf, 0), (5, 5, NAN), (6, 6, -9999)]]
        terrain = Terrain.from_points(points, bounds=(2, 2, 18, 18))
        assert terrain.cell_size == 0.5
        assert_is_plane(terrain)

    @pytest.mark.parametrize(
        ("points", "message"),
        [
            (np.zeros((4, 2)), r"shape \(n, 3\)"),
            (np.zeros((0, 3)), "no point"),
            ([(0, 0, 0), (0, 1, 0), (0, 2, 0)], "one line"),
            ([(0, 0, 0), (1, 1, 0), (2, 2, 0)], "one line"),
            ([(0, 0, 0), (*UTM, 0), (UTM[0] + 9, UTM[1], 0)], r"It spans \(0, 0, 512354, 5390000\)"),
            (np.broadcast_to(0.0, (10**8, 3)), "past the limit"),
        ],
    )
    def test_bad_points_are_refused(self, points, message):
        with pytest.raises(ValueError, match=message):
            Terrain.from_points(points, 0.1)
