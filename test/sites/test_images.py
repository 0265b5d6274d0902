"""Sites from GeoTIFFs and heightmaps."""

import tracemalloc

import numpy as np
import pytest
import rasterio
from numpy.testing import assert_allclose, assert_array_equal
from rasterio import CRS, Affine
from site_refusals import assert_refused
from survey_files import HEIGHTS, NAN, NORTH_UP, ROWS, US_FOOT, VERTICAL_SYSTEMS, image, utm_around

from soilsim_core import Terrain

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


class TestGeoTiff:
    @pytest.mark.parametrize(
        ("rows", "transform"),
        [
            (ROWS, NORTH_UP),
            (ROWS[::-1], Affine(0.5, 0, 512000, 0, 0.5, 5390000)),
            (ROWS[:, ::-1], Affine(-0.5, 0, 512001.5, 0, -0.5, 5390001)),
            (ROWS.T, Affine(0, 0.5, 512000, -0.5, 0, 5390001)),
        ],
    )
    def test_it_keeps_its_cells_whichever_way_they_run(self, tif, rows, transform):
        terrain = Terrain.load(image(tif, rows, transform))
        assert terrain.bounds == (512000, 5390000, 512001.5, 5390001)
        assert CRS.from_wkt(terrain.crs).to_epsg() == 32611
        assert_array_equal(terrain.heights(), HEIGHTS)

    @pytest.mark.parametrize("cell_size", [None, 0.2, 1.5])
    @pytest.mark.parametrize("angle", [0, 30])
    def test_oblong_and_turned_pixels_keep_a_slope(self, tif, angle, cell_size):
        transform = Affine.rotation(angle) @ Affine(0.5, 0, -20, 0, -0.8, 20)
        x, y = transform @ np.meshgrid(np.arange(80) + 0.5, np.arange(50) + 0.5)
        image(tif, 0.3 * x - 0.1 * y, transform)
        terrain = Terrain.load(tif, cell_size=cell_size, bounds=(-9, -9, 9, 9))
        assert_allclose(terrain.heights(), 0.3 * terrain.x[:, None] - 0.1 * terrain.y, atol=0.025)
        whole = Terrain.load(tif, cell_size=cell_size)
        assert np.isfinite(whole.heights()).sum() * whole.cell_size**2 == pytest.approx(1600, rel=0.03)

    def test_no_data_is_found_before_scale_and_offset(self, tif):
        rows = np.array([[100, 7, 300], [-32768, 500, 600]], np.int16)
        terrain = Terrain.load(image(tif, rows, nodata=7, scales=0.01, offsets=50), nodata=600)
        assert_allclose(terrain.heights(), [[NAN, 51], [55, NAN], [NAN, 53]])

    @pytest.mark.parametrize(
        ("dtype", "opaque"),
        [
            *((dtype, 255) for dtype in ("float32", "float64", "int32", "uint32", "int16", "uint16")),
            ("int16", 32767),
            ("uint16", 65535),
            ("float32", 1),
        ],
    )
    def test_an_alpha_band_makes_holes_only_where_it_is_clear(self, tif, dtype, opaque):
        alpha = [[0, opaque, opaque], [opaque, 0.4 * opaque, opaque]]
        with rasterio.open(tif, "w", "GTiff", 3, 2, 2, "EPSG:32611", NORTH_UP, dtype, alpha="yes") as file:
            file.write(np.array([ROWS, alpha]).astype(dtype))
        assert_array_equal(Terrain.load(tif).heights(), [[4, NAN], [NAN, 2], [6, 3]])

    @pytest.mark.parametrize(("vertical", "up"), VERTICAL_SYSTEMS)
    def test_a_vertical_system_inside_the_projected_one_counts_in_a_sidecar(
        self, tmp_path, tif, vertical, up
    ):
        (tmp_path / "a.asc").write_text("ncols 2\nnrows 1\nxllcorner 5e5\nyllcorner 4e6\ncellsize 1\n100 100")
        (tmp_path / "a.prj").write_text(utm_around(vertical))
        assert_allclose(Terrain.load(tmp_path / "a.asc").heights(), 100 * up, atol=1e-3)
        image(tif, ROWS, crs=None)
        tif.with_suffix(".tif.aux.xml").write_text(
            f"<PAMDataset><SRS>{utm_around(vertical)}</SRS></PAMDataset>"
        )
        assert_allclose(Terrain.load(tif).heights(), HEIGHTS * up, atol=1e-3)

    @pytest.mark.parametrize("internal", [True, False])
    def test_a_mask_makes_holes(self, tif, internal):
        with (
            rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal),
            rasterio.open(image(tif, ROWS, nodata=5), "r+") as file,
        ):
            file.write_mask(ROWS != 1)
        assert_array_equal(Terrain.load(tif).heights(), [[4, NAN], [NAN, 2], [6, 3]])

    @pytest.mark.parametrize(
        ("written", "options", "across", "up"),
        [
            ({"crs": "EPSG:2227+6360"}, {}, US_FOOT, US_FOOT),
            ({"crs": "EPSG:2227+5703"}, {}, US_FOOT, 1),
            ({"crs": "EPSG:2227"}, {"height_unit": "us-ft"}, US_FOOT, US_FOOT),
            ({"units": "ft"}, {}, 1, 0.3048),
            ({"crs": "EPSG:32611+5715"}, {}, 1, -1),
            ({"crs": "EPSG:32611+5715", "units": "ft"}, {}, 1, -0.3048),
            ({"crs": "EPSG:2227+6358"}, {}, US_FOOT, -US_FOOT),
            *(({}, {"crs": utm_around(vertical)}, 1, up) for vertical, up in VERTICAL_SYSTEMS),
            ({"crs": None}, {"unit": "ft"}, 0.3048, 0.3048),
        ],
    )
    def test_feet_and_depths_become_heights_in_metres_and_survive_export(
        self, tif, written, options, across, up
    ):
        terrain = Terrain.load(image(tif, ROWS, **written), **options)
        terrain.save(tif)
        for loaded in (terrain, Terrain.load(tif)):
            assert_allclose(
                loaded.bounds, np.multiply((512000, 5390000, 512001.5, 5390001), across), rtol=1e-13
            )
            assert_allclose(loaded.heights(), HEIGHTS * up, atol=3e-4)

    @pytest.mark.parametrize(
        ("rows", "written", "message"),
        [
            (ROWS, {"crs": "EPSG:2227"}, "pass height_unit"),
            (ROWS, {"units": "degC"}, "pass height_unit"),
            (ROWS, {"crs": "EPSG:3857"}, "Web Mercator.*EPSG:32631"),
            (ROWS, {"crs": "EPSG:3395"}, "stretches lengths.*EPSG:32631"),
            (ROWS, {"crs": "EPSG:4087"}, "stretches lengths.*EPSG:32631"),
            (ROWS, {"crs": "EPSG:4978"}, "geocentric"),
            (ROWS, {"crs": "EPSG:4326", "transform": Affine(1e-5, 0, 140, 0, -1e-5, 36)}, "gdalwarp.*32654"),
            (ROWS, {"crs": None, "transform": Affine(0.01, 0, -70, 0, -0.01, -33)}, "gdalwarp -s_srs.*32719"),
            (ROWS, {"crs": None, "transform": None}, "pass size"),
            (ROWS, {"transform": Affine(500, 0, 0, 0, -500, 0)}, "pixels are 500 m"),
            (np.stack([ROWS, ROWS]), {}, "2 bands"),
            (np.uint8([ROWS, ROWS * 20, ROWS]), {}, "orthophoto"),
            (np.uint8(ROWS), {}, "pass height_range"),
            (np.complex64(ROWS), {}, "complex"),
        ],
    )
    def test_what_is_not_plainly_heights_in_metres_is_refused(self, tif, rows, written, message):
        assert_refused(image(tif, rows, **written), message)

    def test_what_a_gis_left_beside_a_replaced_file_does_not_change_the_export(self, tif):
        with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False), rasterio.open(image(tif, ROWS), "r+") as old:
            old.write_mask(ROWS > 2)
        tif.with_suffix(".tif.aux.xml").write_text(
            "<PAMDataset><GeoTransform>0,2,0,0,0,-2</GeoTransform></PAMDataset>"
        )
        Terrain.from_heights(HEIGHTS, 0.5).save(tif)
        assert Terrain.load(tif).cell_size == 0.5
        assert_array_equal(Terrain.load(tif).heights(), HEIGHTS)

    def test_nan_may_be_named_as_no_data(self, tif):
        assert_array_equal(Terrain.load(image(tif, ROWS), nodata=NAN).heights(), HEIGHTS)

    def test_a_small_local_site_is_not_taken_for_degrees(self, tif):
        assert Terrain.load(image(tif, ROWS / 100, Affine(0.01, 0, 2, 0, -0.01, 3), None)).shape == (3, 2)

    @pytest.mark.parametrize("ending", ["", ".msk"])
    def test_a_link_to_another_file_is_not_followed(self, tmp_path, ending):
        site, other = image(tmp_path / "a.tif", ROWS), image(tmp_path / "b.tif", ROWS)
        (tmp_path / f"a.tif{ending}").write_text(
            '<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand dataType="Byte" band="1">'
            f"<SimpleSource><SourceFilename>{other}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
        )
        assert_refused(site, "not a GeoTIFF")

    def test_only_the_bounds_of_a_vast_raster_are_read(self, tif):
        layout = {"tiled": True, "sparse_ok": True, "blockxsize": 512, "blockysize": 512, "nodata": NAN}
        with rasterio.open(
            tif, "w", "GTiff", 10**5, 10**5, 1, "EPSG:32611", NORTH_UP, "float32", **layout
        ) as file:
            file.write(ROWS, 1, window=((80000, 80002), (90000, 90003)))
        assert_refused(tif, "100,000 by 100,000 cells.*bounds")
        assert_refused(tif, "covers 10,000,000,000 pixels", cell_size=50)
        assert_array_equal(Terrain.load(tif, bounds=(557000, 5350000, 557001.5, 5350001)).heights(), HEIGHTS)

    def test_resampling_needs_little_more_memory_than_its_result(self, tif):
        image(tif, np.ones((200, 200), np.float32))
        tracemalloc.start()
        terrain = Terrain.load(tif, cell_size=0.05)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert terrain.shape == (2000, 2000)
        assert peak < 6 * 2000**2


