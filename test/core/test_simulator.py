"""The Python API, as the docs describe it."""

import doctest
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from worksite import Scoop, Worksite, at, dozer_blade, dozer_pass, path_through, plate, pose_of

from soilsim_core import Blade, Bucket, Mesh, Pose, Simulator, Soil, Terrain, simulator, terrain

SCOOP = Scoop()
ROOT = Path(__file__).parents[2]


def test_heights_are_indexed_by_x_then_y():
    ground = Terrain.flat(size=(4, 2), cell_size=0.1, center=(10, -5))
    sim = Simulator(ground, Soil())
    sim.pour((11.25, -5.45), 0.05)
    heights = sim.heights()
    i, j = np.unravel_index(heights.argmax(), heights.shape)
    assert heights.shape == (40, 20)
    assert (ground.x[i], ground.y[j]) == pytest.approx((11.25, -5.45))


def test_simulators_share_a_terrain_and_not_their_soil():
    ground = Terrain.flat((4, 4), 0.1)
    Simulator(ground, Soil()).pour((0, 0), 1.0)
    assert not Simulator(ground, Soil()).heights().any()


def test_a_body_left_out_of_a_step_holds_its_pose():
    site = Worksite(SCOOP.shape, at(0, 0, 2, 0.3))
    other = site.sim.add_body("other", dozer_blade(), Pose((3, 0, 1)))
    site.sim.step({"other": Pose((4, 0, 1))})
    assert site.sim.bodies == {"tool": site.tool, "other": other}
    assert (site.tool.pose, other.pose) == (pose_of(at(0, 0, 2, 0.3)), Pose((4, 0, 1)))


def test_a_step_takes_the_shortest_rotation_whatever_the_sign_of_the_quaternion():
    site = Worksite(SCOOP.shape, at(0, 0, 2, SCOOP.level))
    site.sim.pour((0.5, 0), 0.1)
    site.sim.step({"tool": Pose((0, 0, 2), [-part for part in site.tool.pose.orientation])})
    assert site.tool.payload_volume == pytest.approx(0.1)


def test_the_width_is_across_the_mid_plane_whichever_way_that_lies():
    sideways = Bucket(joint=(0, 0, 0), base=(0, 0, -1), teeth=(0, 1.4, -1), width=1.2)
    assert np.ptp(sideways.vertices, axis=0) == pytest.approx((1.2, 1.4, 1.0))


@pytest.mark.parametrize("error", [0, 1e-17, 1e-6])
def test_a_flat_blade_lies_along_y_whatever_the_rounding(error):
    blade = Blade(joint=(0, 0, 0.5), base=(0, error, 1), teeth=(0, 0, 0), width=3)
    assert np.ptp(blade.vertices, axis=0) == pytest.approx((0, 3, 1), abs=1e-5)


def test_pours_of_less_than_a_quantum_add_up():
    sim = Simulator(Terrain.flat((10, 10), cell_size=1.0), Soil())
    for _ in range(1000):
        sim.pour((0, 0), 0.0004)
    assert sim.heights().sum() == pytest.approx(0.4, abs=0.001)


def test_follow_gives_what_the_same_steps_give():
    path = path_through(SCOOP.cycle(), spacing=0.03)
    followed, stepped = (Worksite(SCOOP.shape, SCOOP.cycle()[0]).sim for _ in range(2))
    followed.follow({"tool": path})
    for row in path:
        stepped.step({"tool": Pose(row[:3], row[3:])})
    assert np.array_equal(followed.heights(), stepped.heights())


