"""A load that is rocked spills what its greatest tilt takes, and then no more."""

import math
import pickle

import numpy as np
import pytest
from machines import LEVEL, machine, open_box, tailgate
from random_work import fingerprint
from scipy.spatial.transform import Rotation
from worksite import Scoop, dump_bed

from soilsim_core import Mesh, Pose, Simulator, Soil, Terrain

SCOOP = Scoop(1.0, 1.4, 1.2)
CHASSIS = Mesh([(x, y, -0.03) for x, y in ((1, -0.5), (3, -0.5), (3, 0.5), (1, 0.5))], [(0, 1, 2), (0, 2, 3)])
LOADS = {  # the shapes, and the pitch at which they are level
    "bucket": ([SCOOP.shape], SCOOP.level),
    "bed": ([dump_bed()], 0.0),
    "bed on a chassis": ([dump_bed(), CHASSIS], 0.0),
    "bed with a tailgate": ([open_box(3, 2, 0.7), tailgate(2, 0.7)], 0.0),
}
WAYS = {"pitch": (1, 0), "roll": (0, 1), "both": (0.8, 0.6)}


class Haul:
    """Bodies that move as one, heaped with soil."""

    def __init__(self, shapes, level, soil="sand", cell_size=0.05, yaw=0.3):
        self.sim = Simulator(Terrain.flat((12, 12), cell_size), Soil.preset(soil))
        self.level, self.yaw = level, yaw
        for number, shape in enumerate(shapes):
            self.sim.add_body(str(number), shape, self.pose(0, 0))
        self.heap()

    def turn(self, pitch, roll):
        return Rotation.from_euler("ZYX", (self.yaw, pitch, roll)) * Rotation.from_euler("y", self.level)

    def pose(self, pitch, roll):
        return Pose((0, 0, 5), self.turn(pitch, roll).as_quat())

    def heap(self):
        body = self.sim.bodies["0"]
        corners = Rotation.from_quat(body.pose.orientation).apply(np.array(body.shape.vertices))
        unswung = Rotation.from_euler("z", -self.yaw).apply(corners)
        low, high = unswung.min(axis=0), unswung.max(axis=0)
        for share in np.linspace(0.02, 0.98, 17):
            point = (low[0] + share * (high[0] - low[0]), (low[1] + high[1]) / 2, 0)
            self.sim.pour(Rotation.from_euler("z", self.yaw).apply(point)[:2], np.prod(high - low) / 6)

    def rock(self, tilts):
        """Return the load after the last."""
        for pitch, roll in tilts:
            self.sim.step(dict.fromkeys(self.sim.bodies, self.pose(pitch, roll)))
        return sum(body.soil_volume for body in self.sim.bodies.values())


def to_and_fro(degrees, way):
    return [math.radians(sign * degrees) * np.array(WAYS[way]) for sign in (1, -1)]


@pytest.mark.parametrize("load", LOADS)
@pytest.mark.parametrize(
    ("degrees", "way", "soil", "cell_size", "yaw"),
    [
        (5, "both", "gravel", 0.05, 0.0),
        (11, "pitch", "sand", 0.05, 0.3),
        (15, "roll", "clay", 0.1, 2.0),
        (20, "both", "loam", 0.1, 0.8),
    ],
)
def test_it_stops_spilling(load, degrees, way, soil, cell_size, yaw):
    haul = Haul(*LOADS[load], soil, cell_size, yaw)
    full, settled = haul.rock([]), haul.rock(to_and_fro(degrees, way) * 5)
    assert 0.75 * full < settled < full
    assert haul.rock(to_and_fro(degrees, way) * 30) > 0.995 * settled
    haul.sim.check()


@pytest.mark.parametrize(("name", "cell_size"), [("zx200", 0.025), ("zx135u", 0.05), ("bed", 0.1)])
def test_a_real_machine_stops_spilling(shared, name, cell_size):
    haul = Haul([machine(shared, name)], LEVEL[name], cell_size=cell_size)
    settled = haul.rock(to_and_fro(11, "both") * 5)
    assert haul.rock(to_and_fro(11, "both") * 20) > 0.995 * settled > 0.3


