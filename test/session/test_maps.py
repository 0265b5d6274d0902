"""Regions, layers, cut and fill, and wrenches, with no node."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from landxml_writing import DITCH, landxml, pad, surface
from PIL import Image
from samples import DIG, DUMP, SECOND, TICK, VALUES, yawed

from soilsim_core import Simulator, Soil, Terrain
from soilsim_core._sites.coordinates.crs import share_a_plane
from soilsim_ros.config.parameters import read_settings
from soilsim_ros.errors import ParameterError
from soilsim_ros.session.map_layers import LiveLayers, layer_names, read_layers
from soilsim_ros.session.map_regions import MapRegion
from soilsim_ros.session.map_requests import requested_map
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.session.wrenches import Wrench, wrench_on

SCOOP = {name: value for name, value in VALUES.items() if not name.startswith("terrain")}
EAST, NORTH, UP = 512_345.25, 5_391_234.75, 312.5
SITE = Terrain.flat(size=(10.0, 7.0), cell_size=0.1, center=(100.0, -20.0))


class Work(Simulation):
    def __init__(self, values):
        self.warnings, self._sent = [], SECOND
        super().__init__(read_settings(values), lambda warning: self.warnings.append(warning.text))

    def move(self, poses):
        for pose in poses:
            self._sent += TICK
            self.tf.tree.add("map", "bucket_link", self._sent, pose)
            self.advance(self._sent)

    def ask(self, x=0.0, y=0.0, length=1.0, width=1.0, frame="", layers=()):
        fields = {"position_x": x, "position_y": y, "length_x": length, "length_y": width}
        return requested_map(self, SimpleNamespace(frame_id=frame, layers=list(layers), **fields))


@pytest.fixture
def survey(tmp_path):
    """Level ground far from the survey's origin, with a hole of 1 m² in a pad of 6 by 4 m, 0.25 m deep."""
    heights = np.full((330, 250), UP)
    heights[175:195, 135:155] = np.nan
    Terrain.from_heights(heights, 0.05, (EAST, NORTH)).save(tmp_path / "site.npy")
    Terrain.from_heights(np.full((12, 8), UP - 0.25), 0.5, (EAST + 2, NORTH + 1)).save(tmp_path / "pad.npy")
    files = {"terrain.file": str(tmp_path / "site.npy"), "design.file": str(tmp_path / "pad.npy")}
    return SCOOP | files | {"terrain.origin": "center", "soil.swell": 0.25}


def volumes_of_the_pad(simulator):
    excess = simulator.heights(simulator.terrain.window((-1, -1, 5, 3))) + 0.25
    return excess[excess > 0].sum() * 0.05**2, -excess[excess < 0].sum() * 0.05**2


def middles(region):
    """Of the cells, as grid_map reckons them."""
    axes = zip(region.center, region.shape, strict=True)
    return [middle + (np.arange(count) - (count - 1) / 2) * region.cell_size for middle, count in axes]


@pytest.mark.parametrize(("most", "step"), [(7000, 1), (6999, 2), (1749, 3), (450, 4), (2, 70), (1, 100)])
def test_a_thinned_region_is_as_fine_as_it_may_be_and_lies_on_the_cells_that_it_shows(most, step):
    region = MapRegion.whole(SITE, most)
    assert region.cell_size == pytest.approx(0.1 * step)
    assert math.prod(region.shape) <= most
    assert all(ours >= whole - 1e-9 for ours, whole in zip(region.size, SITE.size, strict=True))
    x, y = middles(region)
    assert x == pytest.approx(SITE.x[region.window[0]])
    assert y == pytest.approx(SITE.y[region.window[1]])


def test_a_window_follows_in_steps_and_stays_on_the_site():
    for x in np.linspace(97, 103, 50):
        assert MapRegion.around(SITE, x, -20.0, 32).center == pytest.approx((x, -20.0), abs=0.21)
    assert MapRegion.around(SITE, 100.2, -20.0, 32) == MapRegion.around(SITE, 100.3, -20.0, 32)
    assert MapRegion.around(SITE, -1e9, 1e9, 32)[1:] == (range(32), range(38, 70))
    assert MapRegion.around(SITE, 100.0, -20.0, 256).shape == SITE.shape