@pytest.mark.parametrize("gap", [0.2, 5.0], ids=["side by side", "far apart"])
def test_follow_records_what_the_bodies_read_after_each_step(gap):
    path = path_through(SCOOP.cycle(), spacing=0.013)
    paths = {"second": path + np.array([0, SCOOP.width + gap, 0, 0, 0, 0, 0]), "tool": path}
    stepped = Worksite(SCOOP.shape, SCOOP.cycle()[0], size=20, soil=Soil.preset("loam")).sim
    stepped.add_body("second", SCOOP.shape, Pose(paths["second"][0, :3], path[0, 3:]))
    recordings = stepped.copy().follow(paths, record=True)
    assert list(recordings) == ["second", "tool"]
    assert abs(recordings["tool"].force).max() > 1000

    for row in range(len(path)):
        stepped.step({name: Pose(rows[row, :3], rows[row, 3:]) for name, rows in paths.items()})
        for name, recording in recordings.items():
            for part in "force", "torque", "payload_volume", "payload_mass", "work":
                assert np.array_equal(getattr(recording, part)[row], getattr(stepped.bodies[name], part))


def test_follow_records_only_if_it_is_asked_to_and_takes_empty_paths():
    sim = Worksite(SCOOP.shape, SCOOP.cycle()[0]).sim
    assert sim.follow({"tool": path_through(SCOOP.dig(), 0.1)}) is None
    assert sim.follow({"tool": np.empty((0, 7))}, record=True)["tool"].force.shape == (0, 3)
    assert sim.follow({}, record=True) == {}


def test_reading_the_force_at_every_step_changes_no_result():
    path = path_through(SCOOP.dig()[:4], spacing=0.004)
    read, unread = (Worksite(SCOOP.shape, SCOOP.dig()[0], soil=Soil.preset("loam")) for _ in range(2))
    read.sim.follow({"tool": path}, record=True)
    unread.sim.follow({"tool": path})
    assert (read.tool.work, *read.tool.force) == (unread.tool.work, *unread.tool.force)


def test_a_force_does_not_depend_on_when_it_is_read_though_the_ground_far_ahead_changes():
    forces = []
    for is_read_first in False, True:
        site = Worksite(plate(), at(0, 0, 0.1), soil=Soil.preset("loam"))
        site.move([at(0, 0, -1.5), at(0.015, 0, -1.5)])
        if is_read_first:
            assert site.tool.force[0] < -10_000
        site.sim.pour((2.5, 0), 0.2)
        forces.append((*site.tool.force, site.tool.work))
    assert forces[0] == forces[1]


def test_a_mesh_that_is_added_again_works_as_a_new_one_does_at_any_cell_size():
    def load(shape, cell_size):
        return Worksite(shape, SCOOP.dig()[0], cell_size).move(SCOOP.dig())

    shape = Scoop().shape
    for cell_size in 0.05, 0.1, 0.05:
        assert load(shape, cell_size) == load(Mesh(shape.vertices, shape.faces), cell_size) > 0


def test_an_interrupt_stops_a_long_call_and_leaves_a_valid_state():
    site = Worksite(dozer_blade(), dozer_pass()[0])
    endless = np.tile(path_through([*dozer_pass(), at(0, 0, 2)], spacing=10), (100_000, 1))
    endless[-1, 2] = 50

    def interrupt(*_):
        if site.sim.ledger.ground:
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            site.sim.follow({"tool": endless})
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    site.sim.check()
    assert site.tool.pose.position[2] < 50
    site.move(dozer_pass())


def test_simulators_on_threads_give_what_they_give_alone():
    def work(seed):
        site = Worksite(SCOOP.shape, SCOOP.cycle()[0], seed=seed)
        site.move(SCOOP.cycle())
        return site.sim.heights().tobytes()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [work(seed) for seed in range(4)]


def test_another_thread_sees_only_whole_steps():
    site = Worksite(SCOOP.shape, SCOOP.cycle()[0])

    def work():
        for row in path_through(SCOOP.cycle(), spacing=0.2):
            site.sim.step({"tool": Pose(row[:3], row[3:])})

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while not working.done():
            ledger = site.sim.ledger
            assert ledger.ground == -ledger.carried
        working.result()


@pytest.mark.parametrize("module", [simulator, terrain])
def test_the_examples_in_docstrings(module):
    result = doctest.testmod(module)
    assert result.attempted > 0 == result.failed


@pytest.mark.parametrize("page", ["README.md", "docs/reference/python.md", "docs/guides/saving.md"])
def test_the_examples_in_the_docs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)), names)
    names["sim"].check()
    assert names["sim"].heights().any()
