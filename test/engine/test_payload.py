"""A body's payload is what would stay in it if it were lifted clear."""

import math

import numpy as np
import pytest
from machines import machine, open_box, tailgate
from random_work import fingerprint
from worksite import (
    Drum,
    Scoop,
    Worksite,
    at,
    backhoe_dig,
    dozer_blade,
    dozer_pass,
    dump_bed,
    path_through,
    pose_of,
    turned,
)

from soilsim_core import Pose, Simulator, Soil, Terrain

SCOOP = Scoop()
LOADER = Scoop(0.9, 1.2, 2.0)
SITES = [("gravel", 0.1, 0.4), ("loam", 0.05, 0.0), ("sand", 0.05, 2.2), ("clay", 0.025, math.pi / 4)]


def lifted(sim, *names):
    """The soil that the bodies bring straight up, on a copy."""
    sim = sim.copy()
    poses = {name: sim.bodies[name].pose for name in names}
    sim.step({name: Pose(np.add(pose.position, (0, 0, 6)), pose.orientation) for name, pose in poses.items()})
    return sum(sim.bodies[name].soil_volume for name in names)


def in_a_pile(pitch, soil="gravel", cell_size=0.05, heading=0.0):
    """A loader's bucket that has driven in to near the middle, and turned there."""
    height = LOADER.height + 0.02
    way = turned([at(-5, 0, height), at(-0.5, 0, height), at(-0.5, 0, 1.0, pitch)], heading)
    site = Worksite(LOADER.shape, way[0], cell_size, soil=Soil.preset(soil))
    site.sim.pour((0, 0), 45)
    site.move(way, 0.2)
    return site


@pytest.mark.parametrize(("soil", "cell_size", "heading"), SITES)
@pytest.mark.parametrize("tool", ["scoop", "zx200", "drum"])
def test_all_through_a_dig_it_tells_what_a_lift_brings_up(shared, tool, soil, cell_size, heading):
    shape, dig = {
        "scoop": lambda: (SCOOP.shape, SCOOP.dig()[:4]),
        "zx200": lambda: (machine(shared, "zx200"), backhoe_dig()[:4]),
        "drum": lambda: (Drum(0.8, 1.0).shape, Drum(0.8).dig(0.25, 0.8)),
    }[tool]()
    site = Worksite(shape, turned(dig, heading)[0], cell_size, soil=Soil.preset(soil))
    for part in np.array_split(path_through(turned(dig, heading), 0.03), 4):
        site.sim.follow({"tool": part})
        assert site.tool.payload_volume == pytest.approx(lifted(site.sim, "tool"), rel=0.1, abs=cell_size / 3)
    assert site.tool.payload_volume > 0.1


@pytest.mark.parametrize(("soil", "cell_size", "heading"), SITES[:3])
def test_burying_a_bucket_gains_nothing(soil, cell_size, heading):
    site = in_a_pile(LOADER.level, soil, cell_size, heading)
    tool, soil = site.tool, site.sim.soil
    assert tool.soil_volume > 1.5 * tool.payload_volume
    assert tool.payload_volume == pytest.approx(lifted(site.sim, "tool"), rel=0.05)
    assert tool.payload_volume < 1.05 * LOADER.heaped(soil.repose_angle)
    assert tool.payload_mass == pytest.approx(tool.payload_volume * soil.density / (1 + soil.swell))
    assert site.sim.ledger.carried == pytest.approx(tool.soil_volume / (1 + soil.swell))


@pytest.mark.parametrize("pitch", [0.7, 0.8])
def test_a_tipped_bucket_in_a_pile_has_next_to_none(pitch):
    tool = in_a_pile(pitch, heading=0.3).tool
    assert tool.payload_volume < 0.02 * tool.soil_volume


def test_soil_that_would_slip_off_the_floor_does_not_count():
    """The floor is less steep than the soil's angle of repose."""
    site = in_a_pile(0.9 * Soil.preset("gravel").repose_angle)
    assert site.tool.payload_volume == pytest.approx(lifted(site.sim, "tool"), abs=0.005)


@pytest.mark.parametrize("heading", [0, 0.5])
def test_a_blade_has_none_of_the_heap_that_it_pushes(heading):
    way = turned(dozer_pass(), heading)
    site = Worksite(dozer_blade(), way[0])
    assert site.move(way) > 0.2
    assert site.tool.payload_volume < 0.002