class TestHeightmap:
    @pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
    @pytest.mark.parametrize("channels", [1, 3])
    def test_shades_span_the_range_and_transparency_is_a_hole(self, tmp_path, dtype, channels):
        white = np.iinfo(dtype).max
        grey, alpha = [[0, white], [white // 5, 0]], [[white, white], [white, 1]]
        path = image(tmp_path / "a.png", np.array([grey] * channels + [alpha], dtype))
        terrain = Terrain.load(path, size=(1, 1), height_range=(-1, 4))
        assert terrain.bounds == (-0.5, -0.5, 0.5, 0.5)
        assert_allclose(terrain.heights(), [[0, -1], [NAN, 4]])
        assert_refused(path, "pass height_range", size=(1, 1))

    @pytest.mark.parametrize("name", ["a.png", "a.bmp", "a.tif", "a.npy"])
    def test_its_size_is_apart_from_the_cell_size(self, tmp_path, name):
        path, ramp, options = tmp_path / name, np.tile(np.uint8(np.arange(33) * 5), (33, 1)), {}
        if name == "a.npy":
            np.save(path, ramp.T / 50)
        else:
            image(path, ramp, None, None)
            options = {"height_range": (0, 5.1)}
        assert Terrain.load(path, size=(66, 66), **options).cell_size == 2
        terrain = Terrain.load(path, size=(33, 16.5), cell_size=0.25, **options)
        assert terrain.bounds == (-16.5, -8.25, 16.5, 8.25)
        assert_allclose(terrain.heights()[2:-2, 9], (terrain.x[2:-2] + 16) / 10, atol=1e-3)
        assert_refused(path, "33 by 33 pixels cover: pass size", **options)
        assert Terrain.load(path, cell_size=2, **options).size == (66, 66)
        with pytest.raises(ValueError, match="size must be more than 0"):
            Terrain.load(path, size=(33, -1), **options)

    @pytest.mark.parametrize("channels", [1, 3])
    def test_a_bmp_reads_as_a_png_does(self, tmp_path, channels):
        paths = (image(tmp_path / name, np.uint8([ROWS] * channels)) for name in ("a.png", "a.bmp"))
        for path in paths:
            assert_array_equal(Terrain.load(path, size=(3, 2), height_range=(0, 255)).heights(), HEIGHTS)

    @pytest.mark.parametrize("name", ["a.tif", "a.npy"])
    def test_a_file_that_has_a_size_takes_no_other(self, tmp_path, name):
        Terrain.flat((5, 5), 1).save(tmp_path / name)
        assert_refused(tmp_path / name, "size does not apply", size=(9, 9))

    def test_a_palette_gives_its_shades_not_its_indices(self, tmp_path):
        with rasterio.open(tmp_path / "a.png", "w", "PNG", 3, 1, 1, dtype="uint8") as file:
            file.write(np.uint8([[0, 1, 2]]), 1)
            file.write_colormap(1, {0: (255, 255, 255, 255), 1: (51, 51, 51, 255), 2: (9, 0, 90, 0)})
        terrain = Terrain.load(tmp_path / "a.png", size=(3, 1), height_range=(0, 5))
        assert_allclose(terrain.heights(), [[5], [1], [NAN]])

    def test_a_world_file_places_it(self, tmp_path):
        (tmp_path / "a.pgw").write_text("0.5\n0\n0\n-0.5\n512000.25\n5390000.75\n")
        terrain = Terrain.load(image(tmp_path / "a.png", np.uint8(ROWS), nodata=5), height_range=(0, 255))
        assert terrain.bounds == (512000, 5390000, 512001.5, 5390001)
        assert_array_equal(terrain.heights(), [[4, 1], [NAN, 2], [6, 3]])
