"""Buckets, beds and blades that meet, come and go."""

import math

import numpy as np
import pytest
from machines import open_box
from worksite import Scoop, Worksite, at, dozer_blade, dozer_pass, dump_bed, path_through, pose_of, turned

from soilsim_core import Mesh, Pose, Simulator, Soil, Terrain

SCOOP = Scoop()
WALL = Mesh([(0, -2, 0), (0, 2, 0), (0, 2, 2), (0, -2, 2)], [(0, 1, 2), (0, 2, 3)])
TRAY = Mesh([(-2, -2, 0), (2, -2, 0), (2, 2, 0), (-2, 2, 0)], [(0, 1, 2), (0, 2, 3)])


def flat_site(size=16):
    return Simulator(Terrain.flat((size, size), 0.05), Soil())


def move(sim, **waypoints):
    for name, points in waypoints.items():
        sim.follow({name: path_through(points, 0.02)})
    sim.check()


def loaded_bed(start, volume=2.0):
    sim = flat_site()
    bed = sim.add_body("bed", dump_bed(), pose_of(start))
    x, y, _, _, yaw, _ = start
    for along in (1.0, 1.6, 2.2):
        sim.pour((x + along * math.cos(yaw), y + along * math.sin(yaw)), volume / 3)
    return sim, bed


@pytest.mark.parametrize("yaw", [0, 0.6])
@pytest.mark.parametrize("height", [1.9, 3.5])  # with the teeth inside the bed, and well above it
def test_a_bucket_dumps_all_of_its_load_into_a_bed(yaw, height):
    site = Worksite(SCOOP.shape, SCOOP.dig()[0], size=16)
    load = site.move(SCOOP.dig())
    start = at(-1.6 * math.cos(yaw), 5 - 1.6 * math.sin(yaw), 0.5, 0, yaw)
    bed = site.sim.add_body("bed", dump_bed(), pose_of(start))
    over = [at(0, 0, 3.5, SCOOP.level), at(0, 5, 3.5, SCOOP.level, yaw), at(0, 5, height, 1.0, yaw)]
    assert site.move([SCOOP.dig()[-1], *over, at(0, 5, 4, 1.3, yaw)]) == 0
    assert bed.payload_volume == load


def test_a_bucket_digs_in_a_bed():
    sim, bed = loaded_bed(at(-1.6, 0, 1), 3.5)
    before, ground = bed.soil_volume, sim.ledger.ground
    dig = [at(-1, 0, 3.5, 0.6), at(-0.7, 0, 2.2, 0.3), at(0.1, 0, 2, 0), at(0.2, 0, 3.5, SCOOP.level)]
    bucket = sim.add_body("bucket", SCOOP.shape, pose_of(dig[0]))
    move(sim, bucket=dig)
    assert bucket.payload_volume > 0.7 * SCOOP.struck
    assert bed.soil_volume + bucket.soil_volume + sim.ledger.ground - ground == pytest.approx(before)


@pytest.mark.parametrize("height", [0.001, 0.03, 1.0])  # a skip that is dragged, and a truck
@pytest.mark.parametrize("escorted", [False, True])
def test_a_heaped_bed_drives_and_turns_without_spilling_a_grain(height, escorted):
    route = [at(-5, -5, height), at(0, -5, height), at(4, -2, height, 0, 1.5), at(1, -2, height, 0, 3.0)]
    sim, bed = loaded_bed(at(-5, 5, 1), 9.0)
    sim.teleport({"bed": pose_of(route[0])})
    load, path = bed.payload_volume, path_through(route, 0.03)
    paths = {"bed": path}
    if escorted:  # by a body that touches it all the way
        sim.add_body("chassis", TRAY, pose_of(route[0]))
        paths["chassis"] = path
    sim.follow(paths)
    sim.check()
    assert bed.payload_volume == load > 4


@pytest.mark.parametrize("yaw", [0, 0.5])
def test_a_bed_empties_when_it_is_tipped(yaw):
    sim, bed = loaded_bed(at(0, 0, 1, 0, yaw))
    away = at(2 * math.cos(yaw), 2 * math.sin(yaw), 1, -1.1, yaw)
    move(sim, bed=[at(0, 0, 1, 0, yaw), at(0, 0, 1, -1.1, yaw), away])
    assert bed.payload_volume == 0
    assert sim.ledger.ground == pytest.approx(2.0)


@pytest.mark.parametrize("heading", [0, 0.4])
@pytest.mark.parametrize("overlap", [0, 0.1])
def test_two_blades_push_one_heap_and_leave_nothing_at_their_seam(heading, overlap):
    sim = flat_site()
    sim.pour((0, 0), 2.0)
    paths = {}
    for name, y in (("left", 1 - overlap), ("right", overlap - 1)):
        drive = turned([at(-2, y, 0), at(3, y, 0)], heading)
        sim.add_body(name, dozer_blade(2.0), pose_of(drive[0]))
        paths[name] = path_through(drive, 0.021)
    sim.follow(paths)
    sim.check()
    x, y = np.meshgrid(sim.terrain.x, sim.terrain.y, indexing="ij")
    along, across = (
        x * math.cos(heading) + y * math.sin(heading),
        y * math.cos(heading) - x * math.sin(heading),
    )
    assert not sim.heights()[(along < 2.5) & (abs(across) < 1)].any()
    assert sim.heights()[along > 2.5].sum() * 0.05**2 + sim.ledger.carried > 1.5


