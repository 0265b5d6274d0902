"""Strata and compaction through resets, surveys that come late, saves, maps and diagnostics, with no ROS."""

import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from samples import DIG, STRATA, TICK, VALUES, bucket, rockhead
from service_requests import request

from soilsim_core import Pose, Simulator, Terrain
from soilsim_ros.config.parameters import read_settings
from soilsim_ros.errors import ParameterError
from soilsim_ros.session.commands import Commands
from soilsim_ros.session.health import Health
from soilsim_ros.session.map_layers import LiveLayers
from soilsim_ros.session.map_regions import MapRegion
from soilsim_ros.session.map_requests import requested_map
from soilsim_ros.session.simulation import Simulation

NOW = 10**12  # long after every pose
LEVEL = VALUES | STRATA
FROM_TOPIC = {name: value for name, value in LEVEL.items() if not name.startswith("terrain")}
FROM_TOPIC["terrain.grid_map"] = "/survey"


@pytest.fixture(autouse=True)
def rock(in_tmp_path):
    rockhead().save(STRATA["bedrock.file"])


class Work(Simulation):
    def __init__(self, values):
        super().__init__(read_settings(values | {"save_folder": "."}), print)
        self.commands = Commands(self, lambda: NOW)

    def dig(self):
        for tick, pose in enumerate(DIG, 1):
            self.tf.receive([("map", "bucket_link", tick * TICK, pose)], NOW, static=False)
        self.finish()
        return self

    def load(self):
        return self.commands.load(request("Load", name="saved"))

    def dug_in_diagnostics(self):
        soil = Health(self, 0.0).reports(NOW, 1.0, {"scoop": None})[0]
        return {key: float(value) for key, value in soil.values.items() if key.startswith("dug")}


def assert_alike(first, second):
    assert vars(first.ledger) == vars(second.ledger)
    for layer in (Simulator.heights, Simulator.materials, Simulator.compaction):
        assert layer(first).tobytes() == layer(second).tobytes()


def test_the_diagnostics_tell_what_was_dug_of_each_soil_by_its_name():
    work = Work(LEVEL).dig()
    dug = work.dug_in_diagnostics()
    assert list(dug) == [f"dug from {name} (m3)" for name in ("top soil", "clay", "bedrock")]
    assert list(dug.values()) == pytest.approx(work.simulator.ledger.dug, abs=1e-6)
    assert min(dug.values()) > 0.02


def test_a_reset_brings_the_strata_back_without_their_file():
    work = Work(LEVEL).dig()
    first = work.simulator
    Path(STRATA["bedrock.file"]).unlink()
    work.reset()
    assert not any(work.simulator.ledger.dug)
    assert_alike(work.dig().simulator, first)


def test_a_survey_that_comes_later_gets_the_strata_unless_their_file_misses_it():
    level, work = Work(LEVEL).dig().simulator, Work(FROM_TOPIC)
    with pytest.raises(ParameterError, match=r"^bedrock: "):
        work.set_site(Terrain.flat((16.0, 12.0), 0.05, center=(900.0, 0.0)), 0)
    with pytest.raises(ValueError, match="no site has come yet"):
        work.reset()
    work.set_site(level.terrain, 0)
    assert_alike(work.dig().simulator, level)


@pytest.mark.parametrize("values", [LEVEL, FROM_TOPIC])
def test_a_save_loads_with_no_remark_beside_the_parameters_that_made_it(values):
    first, second = Work(LEVEL).dig(), Work(values)
    first.commands.save(request("Save", name="saved")).result()
    assert second.load() == "Loaded saved."
    assert_alike(second.simulator, first.simulator)
    assert second.dug_in_diagnostics() == first.dug_in_diagnostics()


@pytest.mark.parametrize(
    ("values", "difference", "names"),
    [
        (VALUES | {"soil.preset": "loam"}, "2 strata", ["stratum 1", "stratum 2"]),
        (LEVEL | {"clay.depth": 0.05}, "clay.depth 0.1", ["clay", "bedrock"]),
        (
            LEVEL | {"clay.cohesion": 10, "gravity": 2},
            "gravity 9.81, clay.cohesion 45000",
            ["stratum 1", "bedrock"],
        ),
        (LEVEL | {"bedrock.origin": [0.0, 0.0, 1.0]}, "another surface for bedrock", ["clay", "bedrock"]),
    ],
)
def test_a_save_keeps_its_own_strata_and_a_reset_goes_back_to_the_parameters(values, difference, names):
    saved, work = Work(LEVEL).dig().simulator, Work(values)
    saved.save("saved.soilsim")
    assert work.load() == f"Loaded saved. Unlike the parameters, it has {difference}."
    assert_alike(work.simulator, saved)
    assert work.site.soil_names == ["top soil", *names]
    work.reset()
    assert_alike(work.dig().simulator, Work(values).dig().simulator)


def test_a_save_of_format_3_loads_beside_its_preset_and_goes_on_with_no_compaction():
    shutil.copy(Path(__file__).parents[1] / "core" / "saved" / "format-3.soilsim", "saved.soilsim")
    work = Work({"soil.preset": "loam", "bodies": ["scoop"]} | bucket("scoop", "bucket_link"))
    unlike = "soil.compaction 0, an estimate for soil.sinkage"
    assert work.load().startswith(f"Loaded saved. Unlike the parameters, it has {unlike}. ")
    (before,) = work.simulator.ledger.dug
    assert work.dig().dug_in_diagnostics()["dug from top soil (m3)"] > before + 0.5
    assert work.simulator.soil == replace(work.settings.soil, compaction=0.0, sinkage=None)


def test_the_two_layers_keep_up_with_digging_and_pressing():
    work = Work(LEVEL | {"maps.layers": ["material", "compaction"]})
    simulator, live = work.simulator, LiveLayers(work.site, work.settings.maps.layers)
    region = MapRegion.whole(simulator.terrain, 10**6)
    live.catch_up(region)
    assert (set(live.layers["material"].flat), set(live.layers["compaction"].flat)) == ({0}, {1})
    work.dig()
    simulator.pour((-5.0, 3.0), 0.2)
    simulator.add_body("tamper", work.bodies["scoop"].shape, Pose((-5, -3, 1.1)))
    simulator.step({"tamper": Pose((-5, -3, 0.97))})
    live.catch_up(region)
    assert np.array_equal(live.layers["material"], simulator.materials())
    assert np.array_equal(live.layers["compaction"], simulator.compaction().astype(np.float32))
    assert set(live.layers["material"].flat) == {0, 1, 2}
    assert live.layers["compaction"].min() < 0.9 < 1 < live.layers["compaction"].max()


def test_a_request_gets_the_two_layers_only_by_name():
    def layers(*names):
        place = {"position_x": 1.0, "position_y": 2.0, "length_x": 0.0, "length_y": 0.0}
        return requested_map(work, SimpleNamespace(frame_id="", layers=names, **place))[1]

    work = Work(LEVEL).dig()
    assert list(layers()) == ["elevation", "loose_depth", "change"]
    assert layers("compaction", "material")["material"] > 0


def test_a_buried_body_drops_all_the_soil_on_it_and_says_so():
    work = Work(VALUES)
    body = work.simulator.add_body("scoop", work.bodies["scoop"].shape, Pose((0, 0, 1.0)))
    work.simulator.pour((0.7, 0.0), 20.0)
    on_it = body.soil_volume
    assert on_it > 2 * body.payload_volume
    assert work.bodies.remove("scoop") == on_it
