"""What `soilsim replay` makes of a bag. test/ros/test_replay_live.py holds it to the real node."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from landxml_writing import landxml, pad, surface
from recordings import (
    JUMPS,
    MOTIONS,
    START,
    TWO_BODIES,
    Player,
    crossing,
    drag,
    link,
    merged,
    stamp,
    still,
    then,
    tool,
)
from samples import SECOND, URDF, VALUES, bucket
from vehicles import SINKAGE, TRACKED, curve

pytest.importorskip("rosbags")

from replaying import RESULTS, bag_of, clock, cloud, description, on_tf, replayed, run, static, table
from rosbags.rosbag2 import Reader

from soilsim_core import Terrain
from soilsim_ros.replay import message_types
from soilsim_ros.replay.remapping import NameResolver
from soilsim_ros.tf.transform import Transform

pytestmark = pytest.mark.usefixtures("in_tmp_path")

DRAG = tool(drag())
EPOCH = 1_750_000_000 * SECOND
SCOOP = {"bodies": ["scoop"], **bucket("scoop", "bucket_link")}


@pytest.fixture(scope="module")
def dragged():
    player = Player().play(DRAG)
    assert player.simulator.ledger.carried > 0.1
    return player


@pytest.mark.parametrize(
    ("storage", "compression", "target"),
    [
        *((storage, mode, "bag") for storage in ("mcap", "sqlite3") for mode in ("none", "file", "message")),
        ("mcap", "storage", "bag/bag.mcap"),
        ("sqlite3", "none", "bag/bag.db3"),
        ("mcap", "none", "bag/metadata.yaml"),
    ],
)
def test_every_kind_of_bag_gives_the_same_soil(dragged, storage, compression, target):
    bag_of(on_tf(DRAG), storage=storage, compression=compression)
    assert dragged.is_like(replayed(target))


def test_a_split_bag_is_played_through(dragged):
    bag = bag_of(on_tf(DRAG))
    (bag / "bag.mcap").unlink()
    for name, part in {"bag_9": DRAG[:100], "bag_10": DRAG[100:]}.items():
        shutil.move(bag_of(on_tf(part), name) / f"{name}.mcap", bag)
    metadata = yaml.safe_load((bag / "metadata.yaml").read_text())
    metadata["rosbag2_bagfile_information"]["relative_file_paths"] = ["bag_9.mcap", "bag_10.mcap"]
    (bag / "metadata.yaml").write_text(yaml.safe_dump(metadata))
    assert dragged.is_like(replayed(bag))


def test_tf_is_read_from_a_namespace(dragged):
    moving = on_tf(link("odom", "bucket_link", drag()), "/left/tf")
    placed = static(0, "map", "odom", Transform(), "/left/tf_static")
    bag = bag_of([placed, *moving, *on_tf(tool(drag(3.0)))])
    rules = "-r", "__ns:=/left", "-r", "/tf:=tf", "--remap", "/tf_static:=/left/tf_static"
    assert np.array_equal(replayed(bag, VALUES, *rules).heights(), dragged.simulator.heights())


def test_names_are_resolved_as_in_ros():
    names = NameResolver(
        ["__ns:=/a/b", "__node:=pit", "scan:=/lidar", "/a/b/scan:=/second", "/lidar:=/chained"]
    )
    assert names.node == "/a/b/pit"
    topics = [names.topic(name) for name in ("/tf", "map", "~/map", "scan", "/a/b/scan")]
    assert topics == ["/tf", "/a/b/map", "/a/b/pit/map", "/lidar", "/lidar"]


def test_a_later_parameter_file_wins_and_may_name_the_node():
    Path("more.yaml").write_text("/left/soilsim: {ros__parameters: {soil: {density: 2000}}}")
    options = "--params-file", "more.yaml", "-r", "__ns:=/left"
    assert replayed(bag_of(on_tf(DRAG)), VALUES | {"soil.density": 1000}, *options).soil.density == 2000


@pytest.mark.parametrize(("robot", "recorder"), [(EPOCH, 0), (0, EPOCH)], ids=["behind", "ahead"])
def test_no_pose_is_lost_when_the_recorder_has_another_clock(robot, recorder):
    recording = tool(drag(), rate=1200)  # more than could wait in the tree
    stamped = [(arrival, [(*names, when + robot, pose)]) for arrival, [(*names, when, pose)] in recording]
    assert Player().play(recording).is_like(replayed(bag_of(on_tf(stamped, shift=recorder))))


def test_a_stray_pose_from_the_future_digs_nothing():
    recording = merged(DRAG, tool(still(3.0, 3.0, -0.5), 900, 900, delay=-898))
    assert Player().play(recording).is_like(replayed(bag_of(on_tf(recording))))
    assert table()["time_s"][-1] < 5


def test_the_bags_clock_shows_a_short_step_back_in_time(capsys):
    """It is too short for TF alone to tell from samples that are late."""
    recording = then(tool(drag(), 0, 2), tool(drag(3.0), 1.9, 4))
    ticks = [clock(arrival + EPOCH, samples[0][2]) for arrival, samples in recording]
    bag = bag_of(ticks + on_tf(recording, shift=EPOCH))
    replayed(bag, VALUES | {"use_sim_time": True})
    assert "TF went back by 0.10 s" in capsys.readouterr().err
    replayed(bag, VALUES, "--overwrite")
    assert "TF went back" not in capsys.readouterr().err


@pytest.mark.parametrize("ticks", [[], [clock(0, stamp(1))]], ids=["missing", "stopped"])
def test_sim_time_with_no_running_clock_still_plays_to_the_end(dragged, ticks):
    assert dragged.is_like(replayed(bag_of(ticks + on_tf(DRAG)), VALUES | {"use_sim_time": True}))


def test_a_pause_lets_each_body_finish_as_it_would_live():
    """The simulator stops for a minute while one body's TF is a second behind the other's."""
    recording = [
        (arrival + 60 * SECOND * (arrival > stamp(3.5)), each) for arrival, each in crossing((0, 0, 1))
    ]
    live = Player(TWO_BODIES).play([each for each in recording if each[0] <= stamp(3.5)])
    for tick in range(6000):
        live.simulation.advance(stamp(3.5 + tick / 100))
    live.play([each for each in recording if each[0] > stamp(3.5)]).simulation.finish()
    assert not live.is_like(Player(TWO_BODIES).play(crossing((0, 0, 1))).simulator)
    assert live.is_like(replayed(bag_of(on_tf(recording)), TWO_BODIES))


def test_stamps_that_loop_dig_on_and_time_in_the_table_goes_on():
    first = merged(tool(drag(), 0, 2), link("map", "other_link", drag(0.0), 2, 4))
    recording = then(first, merged(tool(drag(3.0), 0, 2), link("map", "other_link", drag(5.0), 2, 4)))
    live = Player(TWO_BODIES).play(recording)
    live.simulation.finish()
    assert live.is_like(replayed(bag_of(on_tf(recording)), TWO_BODIES))
    columns = table()
    assert np.diff(columns["stamp_s"]).min() < -3.9
    assert np.diff(columns["time_s"]).min() >= 0
    assert columns["time_s"][-1] == pytest.approx(8, abs=0.1)


def test_a_body_takes_its_shape_from_the_bag(capsys):
    broken = description(0, "<robot", "/left/robot_description")
    bag = bag_of(
        [broken, description(stamp(1), URDF), static(0, "map", "bed", Transform(z=3.0)), *on_tf(DRAG)]
    )
    bed = replayed(bag, VALUES | {"bodies": ["scoop", "bed"]}, "-r", "__ns:=/left").bodies["bed"]
    assert np.ptp(bed.shape.vertices, axis=0)[:2] == pytest.approx([4, 3])
    assert "/left/robot_description will not do" in capsys.readouterr().err
    payloads = table()["bed.payload_m3"]
    assert np.isnan(payloads[0])
    assert payloads[-1] == 0


def test_the_site_is_the_first_cloud_that_tf_can_place():
    lidar = link("map", "lidar", still(z=2.0), -2, 4, delay=0.6)
    scans = [cloud(stamp(time), "lidar", stamp(time), -2.0 + (time > 0)) for time in np.arange(-4, 2, 0.1)]
    values = SCOOP | {"terrain.point_cloud": "scan", "terrain.cell_size": 0.05}
    result = replayed(bag_of(scans + on_tf(merged(lidar, DRAG))), values)
    assert np.nanmax(np.abs(result.terrain.heights())) == 0
    assert table()["stamp_s"][0] == START / SECOND
    assert result.ledger.carried > 0.1


@pytest.mark.parametrize(
    ("folder", "values", "size"),
    [
        ("grid_map/grid_map_bag", {"terrain.grid_map": "survey"}, (1.2, 3.6)),
        ("static_terrain", {"terrain.point_cloud": "survey", "terrain.cell_size": 0.25}, (76, 129)),
    ],
)
def test_a_real_recorders_survey_is_a_site(shared, folder, values, size):
    with Reader(shared / "data/sites" / folder) as reader:
        connection, _, data = next(reader.messages())
    survey = message_types.typestore().deserialize_cdr(data, connection.msgtype)
    frame = survey.header.frame_id
    bag = bag_of([(0, "/survey", survey), *on_tf(link(frame, "bucket_link", still(z=40.0), 0, 1))])
    assert replayed(bag, SCOOP | values | {"frame_id": frame}).terrain.size == pytest.approx(size, rel=0.02)


def test_the_terrain_and_the_table_agree_with_the_simulator(dragged):
    replayed(bag_of(on_tf(DRAG)))
    scoop, columns = dragged.simulator.bodies["scoop"], table()
    assert Terrain.load(RESULTS / "terrain.tif").heights() == pytest.approx(dragged.simulator.heights())
    assert columns["time_s"] == pytest.approx(np.arange(201) / 50)
    assert columns["stamp_s"] == pytest.approx(columns["time_s"] + START / SECOND)
    last = [values[-1] for name, values in columns.items() if name.startswith("scoop.")]
    assert last == pytest.approx(
        [scoop.payload_volume, scoop.payload_mass, *scoop.force, *scoop.torque, scoop.work]
    )
    assert columns["scoop.force_x_N"][50:].max() < -100


def test_the_table_has_each_step_though_a_slow_link_releases_them_in_bursts():
    replayed(bag_of(on_tf(MOTIONS["a link at 1 Hz with small corrections"])))
    assert len(table()["time_s"]) == 201


def test_a_thinned_table_has_rows_of_the_whole_one_and_ends_as_it_does():
    bag = bag_of(on_tf(tool(drag(), 0, 3.9)))
    replayed(bag)
    whole = table()
    replayed(bag, VALUES, "--overwrite", "--table-rate", "2")
    rows = [*range(0, 196, 25), 195]
    assert all(np.array_equal(column, whole[name][rows]) for name, column in table().items())


def test_a_stamp_keeps_its_nanoseconds_and_no_name_is_a_cell_by_itself():
    recording = [(when, [("map", "f", EPOCH + when + 1, pose)]) for when, [(*_, pose)] in DRAG]
    replayed(bag_of(on_tf(recording)), {"bodies": ["SEPT2"], **bucket("SEPT2", "f")})
    names, first, *_ = (RESULTS / "bodies.csv").read_text().splitlines()
    assert names.startswith("time_s,stamp_s,SEPT2.payload_m3,")
    assert first.startswith("0.000000000,1750000010.000000001,")


def test_a_jump_is_reported_and_a_flood_of_warnings_is_counted(capsys):
    bad = tool(lambda _: Transform(qw=0.0), 3, 4)
    assert run(bag_of(on_tf(merged(JUMPS["in one sample"][0], bad)))) == 0
    output, errors = capsys.readouterr()
    assert "scoop jumped 6.00 m" in errors
    assert errors.count("dropped a pose") == 19
    assert "dropped poses 51" in output
    assert "jumps 1" in output


def test_a_link_that_stops_early_is_named(capsys):
    replayed(bag_of(on_tf(merged(link("map", "odom", still(), 0, 1), link("odom", "bucket_link", drag())))))
    assert "scoop stands for the last 3.0 s, since map -> odom stops" in capsys.readouterr().err


def test_what_is_left_of_a_design_is_reported(dragged, capsys):
    dragged.simulator.terrain.save("level.tif")
    replayed(bag_of(on_tf(DRAG)), VALUES | {"design.file": "level.tif"})
    volumes = dragged.simulator.heights() * 0.05**2
    cut, fill = volumes[volumes > 0].sum(), -volumes[volumes < 0].sum()
    assert f"design: cut {cut:.3f} m3, fill {fill:.3f} m3" in capsys.readouterr().out


def test_the_cut_and_fill_is_written_in_the_surveys_coordinates_and_never_left_stale(capsys):
    origin = [512_000.0, 5_390_000.0, 300.0]
    Terrain.from_heights(np.full((320, 240), 300.0), 0.05, origin[:2]).save("site.tif")
    points, faces = pad(-0.04, 4, 3)
    landxml(Path("pad.xml"), surface("pad", np.add(points, origin), faces))
    site = SCOOP | {"terrain.file": "site.tif", "terrain.origin": origin, "terrain.crs": "EPSG:32611"}
    bag = bag_of(on_tf(DRAG))
    simulator = replayed(bag, site | {"design.file": "pad.xml"})
    depths = simulator.heights(simulator.terrain.window((-4, -3, 4, 3))) + 0.04
    share = np.mean(np.abs(depths) <= 0.05 + 1e-4)
    assert 0.5 < share < 0.99
    assert f"within 0.05 m of the design: {share:.1%} of its area" in capsys.readouterr().out
    raster = Terrain.load(RESULTS / "cut_fill.tif", bounds=(511_996, 5_389_997, 512_004, 5_390_003))
    assert "UTM zone 11N" in raster.crs
    assert raster.heights() == pytest.approx(depths, abs=1e-4)
    replayed(bag, site, "--overwrite")
    assert not (RESULTS / "cut_fill.tif").exists()


def test_a_tracked_machine_leaves_the_same_ruts_as_it_does_live():
    drive = link("map", "base_link", curve)
    simulator = replayed(bag_of(on_tf(drive)), TRACKED)
    assert Player(TRACKED).play(drive).is_like(simulator)
    assert simulator.heights().min() == pytest.approx(-SINKAGE, abs=0.004)
    assert table()["left.force_z_N"][-1] > 10_000
