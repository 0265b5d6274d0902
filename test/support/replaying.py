"""Makes bags of recordings, and runs `soilsim replay` on them in the current folder."""

import csv
from pathlib import Path

import numpy as np
from bag_writing import header, message, tf, time_of, write_bag
from samples import VALUES, file_of

from soilsim_core import Simulator
from soilsim_ros.cli import main

RESULTS = Path("out")


def on_tf(recording, topic="/tf", shift=0):
    return [(arrival + shift, topic, tf(samples)) for arrival, samples in recording]


def static(time, parent, child, pose, topic="/tf_static"):
    return time, topic, tf([(parent, child, 0, pose)])


def clock(time, now):
    return time, "/clock", message("rosgraph_msgs/Clock", time_of(now))


def description(time, text, topic="/robot_description"):
    return time, topic, message("std_msgs/String", text)


def cloud(time, frame, stamp, height, topic="/scan"):
    """Of level ground, 16 m by 12."""
    points = np.array([(x, y, height) for x in range(-8, 9) for y in range(-6, 7)], "<f4")
    fields = [message("sensor_msgs/PointField", name, 4 * index, 7, 1) for index, name in enumerate("xyz")]
    layout = 1, len(points), fields, False, 12, points.nbytes
    content = message(
        "sensor_msgs/PointCloud2", header(frame, stamp), *layout, points.view("u1").ravel(), True
    )
    return time, topic, content


def bag_of(entries, name="bag", **options):
    return write_bag(Path(name), sorted(entries, key=lambda entry: entry[0]), **options)


def arguments(bag, values=VALUES, *options):
    Path("replay.yaml").write_text(file_of(values))
    return ["replay", str(bag), "--params-file", "replay.yaml", "-o", str(RESULTS), *options]


def run(*given):
    return main.run(arguments(*given))


def replayed(*given):
    assert run(*given) == 0
    return final()


def final():
    return Simulator.load(RESULTS / "final.soilsim")


def table():
    """Its columns by name, with NaN for an empty cell."""
    with (RESULTS / "bodies.csv").open(newline="") as file:
        names, *rows = csv.reader(file)
    return dict(zip(names, np.array([[cell or "nan" for cell in row] for row in rows], float).T, strict=True))