def test_points_leave_out_holes_and_count_from_an_origin():
    region = MapRegion.of(SITE, (slice(0, 2), slice(69, 70)))
    assert region.points(np.float32([[np.nan], [3]]), 100, -20) == pytest.approx(np.array([[-4.85, 3.45, 3]]))


def test_layers_tell_the_trench_from_the_spoil(survey):
    work = Work(survey)
    work.move([*DIG, *DUMP])
    simulator = work.simulator
    layers = read_layers(work.site, MapRegion.whole(simulator.terrain, 10**6), layer_names(work.site))
    assert np.array_equal(layers["elevation"], simulator.heights().astype(np.float32), equal_nan=True)
    assert np.array_equal(layers["change"], layers["elevation"], equal_nan=True)
    spoil = simulator.terrain.window((-8, -6, 8, -1.5))
    assert layers["change"][spoil].max() > 0.3
    assert layers["loose_depth"][spoil] == pytest.approx(layers["change"][spoil])
    assert np.nanmin(layers["loose_depth"]) == 0 > np.nanmin(layers["change"])
    assert np.sum(layers["design"] == -0.25) == np.sum(~np.isnan(layers["design"])) == 120 * 80
    assert np.sum(np.isnan(layers["loose_depth"])) == 400
    assert np.allclose(layers["cut_fill"], layers["elevation"] - layers["design"], atol=1e-6, equal_nan=True)


@pytest.mark.parametrize("most", [10**6, 10**4, 500])
def test_live_layers_equal_fresh_ones_through_digging_reset_and_load(survey, most):
    work = Work(survey)
    live = LiveLayers(work.site, layer_names(work.site))

    def check():
        region = MapRegion.whole(work.simulator.terrain, most)
        live.catch_up(region)
        for name, fresh in read_layers(work.site, region, layer_names(work.site)).items():
            assert np.array_equal(live.layers[name], fresh, equal_nan=True), name

    for pose in [*DIG, *DUMP]:
        work.move([pose])
        check()
    saved = work.simulator.copy()
    work.reset()
    check()
    work.resume(saved, 0)
    check()
    assert np.nanmax(live.layers["change"]) > 0


def test_live_layers_are_new_only_when_their_own_ground_changes():
    work = Work(VALUES)
    live, region = LiveLayers(work.site, ["elevation"]), MapRegion.around(work.simulator.terrain, -6, -4, 32)
    versions = []
    for point in [(5.0, 4.0), (5.0, 4.0), (-6.0, -4.0)]:
        work.site.pour(*point, 0.1)
        live.catch_up(region)
        versions.append(live.version)
    assert versions[0] == versions[1] != versions[2]


def test_cut_and_fill_keep_up_with_digging_reset_and_load(survey, tmp_path):
    work = Work(survey)
    assert work.site.cut_fill.remaining() == pytest.approx((23 * 0.25, 0))
    for pose in DIG:
        work.move([pose])
        assert work.site.cut_fill.remaining() == pytest.approx(volumes_of_the_pad(work.simulator))
    dug = work.site.cut_fill.remaining()
    assert dug.cut < 5.5
    assert dug.fill > 0.05
    work.simulator.save(tmp_path / "dug.soilsim")
    work.reset()
    assert work.site.cut_fill.remaining() == pytest.approx((23 * 0.25, 0))
    work.resume(Simulator.load(tmp_path / "dug.soilsim"), 0)
    assert work.site.cut_fill.remaining() == pytest.approx(dug)


def test_a_design_is_laid_anew_on_a_loaded_site_or_is_missed_with_a_warning(survey):
    work = Work(survey)
    coarse = Terrain.from_heights(
        np.full((90, 90), UP - 1), 0.1, (EAST + 2, NORTH), origin=(EAST - 7, NORTH, 0)
    )
    work.resume(Simulator(coarse, Soil()), 0)
    assert work.site.cut_fill.remaining() == pytest.approx((0, 24 * 0.75), rel=1e-3)

    work.resume(Simulator(SITE, Soil()), 0)
    assert work.site.cut_fill is None
    assert "no design" in work.warnings[-1]
    assert np.isnan(work.ask(100, -20)[1]["cut_fill"]).all()


