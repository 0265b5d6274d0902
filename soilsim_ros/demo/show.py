"""The self-contained demo: starts the node and the excavator, watches them, and writes a picture."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import rclpy
from ament_index_python import get_package_prefix, get_package_share_path
from rclpy.signals import SignalHandlerOptions

from soilsim_ros.demo.spectator import Spectator
from soilsim_ros.isolation import isolate
from soilsim_ros.process import spin, stop_signals

_TIME_LIMIT = 120.0  # seconds: several times what the job takes


def main() -> None:
    output = _output_path()
    isolate()
    parameters = get_package_share_path("soilsim") / "config" / "soilsim.yaml"
    deadline = time.monotonic() + _TIME_LIMIT
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    spectator = Spectator()  # first, so that the others find it as they start
    with (
        stop_signals() as stopped,
        _running("soilsim_node", "--ros-args", "--params-file", str(parameters)) as node,
        _running("demo_excavator") as excavator,
    ):

        def over() -> bool:
            if stopped():
                sys.exit(0)
            if node.poll() is not None or excavator.poll() is not None:
                sys.exit("demo: the node or the excavator ended early")
            if time.monotonic() > deadline:
                sys.exit(f"demo: no result after {_TIME_LIMIT:g} s: is UDP on localhost blocked?")
            return spectator.has_seen_the_end()

        spin(spectator, until=over)
    print(spectator.summary(), flush=True)
    spectator.draw().save(output, format="PNG", optimize=True)
    print(f"Wrote {output}")


def _output_path() -> Path:
    parser = argparse.ArgumentParser(description="Digs a trench, and draws it from the node's topics.")
    parser.add_argument("-o", "--output", type=Path, default=Path("demo.png"), help="default: %(default)s")
    output: Path = parser.parse_args().output.absolute()
    if output.suffix.lower() != ".png" or output.is_dir() or not os.access(output.parent, os.W_OK):
        parser.error(f"{output} must be a .png file, in a folder that exists and can be written to")
    return output


@contextmanager
def _running(program: str, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(
        [Path(get_package_prefix("soilsim"), "lib", "soilsim", program), *arguments]
    ) as child:
        try:
            yield child
        finally:
            child.terminate()
