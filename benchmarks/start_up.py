"""Time how long each way in takes to start, in a new process."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from bag_writing import tf, write_bag
from measuring import Row, in_new_process, python_seconds

from soilsim_ros.tf.stamps import SECOND
from soilsim_ros.tf.transform import Transform

PARAMETERS = """/**:
  ros__parameters:
    bodies: [scoop]
    scoop: {shape: bucket, joint: [0, 0, 0], base: [0, 0, -1], teeth: [1, 0, -1], width: 1.0}
"""
EMPTY_NODE = """import rclpy, signal
signal.signal(signal.SIGTERM, signal.SIG_IGN)  # so that it ends by itself, and clears up
rclpy.init()
rclpy.create_node("empty").get_logger().info("started")
rclpy.shutdown()
"""
RUNS = 3


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "site.yaml").write_text(PARAMETERS)
        ours, numpy = (
            python_seconds(folder, "-c", "import soilsim_core"),
            python_seconds(folder, "-c", "import numpy"),
        )
        yield "start", "`import soilsim_core`", "", ours, f"{ours / numpy:.2f}x `import numpy`"

        stamps = [SECOND + tick * SECOND // 10 for tick in range(10)]
        poses = [(stamp, "/tf", tf([("map", "scoop", stamp, Transform(z=0.9))])) for stamp in stamps]
        write_bag(folder / "bag", poses)
        replay = "-m", "soilsim_ros.cli", "replay", "bag", "--params-file", "site.yaml", "--overwrite"
        yield (
            "start, and write the results",
            "`soilsim replay`",
            "a bag of 1 s",
            python_seconds(folder, *replay),
            "",
        )

        if find_spec("rclpy"):
            yield in_new_process(node, folder)  # which keeps its ROS domain to itself


def node(folder: Path) -> Row:
    from ament_index_python import get_package_prefix

    from soilsim_ros.demo.isolation import isolate

    def until_it_logs(command: list[str], words: str) -> float:
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
            has_started = any(words in line for line in process.stderr or ())
            seconds = time.perf_counter() - start
            process.terminate()
        if not has_started:
            raise RuntimeError(f"{command[0]} did not start")
        return seconds

    isolate()
    os.environ["ROS_LOG_DIR"] = str(folder)
    program = str(Path(get_package_prefix("soilsim"), "lib", "soilsim", "soilsim_node"))
    command = [program, "--ros-args", "--params-file", "site.yaml"]
    ours = min(until_it_logs(command, "scoop follows") for _ in range(RUNS))
    empty = min(until_it_logs([sys.executable, "-c", EMPTY_NODE], "started") for _ in range(RUNS))
    return (
        "start",
        "the node",
        "the default site and a bucket",
        ours,
        f"{ours / empty:.1f}x an empty rclpy node",
    )