def test_a_design_of_points_has_its_own_origin_on_level_ground(tmp_path):
    corners = [f"{EAST + x},{NORTH + y},{UP + x / 4}" for x in (-2, 2) for y in (0, 3)]
    (tmp_path / "ramp.csv").write_text("\n".join(corners))
    design = {
        "design.file": str(tmp_path / "ramp.csv"),
        "design.origin": [EAST, NORTH, UP],
        "design.max_gap": 10,
    }
    assert Work(VALUES | design).site.cut_fill.remaining() == pytest.approx((1.5, 1.5), rel=0.01)


@pytest.mark.parametrize("nodes", [2, 3, 7])
def test_a_design_of_points_in_rows_ends_at_the_outermost(tmp_path, nodes):
    rows = [f"{x},{y},-1" for x in np.linspace(-3, 3, nodes) for y in np.linspace(0, 1.5, nodes)]
    (tmp_path / "pad.csv").write_text("\n".join(rows))
    work = Work(VALUES | {"design.file": str(tmp_path / "pad.csv")})
    assert work.site.cut_fill.remaining() == pytest.approx((9, 0))


@pytest.mark.parametrize(
    ("site", "same", "other"), [("32654", "32654+5773", "32653"), ("26943", "6419", "26944")]
)
def test_a_design_in_another_projection_is_refused(survey, site, same, other):
    survey["terrain.crs"] = f"EPSG:{site}"
    assert read_settings(survey | {"design.crs": f"EPSG:{same}"}).design
    with pytest.raises(ParameterError, match="different coordinate systems"):
        read_settings(survey | {"design.crs": f"EPSG:{other}"})


def test_a_state_plane_is_the_same_in_feet_and_in_metres():
    assert share_a_plane("EPSG:2227", "EPSG:26943")
    assert not share_a_plane("EPSG:2227", "EPSG:2228")


def test_a_heightmap_takes_its_size_as_a_site_and_as_a_design(tmp_path):
    Image.new("L", (33, 33), 255).save(path := tmp_path / "map.png")
    site = {"terrain.file": str(path), "terrain.height_range": [0, 2], "terrain.cell_size": 0.1}
    design = {"design.file": str(path), "design.height_range": [0, 1]}
    with pytest.raises(ParameterError, match=r"terrain: .* pass size"):
        read_settings(SCOOP | site)
    site["terrain.size"] = [33, 33]
    with pytest.raises(ParameterError, match=r"design: .* pass size"):
        read_settings(SCOOP | site | design)
    work = Work(SCOOP | site | design | {"design.size": [8, 6]})
    assert work.simulator.terrain.shape == (330, 330)
    assert work.site.cut_fill.remaining() == pytest.approx((48, 0))


def test_a_surface_is_chosen_for_the_site_and_for_the_design(tmp_path):
    path = landxml(tmp_path / "job.xml", surface("existing", *pad(0, 10, 6)), surface("ditch", *DITCH))
    values = SCOOP | {"terrain.file": str(path), "terrain.surface": "existing", "design.file": str(path)}
    with pytest.raises(ParameterError, match=r"design: .* one of \['existing', 'ditch'\]"):
        read_settings(values)
    work = Work(values | {"design.surface": "ditch", "design.tolerance": 0.25})
    assert work.site.cut_fill.remaining() == pytest.approx((36, 0), abs=0.01)
    assert work.site.cut_fill.share_within_tolerance() == pytest.approx(1 / 6)


