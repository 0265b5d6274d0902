"""Run the demo: start the node and the excavator, watch them, and draw them."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import rclpy
from ament_index_python import get_package_prefix, get_package_share_path
from rclpy.signals import SignalHandlerOptions

from soilsim_core.drawing.pictures import Shot, draw, save_gif
from soilsim_ros.demo.isolation import isolate
from soilsim_ros.demo.job import CLAY_DEPTH
from soilsim_ros.demo.live import watch
from soilsim_ros.demo.snapshot import LAYERS
from soilsim_ros.demo.watcher import FRAMES_PER_SECOND, Watcher
from soilsim_ros.node.process import spin, stop_signals

_TIME_LIMIT = 120.0  # seconds: several times what the job takes
_STILL_SIZE = (1200, 640)
_FILM_SIZE = (840, 480)


def main() -> None:
    output, is_live = _arguments()
    isolate()
    parameters = get_package_share_path("soilsim") / "config" / "soilsim.yaml"
    films = output.suffix.lower() == ".gif"
    options = ["--ros-args", "--params-file", str(parameters), "-p", f"maps.layers:=[{','.join(LAYERS)}]"]
    options += ["-p", "strata:=[clay]", "-p", f"clay.depth:={CLAY_DEPTH}"]
    if films:
        options += ["-p", f"rates.map:={2 * FRAMES_PER_SECOND}"]
    if is_live:
        watch(_running("soilsim_node", *options), _running("demo_excavator"))
    deadline = time.monotonic() + _TIME_LIMIT
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    watcher = Watcher(films=films)  # first, so that the others find it as they start
    with (
        stop_signals() as stopped,
        _running("soilsim_node", *options) as node,
        _running("demo_excavator") as excavator,
    ):

        def over() -> bool:
            if stopped():
                sys.exit(0)
            if node.poll() is not None or excavator.poll() is not None:
                sys.exit("demo: the node or the excavator ended early")
            if time.monotonic() > deadline:
                sys.exit(f"demo: no result after {_TIME_LIMIT:g} s: is UDP on localhost blocked?")
            return watcher.has_seen_the_end()

        spin(watcher, until=over)
    print(watcher.summary(), flush=True)
    if films:
        _save_film(watcher.film, output)
    else:
        (still,) = draw([watcher.shot()], _STILL_SIZE)
        still.save(output, format="PNG", optimize=True)
    print(f"Wrote {output}")


def _save_film(film: dict[int, Shot], output: Path) -> None:
    if not film:
        sys.exit("demo: saw nothing of the work cycle: is this computer very busy?")
    print(f"Drawing {len(film)} frames", flush=True)
    # A frame lasts until the next, since a busy computer may have missed some.
    milliseconds = np.diff([*film, max(film) + 1]) * round(1000 / FRAMES_PER_SECOND)
    save_gif(draw(film.values(), _FILM_SIZE), milliseconds.tolist(), output)


def _arguments() -> tuple[Path, bool]:
    """Where the picture goes, and whether to watch in its place."""
    parser = argparse.ArgumentParser(description="Digs a trench, and draws it from the node's topics.")
    kinds = "a .png of the result, or a .gif of a work cycle (default: %(default)s)"
    either = parser.add_mutually_exclusive_group()
    either.add_argument("-o", "--output", type=Path, default=Path("demo.png"), help=kinds)
    either.add_argument("--watch", action="store_true", help="show it live in a web browser instead")
    arguments = parser.parse_args()
    output: Path = arguments.output.absolute()
    if not arguments.watch and (
        output.suffix.lower() not in (".png", ".gif")
        or output.is_dir()
        or not os.access(output.parent, os.W_OK)
    ):
        parser.error(f"{output} must be a .png or .gif file, in a folder that exists and can be written to")
    return output, arguments.watch


@contextmanager
def _running(program: str, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(
        [Path(get_package_prefix("soilsim"), "lib", "soilsim", program), *arguments]
    ) as child:
        try:
            yield child
        finally:
            child.terminate()