def clamshell(volume):
    """Two halves, each a floor and three walls, closed round a load."""
    sim = flat_site()
    for name, length in (("front", 0.7), ("back", -0.7)):
        sim.add_body(name, open_box(length, 1.2, 0.6), Pose((0.01, 0, 3)))
    sim.pour((0, 0), volume)
    return sim


def test_a_heaped_load_between_two_bodies_is_carried_whole_and_falls_when_they_part():
    sim = clamshell(3.0)
    load, swing = (
        sim.ledger.carried,
        path_through([at(0.01, 0, 3), at(3, 1.3, 3.5), at(4, 4, 3, 0, 1.57)], 0.02),
    )
    sim.follow({"front": swing, "back": swing})
    assert sim.ledger.carried == load
    sim = sim.copy()
    sim.step({"front": pose_of(at(4, 5, 3, 0, 1.57))})
    sim.check()
    assert sim.bodies["back"].soil_volume < 0.2 * load


def test_a_load_between_two_bodies_goes_along_in_a_teleport_but_for_crumbs_at_the_seam():
    sim = clamshell(0.3)
    sim.teleport(dict.fromkeys(sim.bodies, pose_of(at(4, 4, 3, 0, 1.0))))
    sim.check()
    assert sim.ledger.carried == pytest.approx(0.3, rel=0.005)


def test_soil_squeezed_between_two_walls_is_kept():
    sim = flat_site()
    sim.pour((0, 0), 1.0)
    sim.add_body("a", WALL, Pose((-1.5, 0, 0)))
    sim.add_body("b", WALL, Pose((1.5, 0, 0)))
    sim.step({"a": Pose((0.2, 0, 0)), "b": Pose((-0.2, 0, 0))})
    sim.check()
    assert sim.ledger.ground + sim.ledger.carried == pytest.approx(1.0)


def test_soil_pressed_between_two_trays_is_kept():
    sim = flat_site()
    low = sim.add_body("low", TRAY, Pose((0, 0, 1)))
    sim.pour((0, 0), 0.5)
    sim.add_body("high", TRAY, Pose((0, 0, 3)))
    sim.step({"high": Pose((0, 0, 0.98))})
    sim.check()
    assert low.soil_volume < 0.5
    assert sim.ledger.ground + sim.ledger.carried == pytest.approx(0.5)


@pytest.mark.parametrize("height", [0.0, 2.0])
def test_a_body_that_is_removed_drops_its_load_where_it_was(height):
    sim, _ = loaded_bed(at(-1.6, 3, height))
    sim.remove_body("bed")
    sim.check()
    heights = sim.heights()
    assert (sim.ledger.ground, sim.ledger.carried, list(sim.bodies)) == (pytest.approx(2.0), 0, [])
    assert heights.sum(axis=0) @ sim.terrain.y / heights.sum() == pytest.approx(3, abs=0.05)


def test_a_removed_bucket_drops_its_load_into_the_bed_below_and_the_others_go_on():
    sim = flat_site()
    bucket = sim.add_body("bucket", SCOOP.shape, pose_of(at(0, 0, 4, SCOOP.level)))
    bed = sim.add_body("bed", dump_bed(), Pose((-1, 0, 1)))
    sim.pour((0.6, 0), 0.2)
    load = bucket.payload_volume
    sim.remove_body("bucket")
    sim.step({"bed": Pose((2, 2, 1))})
    assert bed.payload_volume == load == pytest.approx(0.2)
    with pytest.raises(KeyError, match="no body named 'bucket'"):
        sim.remove_body("bucket")
    assert sim.add_body("bucket", SCOOP.shape, Pose((0, -4, 3))).payload_volume == 0


def test_a_hundred_bodies_each_keep_their_own_load():
    sim, spots = flat_site(32), [(3 * i - 14, 3 * j - 14) for i in range(10) for j in range(10)]
    for number, (x, y) in enumerate(spots):
        sim.add_body(str(number), SCOOP.shape, pose_of(at(x, y, 2, SCOOP.level)))
        sim.pour((x + 0.6, y), 0.001 * (number + 1))
    for number in range(0, 100, 2):
        sim.remove_body(str(number))
    sim.check()
    loads = [body.payload_volume for body in sim.bodies.values()]
    assert loads == pytest.approx(0.002 * np.arange(1, 51), abs=1e-6)


def test_a_teleport_takes_the_load_along_and_cuts_nothing():
    site = Worksite(SCOOP.shape, SCOOP.dig()[0])
    load, before = site.move(SCOOP.dig()), site.sim.heights()
    site.sim.add_body("wall", WALL, Pose((3, 0, 1)))
    site.sim.teleport({"tool": pose_of(at(5, 0, 2, SCOOP.level, 2.0))})
    assert site.tool.payload_volume == load
    assert np.array_equal(site.sim.heights(), before)


