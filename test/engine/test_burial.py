"""A body that is put into the ground changes nothing, until it moves or is disturbed."""

import pickle
from dataclasses import astuple

import numpy as np
import pytest
from random_work import fingerprint, random_pose, random_shape, random_soil, random_terrain
from worksite import Scoop, Worksite, at, dozer_blade, dozer_pass, plate, pose_of, turned

from soilsim_core import Mesh, Pose, Simulator, Soil, Terrain

SCOOP = Scoop()
LOAM = Soil.preset("loam")
ABOVE = at(0, 0, 3, SCOOP.level)


def block(*size):
    box = pytest.importorskip("trimesh").creation.box(size)
    return Mesh(box.vertices, box.faces)


def site_of(sim):
    return sim.heights().tobytes(), sim.loose_depths().tobytes(), astuple(sim.ledger)


def jump(sim, *waypoints):
    for waypoint in waypoints:
        sim.teleport({"tool": pose_of(waypoint)})
        sim.check()


def loaded_site():
    site = Worksite(SCOOP.shape, SCOOP.dig()[0], soil=LOAM)
    assert site.move([*SCOOP.dig(), ABOVE]) > 0.8 * SCOOP.struck
    return site


@pytest.mark.parametrize("seed", range(40))
def test_any_tool_that_starts_and_jumps_underground_leaves_any_site_as_it_was(seed):
    random = np.random.default_rng(seed)
    sim = Simulator(random_terrain(random), random_soil(random))
    i, j = random.choice(np.argwhere(np.isfinite(sim.heights())))
    sim.pour((sim.terrain.x[i], sim.terrain.y[j]), 0.3)
    before = site_of(sim), sim.revision

    def underground():
        x, y, _ = (pose := random_pose(random)).position
        return Pose((x / 2, y / 2, -(10 ** random.uniform(-2, 1.9))), pose.orientation)

    tool = sim.add_body("tool", random_shape(random) if seed % 3 else block(1.5, 1, 0.7), underground())
    for _ in range(seed % 4):
        sim.step({"tool": tool.pose})
        sim.teleport({"tool": underground()})
        sim.follow({"tool": [[*tool.pose.position, *tool.pose.orientation]] * 3})
        sim.check()
    if seed % 2:
        sim.remove_body("tool")
    else:
        sim.teleport({"tool": Pose((0, 0, 10))})
    sim.check()
    assert (site_of(sim), sim.revision) == before


@pytest.mark.parametrize(
    ("path", "link"), [("zx200/zx200.urdf", "link6"), ("d37pxi/d37pxi24.urdf", "blade_link")]
)
@pytest.mark.parametrize("cell_size", [0.025, 0.1])
def test_so_does_a_real_machine_s_tool(shared, path, link, cell_size):
    site = Worksite(Mesh.from_urdf(shared / "data/machines" / path, link), at(0, 0, 4), cell_size, soil=LOAM)
    before = site_of(site.sim)
    jump(site.sim, at(0, 0, -5, 1, 0.4), at(1, 0, -0.2, 2, 3), at(0, 0, 4))
    assert site_of(site.sim) == before


@pytest.mark.parametrize("depth", [0.1, 0.8, 5])
@pytest.mark.parametrize("pitch", [SCOOP.level, 2.5])
def test_a_load_goes_in_and_comes_out_whole(depth, pitch):
    site = loaded_site()
    before, force = site_of(site.sim), site.tool.force
    jump(site.sim, at(3, 2, -depth, pitch, 1), at(-3, 2, -depth, pitch), ABOVE)
    assert site_of(site.sim) == before
    assert site.tool.force == pytest.approx(force)


def test_a_copy_a_pickle_and_a_save_can_jump_out_too(tmp_path):
    sim = loaded_site().sim
    before = site_of(sim)
    jump(sim, at(3, 2, -5))
    sim.save(tmp_path / "site.soilsim")
    for twin in (sim.copy(), pickle.loads(pickle.dumps(sim)), Simulator.load(tmp_path / "site.soilsim")):
        assert fingerprint(twin) == fingerprint(sim)
        jump(twin, ABOVE)
        assert site_of(twin) == before


def test_a_removed_body_leaves_only_its_load():
    site = loaded_site()
    before, load = site.sim.heights(), site.tool.soil_volume
    loose = site.sim.loose_depths().sum() * 0.05**2
    jump(site.sim, at(3, 3, -5, SCOOP.level))
    site.sim.remove_body("tool")
    site.sim.check()
    assert (site.sim.heights() >= before).all()
    assert site.sim.loose_depths().sum() * 0.05**2 == pytest.approx(loose + load)