def test_a_design_waits_for_a_site_from_a_topic(survey):
    work = Work(SCOOP | {"terrain.grid_map": "survey", "design.file": survey["design.file"]})
    assert work.site.cut_fill is None
    work.set_site(Terrain.load(survey["terrain.file"]), 0)
    assert work.site.cut_fill.remaining() == pytest.approx((23 * 0.25, 0))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"maps.layers": ["cut_fill"]}, "cut_fill, which needs design.file"),
        ({"maps.layers": ["loose"]}, "a list of any of elevation, loose_depth"),
        ({"maps.layer": ["change"]}, "did you mean maps.layers"),
        ({"design": "pad.tif"}, "did you mean design.file"),
        ({"design.file": "a.tif", "design.tolerance": -1}, "design.tolerance must be a number from 0"),
        ({"terrain.grid_map": "survey", "terrain.size": [9, 9]}, "terrain.size is for level ground"),
        ({"design.unit": "ft"}, "design.file is missing"),
        ({"design.file": "absent.tif"}, "design: cannot load"),
        ({"design.file": "absent.tif", "terrain.grid_map": "survey"}, "design: there is no file"),
    ],
)
def test_bad_map_parameters_are_refused(given, cause):
    with pytest.raises(ParameterError, match=cause):
        read_settings(SCOOP | given)


def test_a_design_that_misses_the_site_is_refused(survey):
    with pytest.raises(ParameterError, match=r"design: .* miss the survey"):
        read_settings(VALUES | {"design.file": survey["design.file"]})


def test_a_request_gets_whole_cells_cropped_to_the_site_in_any_frame():
    work = Work(VALUES)
    work.site.pour(7.5, 2.0, 0.5)
    region, layers = work.ask(7.5, 2.0, 3.0, 0.98)
    assert list(layers) == ["elevation", "loose_depth", "change"]
    assert (region.size, region.center) == (pytest.approx((2.0, 1.0)), pytest.approx((7.0, 2.0)))
    assert np.array_equal(layers["elevation"], work.simulator.heights()[280:, 150:170].astype(np.float32))

    work.tf.tree.add("map", "cab", SECOND, yawed(math.pi / 2, 7.5, 1.0))
    assert work.ask(1.0, 0.0, 3.0, 0.98, frame="/cab")[0] == region
    point, layers = work.ask(0.01, 0.01, 0.0, 0.0, layers=["change", "change"])
    assert (point.shape, list(layers)) == ((1, 1), ["change"])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"x": 500.0}, "is off the site, which has x from -400.00 to 400.00"),
        ({"y": math.nan}, "position_x and position_y must be finite"),
        ({"length": -1.0}, "not negative"),
        ({"width": math.inf}, "must be finite"),
        ({"frame": "cab"}, "TF does not connect 'cab'"),
        ({"layers": ["cut_fill"]}, "no layer 'cut_fill'"),
        ({"length": 60.0, "width": 60.0}, "4,320,000 values, and an answer holds at most 4,194,304"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(fields, cause):
    with pytest.raises(ValueError, match=cause):
        Work(VALUES | {"terrain.size": [800.0, 800.0]}).ask(**fields)


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ((0.0, 0.0, 0.0), "over 0"),
        ((0.0, 0.0, math.nan), "over 0"),
        ((0.0, 0.0, 126.0), "at most 125 m3"),
        ((9.0, 0.0, 1.0), "off the site"),
        ((1.0, 1.0, 1.0), "over a hole"),
    ],
)
def test_a_bad_pour_is_refused(survey, place, cause):
    work = Work(survey)
    with pytest.raises(ValueError, match=cause):
        work.site.pour(*place)
    assert work.simulator.ledger.poured == 0


def test_a_wrench_is_along_the_bodys_axes_whatever_its_heading():
    work = Work(VALUES)
    assert wrench_on(work, "scoop") == Wrench("bucket_link", 0)
    north = [yawed(math.pi / 2) @ pose for pose in DIG]
    work.move(north[:35])
    scoop = work.simulator.bodies["scoop"]
    assert scoop.force[1] < -1000
    assert wrench_on(work, "scoop").force[0] < -1000

    work.move(north[35:])
    _, stamp, force, torque = wrench_on(work, "scoop")
    weight = 9.81 * scoop.payload_mass
    assert stamp == work.stamp
    assert force == pytest.approx((-weight * math.sin(0.62), 0, -weight * math.cos(0.62)), abs=1e-3)
    assert 0.5 * weight < torque[1] < 1.4 * weight
    assert math.hypot(*torque) == pytest.approx(np.linalg.norm(scoop.torque))