@pytest.mark.parametrize("height", [3.0, 0.001], ids=["in the air", "on the ground"])
def test_a_load_that_leans_on_nothing_counts_in_full(height):
    site = Worksite(dump_bed(), at(-1.6, 3, 1))
    site.sim.pour((0, 3), 9)
    site.sim.teleport({"tool": pose_of(at(-1.6, -3, height))})
    for waypoint in at(-1, -3, height), at(0, -3, height, 0, 0.5):
        site.sim.step({"tool": pose_of(waypoint)})
        assert site.tool.payload_volume == site.tool.soil_volume > 4


@pytest.mark.parametrize("pitch", [SCOOP.level, 0.0, 0.8])
def test_a_dormant_body_has_what_it_would_jump_out_with(pitch):
    site = Worksite(SCOOP.shape, SCOOP.dig()[0])
    load = site.move(SCOOP.dig())
    site.sim.teleport({"tool": pose_of(at(3, 3, -4, pitch))})
    told = site.tool.payload_volume
    assert site.tool.soil_volume == load
    site.sim.teleport({"tool": pose_of(at(3, 3, 4, pitch))})
    assert told == pytest.approx(site.tool.soil_volume, abs=0.12 * load)  # a load holds through 3° of tilt


def test_a_body_that_is_put_into_the_ground_has_none():
    assert Worksite(SCOOP.shape, at(0, 0, -3, SCOOP.level)).tool.payload_volume == 0


@pytest.mark.parametrize("yaw", [0, 0.5])
@pytest.mark.parametrize(
    "shapes",
    [(open_box(3, 2, 0.7), tailgate(2, 0.7)), (open_box(0.7, 1.2, 0.6), open_box(-0.7, 1.2, 0.6))],
    ids=["tailgate", "clamshell"],
)
class TestBodiesThatHoldALoadBetweenThem:
    @staticmethod
    def loaded(shapes, yaw, height, volume):
        sim = Simulator(Terrain.flat((12, 12), 0.05), Soil())
        for name, shape in zip("ab", shapes, strict=True):
            sim.add_body(name, shape, pose_of(at(0.01, 0, height, 0, yaw)))
        sim.pour((0.2 * math.cos(yaw), 0.2 * math.sin(yaw)), volume)
        return sim

    def test_count_all_of_it(self, shapes, yaw):
        sim = self.loaded(shapes, yaw, 3, 3.0)
        assert [body.payload_volume for body in sim.bodies.values()] == [
            body.soil_volume for body in sim.bodies.values()
        ]
        assert sim.ledger.carried > 0.6

    def test_count_what_they_would_lift_together_out_of_a_pile(self, shapes, yaw):
        sim = self.loaded(shapes, yaw, 0.1, 60.0)
        told = sum(body.payload_volume for body in sim.bodies.values())
        assert told == pytest.approx(lifted(sim, "a", "b"), rel=0.05)
        assert told < 0.7 * sim.ledger.carried


def test_a_bucket_that_scrapes_a_bed_is_lifted_without_it():
    sim = Simulator(Terrain.flat((12, 12), 0.05), Soil())
    bed = sim.add_body("bed", dump_bed(4, 2.5, 1.5), Pose((-1, 0, 1)))
    bucket = sim.add_body("bucket", SCOOP.shape, Pose((0.5, 0, 1 + SCOOP.height)))
    sim.pour((1.2, 0), 8)
    assert bed.payload_volume == bed.soil_volume
    assert bucket.payload_volume == pytest.approx(lifted(sim, "bucket"), rel=0.1)
    assert bucket.payload_volume < 0.5 * bucket.soil_volume


def test_a_recording_a_copy_and_a_reading_agree_and_change_nothing():
    path = path_through(turned(SCOOP.dig(), 0.4), 0.03)
    watched, recorded, unwatched = (Worksite(SCOOP.shape, turned(SCOOP.dig(), 0.4)[0]) for _ in range(3))
    readings = []
    for row in path:
        watched.sim.follow({"tool": [row]})
        on_a_copy = watched.sim.copy().bodies["tool"].payload_volume
        readings.append(watched.tool.payload_volume)
        assert on_a_copy == readings[-1]
    assert recorded.sim.follow({"tool": path}, record=True)["tool"].payload_volume.tolist() == readings
    unwatched.sim.follow({"tool": path})
    assert fingerprint(watched.sim) == fingerprint(recorded.sim) == fingerprint(unwatched.sim)
