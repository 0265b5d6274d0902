"""When a sensor is read, and that its stamp, its pose and the site agree."""

from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest
from samples import SECOND, VALUES, yawed

from soilsim_core import Surface
from soilsim_ros.config.parameters import read_settings
from soilsim_ros.session.commands import Commands
from soilsim_ros.session.sensors.feed import SensorFeed
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.transform import Transform

STEP = SECOND // 100
LIDAR = {"sensors": ["eye"], "eye.type": "lidar", "eye.rings": 16, "eye.columns": 90, "eye.frame": "map"}
LIDAR |= {"eye.offset": [0.0, 0.0, 4.0], "eye.elevations": [-1.4, -0.4], "terrain.cell_size": 0.1}
DIGGER = {"bodies": [], "machines": ["digger"], "digger.preset": "excavator", "soil.preset": "loam"}


class Session:
    def __init__(self, values, site=VALUES):
        self.simulation = Simulation(read_settings(site | LIDAR | values), lambda _: None)
        self.now, self.readings, self.gate = 0, [], Event()
        self.gate.set()
        self.feed = SensorFeed(self.simulation, "eye", self._deliver)

    def _deliver(self, reading):
        self.gate.wait()
        self.readings.append(reading)

    @property
    def stamps(self):
        """In steps."""
        return [reading.stamp // STEP for reading in self.readings]

    def run(self, steps, tf=lambda step: []):
        """`tf` gives the parent, the child, the step and the transform of each link that comes at a step."""
        for _ in range(steps):
            links = [(*frames, step * STEP, pose) for *frames, step, pose in tf(self.now // STEP)]
            self.simulation.tf.receive(links, self.now, static=False)
            self.simulation.advance(self.now)
            self.feed.advance(self.now, waits=self.gate.is_set())
            if self.gate.is_set():
                self.feed.finish()
            self.now += STEP


def bucket_at(step):
    return Transform(-3.0 + step / 20, 0.0, 2.0)


def cab_at(step):
    return yawed(step / 50, y=step / 100)


def test_a_mast_keeps_its_rate_by_the_clock_and_reads_nothing_while_that_stands():
    session = Session({"eye.rate": 30.0})
    session.run(101)
    assert (len(session.stamps), session.stamps[:4], session.stamps[-1]) == (31, [0, 4, 7, 10], 100)
    session.feed.advance(100 * STEP)
    session.feed.finish()
    assert (len(session.stamps), session.feed.report(session.now).message) == (31, "OK")


@pytest.mark.parametrize(("bucket_lag", "cab_lag"), [(0, 0), (7, 0), (0, 25)])
def test_bodies_are_seen_where_tf_has_them_at_the_stamp_whichever_comes_late(bucket_lag, cab_lag):
    def tf(step):
        links = [("bucket_link", step - bucket_lag, bucket_at), ("cab", step - cab_lag, cab_at)]
        return [("map", child, at, pose(at)) for child, at, pose in links if at >= 0]

    session = Session({"eye.frame": "cab"})
    session.run(100, tf)
    assert session.stamps[-4:] == [step for step in range(0, 100 - max(bucket_lag, cab_lag), 10)][-4:]
    for step, (_, scan) in zip(session.stamps[-4:], session.readings[-4:], strict=True):
        steel = scan.points.reshape(-1, 3)[scan.hits.surfaces == Surface.BODY]
        x, y, z = (bucket_at(step).inverse() @ cab_at(step) @ Transform(z=4.0)).apply_to_all(steel).T
        assert len(steel) > 20
        assert (
            np.min([abs(x), abs(abs(y) - 0.6), abs(z + 1)], axis=0).max() < 1e-4
        )  # its back, sides or floor


def test_a_body_that_falls_silent_holds_a_mast_up_only_for_max_gap():
    session = Session({"max_gap": 0.3})
    session.run(71, lambda step: [("map", "bucket_link", step, bucket_at(step))] * (step <= 15))
    assert session.stamps == [0, 10, 49, 50, 60, 70]


def test_a_slow_reading_makes_it_skip_and_count_the_next_ones():
    session = Session({})
    session.gate.clear()
    session.run(35)
    session.gate.set()
    session.run(10)
    report = session.feed.report(session.now)
    assert (session.stamps, report.message, report.values["skipped readings"]) == (
        [0, 40],
        "skipping readings",
        "3",
    )
    assert session.feed.report(session.now).message == "OK"


def test_noise_depends_on_the_seed_and_the_stamp_alone():
    def ranges(seed, start):
        session = Session({"eye.noise": 0.05, "seed": seed})
        session.now = start * STEP
        session.run(21 - start)
        return [reading.values.ranges[0] for reading in session.readings]

    first, _, last = ranges(1, 0)
    assert np.array_equal(last, ranges(1, 20)[0])
    assert np.std([last - first, last - ranges(2, 20)[0]], axis=1) == pytest.approx([0.07, 0.07], abs=0.02)


def test_it_sees_a_pour_a_reset_and_a_load_and_starts_again_when_time_goes_back(tmp_path):
    session = Session({"save_folder": str(tmp_path)})
    commands = Commands(session.simulation, lambda: session.now)
    other = Session({"terrain.size": [9.0, 9.0], "soil.preset": "sand"}).simulation.simulator
    other.pour((0, 0), 3.0)
    other.save(tmp_path / "other.soilsim")
    session.run(1)
    session.simulation.site.pour(0.0, 0.0, 3.0)
    session.run(12)
    commands.reset(None)
    session.run(1)
    commands.load(SimpleNamespace(name="other"))
    session.run(1)
    session.now = 0
    session.run(1)
    assert session.stamps == [0, 10, 13, 14, 0]
    assert [scan.points[0, 0, 2] > -3.9 for _, scan in session.readings] == [False, True, False, True, True]


def test_a_frame_that_is_missing_or_out_of_reach_is_reported():
    session = Session({"eye.frame": "cab"})
    session.run(3, lambda step: [("map", "cabin", step, Transform())])
    assert "does not connect 'cab' to 'map' (frames: cabin, map)" in session.feed.report(session.now).message
    session.run(
        1, lambda step: [("map", "far", step, Transform(9e11)), ("far", "cab", step, Transform(9e11))]
    )
    assert "cannot be read where it is" in session.feed.obstacle(session.now)
    assert session.readings == []


def test_it_waits_for_a_site_from_a_topic():
    session = Session({}, site={"terrain.point_cloud": "scan"})
    session.run(1)
    assert (session.readings, session.feed.report(0).message) == ([], "waiting for the site")


def test_a_frame_that_is_fixed_to_a_driven_link_needs_no_tf_from_the_machine():
    pytest.importorskip("mujoco")
    session = Session({"eye.frame": "bracket"}, site=DIGGER)
    session.simulation.tf.receive([("digger/cab_link", "bracket", 0, Transform(y=1.0))], 0, static=True)
    session.run(11)
    hits = session.readings[-1].values.hits
    assert session.stamps == [0, 10]
    assert {"digger/cab_link", "digger/boom_link"} <= {hits.names[each] for each in hits.owners if each >= 0}
