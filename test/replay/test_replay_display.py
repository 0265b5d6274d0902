"""What `soilsim replay` shows: its progress and its picture."""

import itertools
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from recordings import drag, still, tool
from samples import STRATA, VALUES, rockhead

pytest.importorskip("rosbags")

from replaying import RESULTS, bag_of, on_tf, replayed

from soilsim_core import Terrain
from soilsim_core.drawing.shading import stratum_colour
from soilsim_ros.replay import console
from soilsim_ros.replay.curve import Curve

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_tmp_path")]


@pytest.fixture
def slow_machine(monkeypatch):
    """Each message takes a quarter of a second."""
    monkeypatch.setattr(console, "time", SimpleNamespace(monotonic=itertools.count(0, 0.25).__next__))


@pytest.mark.usefixtures("slow_machine")
def test_a_log_gets_a_plain_line_every_ten_seconds(capsys):
    replayed(bag_of(on_tf(tool(drag()))))
    _, *progress = capsys.readouterr().err.split("\n")[:-1]
    assert [line.split()[0] for line in progress] == ["20%", "40%", "60%", "80%", "100%"]
    assert progress[0] == "20%  0.1x real time, 39 s left"


@pytest.mark.usefixtures("slow_machine")
def test_a_terminal_gets_one_line_that_is_redrawn_and_then_cleared(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    replayed(bag_of(on_tf(tool(drag()))))
    _, progress = capsys.readouterr().err.split("\n")
    assert "\r\x1b[K[############------------]  50%" in progress
    assert progress.endswith("\r\x1b[K")


def test_a_long_curve_keeps_its_extremes_in_few_points():
    values = np.random.default_rng(0).normal(size=100_000)
    curve = Curve()
    for tick, value in enumerate(values):
        curve.add(tick / 50, value)
    times, kept = curve.points()
    assert 2000 < len(kept) <= 4096
    assert kept == [values[round(time * 50)] for time in times]
    assert (min(kept), max(kept), curve.peak) == (values.min(), values.max(), values.max())


@pytest.mark.parametrize(
    ("pose_at", "size", "is_cut"),
    [(drag(), [16.0, 12.0], True), (drag(), [200.0, 200.0], True), (still(z=3.0), [16.0, 0.05], False)],
)
def test_the_picture_shows_a_cut_in_blue_whatever_the_size_of_the_site(pose_at, size, is_cut):
    replayed(bag_of(on_tf(tool(pose_at)), r"a $\name$"), VALUES | {"terrain.size": size})
    with Image.open(RESULTS / "picture.png") as picture:
        site = np.asarray(picture.convert("RGB"), int)[:, : picture.width * 2 // 5]
    blue = np.mean(site[..., 2] - site[..., 0] > 20)
    assert blue > 0.01 if is_cut else blue == 0


@pytest.mark.parametrize(("height", "is_finished"), [(0.0, True), (-2.0, False)])
def test_the_picture_shows_finished_ground_in_green(height, is_finished):
    Terrain.from_heights(np.full((8, 6), height), 1.0).save("pad.tif")
    replayed(bag_of(on_tf(tool(drag()))), VALUES | {"design.file": "pad.tif"})
    with Image.open(RESULTS / "picture.png") as picture:
        red, green, blue = np.asarray(picture.convert("RGB"), int)[:, picture.width // 2 :].T
    share = np.mean((green - red > 40) & (green - blue > 40))
    assert share > 0.05 if is_finished else share < 0.002


@pytest.mark.parametrize("design", [{}, {"design.file": STRATA["bedrock.file"]}])
def test_the_summary_and_the_picture_tell_each_soil(capsys, design):
    rockhead().save(STRATA["bedrock.file"])
    values = VALUES | STRATA | design | {"bedrock.origin": [4.0, 0.0, -0.05]}
    top_soil, clay, rock = replayed(bag_of(on_tf(tool(drag()))), values).ledger.dug
    assert (
        f"dug: top soil {top_soil:.3f} m3, clay {clay:.3f} m3, bedrock {rock:.3f} m3"
        in capsys.readouterr().out
    )
    with Image.open(RESULTS / "picture.png") as picture:
        pixels = np.asarray(picture.convert("RGB")) / 255
    for material in (1, 2):
        assert (abs(pixels - stratum_colour(material)).max(axis=2) < 0.01).sum() > 2000