@pytest.mark.parametrize("load", LOADS)
def test_rocking_at_random_takes_no_more_than_a_tilt_to_every_side(load):
    haul, tilt = Haul(*LOADS[load], cell_size=0.1), math.radians(15)
    sides = tilt * np.array([(math.cos(side), math.sin(side)) for side in np.arange(0, 4 * math.tau, 0.2)])
    settled = haul.rock(sides)
    assert haul.rock(np.random.default_rng(0).permutation(sides)) > 0.99 * settled


@pytest.mark.parametrize("degrees", [11, 20])
def test_it_stops_spilling_on_a_skip_that_rocks_on_the_ground(degrees):
    haul, loads = Haul(*LOADS["bed"]), []
    corners = np.array(haul.sim.bodies["0"].shape.vertices)
    haul.rock(to_and_fro(degrees, "roll"))  # elsewhere, so that no heap of spills comes to lie against it
    haul.sim.teleport({"0": Pose((0, 4, 1), haul.pose(0, 0).orientation)})
    for _ in range(12):
        for roll in math.radians(degrees) * np.sin(np.linspace(0, math.tau, 60)):
            turn = haul.turn(0, roll)
            haul.sim.step({"0": Pose((0, 4, 0.002 - turn.apply(corners)[:, 2].min()), turn.as_quat())})
        loads.append(haul.rock([]))
    assert loads[-1] > 0.995 * loads[1] > 3


@pytest.mark.parametrize("soil", ["sand", "gravel"])
@pytest.mark.parametrize("beyond", [0.0, 0.25, 0.4])
@pytest.mark.parametrize("has_tailgate", [False, True])
def test_a_box_that_is_tipped_keeps_the_wedge_under_the_angle_of_repose(has_tailgate, beyond, soil):
    """It holds through 3° more, and what has a clear run at 0.75 times that slope slips off the floor."""
    box, gate = open_box(3, 2, 0.7), tailgate(2, 0.7)
    whole = Mesh(np.vstack([box.vertices, gate.vertices]), np.vstack([box.faces, gate.faces + 8]))
    haul = Haul([box, gate] if has_tailgate else [whole], 0.0, soil)
    along, repose = np.linspace(0, 3, 300), haul.sim.soil.repose_angle
    least, most = (
        2 * 3 * np.mean((0.7 - along * math.tan(repose + beyond - slope)).clip(0))
        for slope in (math.atan(0.75 * math.tan(repose)), repose + 0.05)
    )
    assert least < haul.rock([(-repose - beyond, 0)]) < most


@pytest.mark.parametrize("load", LOADS)
def test_the_rate_of_poses_does_not_matter(load):
    ends = [(0, 0), *to_and_fro(15, "pitch") * 2]
    loads = [
        Haul(*LOADS[load], cell_size=0.1).rock(
            np.concatenate([np.linspace(*leg, count) for leg in zip(ends, ends[1:])])
        )
        for count in (2, 20, 300)
    ]
    assert np.ptp(loads) < 0.01 * np.mean(loads)


@pytest.mark.parametrize("load", ["bucket", "bed with a tailgate"])
def test_a_small_load_sloshes_under_large_tilts(load):
    shapes, level = LOADS[load]
    haul = Haul(shapes, level)
    haul.rock([(0, 1.0), (0, 0)])
    sides = []
    for roll in (0.9, -0.9, 0.9):
        haul.rock([(0, roll), (0, 0)])
        body = haul.sim.bodies["0"]
        sides.append(np.dot(body.torque[:2], (math.cos(haul.yaw), math.sin(haul.yaw))) / body.force[2])
    assert np.all(np.multiply(sides, (-1, 1, -1)) > 0.05)


def test_a_bed_that_has_tipped_is_heaped_as_high_again():
    haul = Haul(*LOADS["bed"])
    full = haul.rock([])
    assert haul.rock([(-0.7, 0), (0, 0)]) < 0.6 * full
    haul.heap()
    assert haul.rock([]) == pytest.approx(full, rel=0.03)


@pytest.mark.parametrize("load", LOADS)
def test_a_save_in_the_middle_of_a_rock_goes_on_the_same_way(load):
    haul = Haul(*LOADS[load], cell_size=0.1)
    haul.rock([(0.3, 0.2)])
    original, results = haul.sim, []
    for haul.sim in pickle.loads(pickle.dumps(original)), original:
        haul.rock([(0.31, 0.2), (-0.3, 0.1)])
        results.append(fingerprint(haul.sim))
    assert results[0] == results[1]