def test_a_teleport_under_the_ground_displaces_only_what_is_in_the_way_once_the_body_moves():
    site = Worksite(SCOOP.shape, at(-4, 0, 0.5))
    site.sim.teleport({"tool": pose_of(at(3, 0, 0.5))})
    assert not site.sim.heights().any()
    site.move([at(3.001, 0, 0.5)])
    heights = site.sim.heights()
    assert not heights[abs(site.sim.terrain.x) < 1.5].any()
    assert heights[site.sim.terrain.window((3.2, -0.3, 4, 0.3))] == pytest.approx(-0.3, abs=0.001)
    assert site.move([at(3, 0, 0.5), at(4.5, 0, 0.5)]) > 0.5 * SCOOP.struck


@pytest.mark.parametrize("soil", [Soil(), Soil.preset("loam")], ids=["plain", "loam"])
def test_a_jump_deep_into_the_ground_and_back_digs_no_pit(soil):
    above = at(0, 0, 3, SCOOP.level)
    site = Worksite(SCOOP.shape, above, soil=soil)
    site.sim.pour((0.5, 0), 0.3)
    for waypoint in (at(3, 0, -3, SCOOP.level), above):
        site.sim.teleport({"tool": pose_of(waypoint)})
        site.sim.check()
    assert site.tool.payload_volume == pytest.approx(0.3, rel=0.02)
    assert site.sim.heights().min() > -0.3


def test_a_removed_body_does_not_answer_for_another_of_its_name():
    sim = flat_site()
    removed = sim.add_body("tray", TRAY, Pose((0, 0, 1)))
    sim.remove_body("tray")
    sim.add_body("tray", TRAY, Pose((0, 0, 2)))
    with pytest.raises(KeyError, match="removed"):
        _ = removed.pose


@pytest.mark.parametrize("seed", range(4))
def test_bodies_that_are_far_apart_end_the_same_in_any_order(seed):
    paths = {
        "bucket": path_through(turned(Scoop().cycle(), seed), 0.03),
        "blade": path_through(turned(dozer_pass(), 1 + seed), 0.03) + np.array([13, 0, 0, 0, 0, 0, 0]),
    }

    def worked(order):
        sim = Simulator(Terrain.flat((36, 14), 0.05), Soil.preset("loam"), seed)
        poses = {name: (Pose(row[:3], row[3:]) for row in rows) for name, rows in paths.items()}
        sim.add_body("bucket", Scoop().shape, next(poses["bucket"]))
        sim.add_body("blade", dozer_blade(), next(poses["blade"]))
        for name in order:
            sim.step({name: next(poses[name])})
        sim.check()
        return sim.heights().tobytes(), [(body.work, *body.force) for body in sim.bodies.values()]

    in_turn = [name for name, rows in paths.items() for _ in rows[1:]]
    assert worked(np.random.default_rng(seed).permutation(in_turn).tolist()) == worked(in_turn)


def test_bodies_that_are_far_apart_end_the_same_in_one_step_as_in_a_step_each():
    cycle = path_through(SCOOP.cycle(), 0.03)
    paths = {
        str(k): np.pad(cycle, ((40 * k, 80 - 40 * k), (0, 0)), "edge")
        + np.array([12 * k - 12, 0, 0, 0, 0, 0, 0])
        for k in range(3)
    }
    together = Simulator(Terrain.flat((36, 14), 0.05), Soil.preset("loam"))
    for name, rows in paths.items():
        together.add_body(name, SCOOP.shape, Pose(rows[0, :3], rows[0, 3:]))
    in_turn = together.copy()
    together.follow(paths)
    for name, rows in reversed(paths.items()):
        in_turn.follow({name: rows})
    assert np.array_equal(together.heights(), in_turn.heights())
    assert [body.work for body in together.bodies.values()] == [body.work for body in in_turn.bodies.values()]


def test_bodies_that_start_far_apart_and_meet_within_a_step_move_together():
    """Had the bucket gone first, its load would have fallen on the ground before the tray came."""
    sim = flat_site(40)
    sim.add_body("bucket", SCOOP.shape, pose_of(at(0, 0, 3, SCOOP.level)))
    tray = sim.add_body("tray", TRAY, Pose((-12, 0, 0.5)))
    sim.pour((0.5, 0), 0.3)
    sim.step({"bucket": pose_of(at(0, 0, 3, 1.4)), "tray": Pose((12, 0, 0.5))})
    assert tray.soil_volume > 0.1


def test_pouring_and_adding_leave_a_distant_body_exactly_as_it_is():
    site = Worksite(SCOOP.shape, SCOOP.dig()[0], size=20, soil=Soil.preset("loam"))
    site.move(SCOOP.dig()[:3])
    force = site.tool.force
    site.sim.pour((8, 8), 0.5)
    site.sim.add_body("blade", dozer_blade(), Pose((-8, 8, 0)))
    site.sim.remove_body("blade")
    assert np.array_equal(site.tool.force, force)