def test_a_whole_machine_may_jump_in_and_out():
    """Only the gate reaches the ground, but the load on the floor leans on it."""
    sim, floor = Simulator(Terrain.flat((8, 8), 0.05), LOAM), block(2, 2, 0.1)
    sim.add_body("floor", Mesh(np.add(floor.vertices, (-1, 0, 1)), floor.faces), Pose((0, 0, 1)))
    sim.add_body("gate", plate(2.0), Pose((0, 0, 1)))
    sim.pour((-0.2, 0), 0.1)
    before = site_of(sim)
    for z in (-0.5, -6):
        sim.teleport(dict.fromkeys(sim.bodies, Pose((0, 0, z))))
        sim.check()
        assert site_of(sim) == before
    sim.teleport(dict.fromkeys(sim.bodies, Pose((0, 0, 1))))
    assert site_of(sim) == before


@pytest.mark.parametrize("depth", [5, 50])
def test_one_that_the_ground_covers_is_woken_neither_by_noise_nor_by_work_above_it(depth):
    def worked(is_buried):
        sim, random = Simulator(Terrain.flat((12, 12), 0.05), LOAM), np.random.default_rng(0)
        if is_buried:
            sim.add_body("tool", SCOOP.shape, Pose((0, 0, -depth)))
            for position in random.normal((0, 0, -depth), 0.01, (20, 3)):
                sim.step({"tool": Pose(position)})
        sim.pour((1.6, 0), 0.01)
        if is_buried:
            jump(sim, ABOVE)
        return site_of(sim)

    assert worked(is_buried=True) == worked(is_buried=False)


def test_tiny_steps_add_up_to_wake_it():
    site = Worksite(dozer_blade(), at(0, 0, -0.1), soil=LOAM)
    site.move([at(0, 0, -0.1), at(0.001, 0, -0.1)], spacing=1e-6)
    assert site.sim.heights().min() < -0.09


def test_work_elsewhere_goes_on_and_does_not_wake_it():
    site = Worksite(dozer_blade(), dozer_pass()[0], size=16, soil=LOAM)
    site.sim.add_body("buried", block(1, 1, 1), Pose((0, 6, -2)))
    site.move(dozer_pass())
    site.sim.pour((0, -5), 1)
    site.sim.remove_body("buried")
    beside = site.sim.terrain.window((-8, 4, 8, 8))
    assert not site.sim.heights(beside).any()
    assert not site.sim.loose_depths(beside).any()
    assert site.sim.heights().min() < -0.1


@pytest.mark.parametrize("heading", [0, 0.5])
@pytest.mark.parametrize("source", ["pour", "blade"])
def test_a_wall_that_was_set_in_the_ground_holds_back_soil(source, heading):
    dozing = turned([at(-4.6, 0, 0.1), at(-4, 0, -0.1), at(-0.6, 0, -0.1)], heading)
    sim = (site := Worksite(dozer_blade(), dozing[0], size=14)).sim
    sim.add_body("wall", plate(12.0, length=4.0), pose_of(at(0, 0, -0.002, 0, heading)))
    if source == "pour":
        sim.pour((-1.5 * np.cos(heading), -1.5 * np.sin(heading)), 15)
    else:
        site.move(dozing)
    sim.check()
    x, y = np.meshgrid(sim.terrain.x, sim.terrain.y, indexing="ij")
    beyond = x * np.cos(heading) + y * np.sin(heading)
    assert sim.heights()[beyond < 0].max() > 0.4
    assert sim.heights()[beyond > 0.05].max() < 0.01  # its own foot displaces a little


@pytest.mark.parametrize("soil", [Soil(), LOAM], ids=["plain", "loam"])
def test_one_that_digs_its_way_out_comes_up_with_a_load_and_exact_books(soil):
    site = Worksite(SCOOP.shape, ABOVE, soil=soil)
    jump(site.sim, at(0, 0, -2, SCOOP.level))
    load = site.move([at(0, 0, -2, SCOOP.level), ABOVE])
    assert SCOOP.struck * 0.8 < load < SCOOP.heaped(soil.repose_angle) * 1.1
    assert site.sim.ledger.ground == pytest.approx(-site.sim.ledger.carried, abs=1e-12)
    assert site.tool.work > 0


def test_one_that_has_stirred_underground_jumps_out_without_the_soil_above_it():
    site = Worksite(SCOOP.shape, at(0, 0, -3, SCOOP.level))
    assert site.move([at(x, 0, -3, SCOOP.level) for x in (0.045, 0.055)]) > 5 * SCOOP.struck
    jump(site.sim, ABOVE)
    assert site.tool.soil_volume < 0.01
    assert site.sim.heights().min() > -0.3
