"""What `soilsim replay` says of bad input, and what it leaves on the disk."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from recordings import TWO_BODIES, drag, link, merged, still, tool
from samples import SECOND, URDF, VALUES, bucket

pytest.importorskip("rosbags")

from replaying import RESULTS, arguments, bag_of, cloud, description, final, on_tf, replayed, run, static

from soilsim_ros.replay import job
from soilsim_ros.replay.results import FILES
from soilsim_ros.tf.transform import Transform

pytestmark = pytest.mark.usefixtures("in_tmp_path")

DRAG = on_tf(tool(drag()))
BED = {"bodies": ["bed"]}
SCANNED = {"bodies": ["scoop"], **bucket("scoop", "bucket_link"), "terrain.point_cloud": "scan"}


def on_disk():
    files = (path for path in Path().rglob("*") if path.name != "replay.yaml")
    return {path: path.is_file() and path.read_bytes() for path in files}


@pytest.fixture
def refusal(capsys):
    """Gives the last line of a replay that must fail, and change nothing."""

    def of(*given):
        before = on_disk()
        assert run(*given) == 1
        assert on_disk() == before
        return capsys.readouterr().err.splitlines()[-1]

    return of


@pytest.mark.parametrize("kept", [0, 0.0001, 0.001, 0.5, 0.9])
@pytest.mark.parametrize(
    ("storage", "compression"), [("mcap", "none"), ("sqlite3", "none"), ("sqlite3", "file")]
)
def test_a_truncated_bag_is_called_so(refusal, storage, compression, kept):
    bag = bag_of(DRAG, storage=storage, compression=compression)
    (file,) = bag.glob("bag.*")
    os.truncate(file, int(kept * file.stat().st_size))
    assert f"{bag if compression == 'file' else file} is truncated or damaged" in refusal(bag)


def test_a_whole_file_that_is_not_of_ros_2_is_not_called_damaged(refusal):
    file = bag_of(DRAG) / "bag.mcap"
    file.write_bytes(file.read_bytes().replace(b"ros2", b"ros1", 1))
    assert f"cannot read {file}: " in refusal(file)


def test_a_file_with_a_part_missing_from_its_middle_is_called_damaged(refusal):
    file = bag_of(DRAG) / "bag.mcap"
    whole = file.read_bytes()
    file.write_bytes(whole[:100] + whole[-100:])
    assert f"{file} is truncated or damaged" in refusal(file)


def test_a_bag_with_fewer_messages_than_it_lists_gives_incomplete_results(capsys):
    bag = bag_of(DRAG, storage="sqlite3")
    shutil.copy(bag_of(DRAG[:150], "short", storage="sqlite3") / "short.db3", bag / "bag.db3")
    assert run(bag) == 3
    assert "bag is truncated, or its index is wrong: 51 of the 201" in capsys.readouterr().err
    assert final().ledger.carried > 0


def test_messages_left_in_a_journal_are_not_passed_over(refusal):
    bag = bag_of(DRAG, storage="sqlite3")
    with closing(sqlite3.connect(bag / "bag.db3")) as recorder:
        recorder.executescript("PRAGMA journal_mode=WAL; UPDATE messages SET timestamp = timestamp + 1")
        assert "has messages in bag.db3-wal" in refusal(bag / "bag.db3")


def test_what_is_not_a_whole_bag_is_explained(refusal):
    assert "there is no bag nothing" in refusal("nothing")
    assert "replay.yaml is not a bag" in refusal("replay.yaml")
    assert ". is not a bag" in refusal(".")
    Path("old.bag").touch()
    assert "ROS 1" in refusal("old.bag")
    assert "give the bag's folder" in refusal(bag_of(DRAG, "a", compression="file") / "a.mcap.zstd")
    assert "messages are compressed" in refusal(bag_of(DRAG, "b", compression="message") / "b.mcap")
    (bag_of(DRAG, "c") / "metadata.yaml").unlink()
    assert "ros2 bag reindex" in refusal("c")
    Path("c/metadata.yaml").touch()
    assert "c/metadata.yaml is missing or empty" in refusal("c")
    Path("c/metadata.yaml").write_text("# Baugrube Süd", encoding="latin-1")
    assert "metadata.yaml, that is not utf-8" in refusal("c")
    (bag_of(DRAG, "d") / "d.mcap").unlink()
    assert "missing: ['d/d.mcap']" in refusal("d")


@pytest.mark.parametrize(
    ("entries", "values", "cause"),
    [
        ([], VALUES, "bag has no TF on /tf"),
        (on_tf(tool(drag()), "/left/tf"), VALUES, "The bag has TF on /left/tf: try -r /tf:=/left/tf"),
        (
            on_tf(link("odom", "bucket", drag())),
            VALUES,
            "scoop: TF does not connect 'bucket_link' to 'map' (frames: bucket, odom). "
            "The bag has nothing on /tf_static",
        ),
        (
            [
                static(0, "map", "odom", Transform(), "/a/tf_static"),
                *on_tf(link("odom", "bucket_link", drag())),
            ],
            VALUES,
            "try -r /tf_static:=/a/tf_static",
        ),
        (
            on_tf([(time, [("map", "bucket_link", 0, pose)]) for time, [(*_, pose)] in tool(drag())]),
            VALUES,
            "map -> bucket_link is stamped 0",
        ),
        (
            on_tf(
                merged(
                    link("map", "odom", still(), 900, 904, delay=-900), link("odom", "bucket_link", drag())
                )
            ),
            VALUES,
            "odom -> bucket_link has stopped, or is behind the clock",
        ),
        (on_tf(tool(still(z=-500.0))), VALUES, "TF has given it no usable pose"),
        (DRAG, BED, "no description with link 'bed' on /robot_description: set bed.file"),
        ([description(0, URDF, "/truck/description"), *DRAG], BED, "set bed.topic to use /truck/description"),
        ([description(0, "<robot"), *DRAG], BED, "bed: the bag has no usable description"),
        ([cloud(0, "map", 0, 0.0, "/lidar"), *DRAG], SCANNED, "PointCloud2 on /scan, but on /lidar"),
        ([cloud(0, "lidar", 0, 0.0), *DRAG], SCANNED, "cannot place /scan: TF does not connect 'lidar'"),
        ([cloud(0, "", 0, 0.0), *DRAG], SCANNED, "/scan will not do: its header has no frame_id"),
        (DRAG, {"frame_id": "map"}, "'bodies' is empty"),
        (DRAG, VALUES | {"max_sped": 1}, "did you mean max_speed?"),
        (DRAG, VALUES | {"use_sim_time": 1}, "use_sim_time must be"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_a_bag_or_its_parameters_lack_is_named(refusal, entries, values, cause):
    assert cause in refusal(bag_of(entries), values)


def test_a_real_recording_of_a_map_alone_has_no_tf(refusal, shared):
    assert "has no TF" in refusal(shared / "data/sites/grid_map/grid_map_bag")


def test_one_missing_frame_is_named_early_and_the_others_work_is_kept(capsys):
    assert run(bag_of(DRAG + on_tf(tool(drag(), 4, 4), shift=20 * SECOND)), TWO_BODIES) == 3
    errors = capsys.readouterr().err
    assert "so far, other: TF does not connect 'other_link' to 'map'" in errors
    assert "incomplete: other: TF does not connect 'other_link' to 'map'" in errors
    assert final().bodies["scoop"].payload_volume > 0


@pytest.mark.parametrize("rule", ["/tf=/left/tf", "/tf:=", "__nss:=/left", "soilsim:/tf:=tf"])
def test_a_bad_remapping_is_refused(refusal, rule):
    assert repr(rule) in refusal(bag_of(DRAG), VALUES, "-r", rule)


@pytest.mark.parametrize("module", ["rosbags", "matplotlib", "yaml", "rasterio"])
def test_a_missing_extra_is_named(module):
    script = f"import sys; sys.modules['{module}'] = None; import soilsim_ros.cli.__main__"
    done = subprocess.run([sys.executable, "-c", script, *arguments("bag")], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert module in line
    assert "pip install '.[replay]'" in line


def test_results_are_replaced_only_on_request_and_other_files_never(refusal):
    bag = bag_of(DRAG)
    RESULTS.mkdir()
    (RESULTS / "notes.txt").write_text("mine")
    replayed(bag)
    assert "out/terrain.tif exists" in refusal(bag)
    assert replayed(bag, VALUES | {"soil.density": 2000}, "--overwrite").soil.density == 2000
    assert {path.name for path in RESULTS.iterdir()} == {*FILES, "notes.txt"}


def test_a_bad_output_is_refused(refusal):
    bag = bag_of(DRAG)
    assert "replay.yaml is not a folder" in refusal(bag, VALUES, "-o", "replay.yaml", "--overwrite")
    assert "cannot write in nowhere" in refusal(bag, VALUES, "-o", "nowhere/out")


def test_a_full_disk_keeps_the_earlier_results(refusal, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    replayed(bag_of(DRAG))
    monkeypatch.setattr(job, "draw", fail)
    assert "No space left" in refusal("bag", VALUES | {"seed": 1, "soil.density": 2000}, "--overwrite")


def test_results_that_appear_during_a_replay_are_kept(monkeypatch):
    def draw_as_another_ends(*given):
        given[-1].touch()
        RESULTS.mkdir()
        (RESULTS / "bodies.csv").write_text("theirs")

    monkeypatch.setattr(job, "draw", draw_as_another_ends)
    assert run(bag_of(DRAG)) == 1
    assert [path.read_text() for path in RESULTS.iterdir()] == ["theirs"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_replay_leaves_nothing(number):
    bag = bag_of(DRAG)
    before = on_disk()
    script = (
        "import signal, soilsim_ros.replay.job as job; signal.signal(signal.SIGINT, signal.SIG_DFL);"
        f"job.draw = lambda *_: signal.raise_signal({int(number)}); import soilsim_ros.cli.__main__"
    )
    done = subprocess.run([sys.executable, "-c", script, *arguments(bag)], capture_output=True, text=True)
    assert done.returncode == 128 + number
    assert "Traceback" not in done.stderr
    assert on_disk() == before
