"""`soilsim replay`: dig from a recording."""

import argparse
import math
from contextlib import suppress
from pathlib import Path

from soilsim_core.support import needing
from soilsim_ros.replay.remapping import NameResolver

SUMMARY = "Dig as the node would have, from a rosbag2 recording."
_INCOMPLETE = 3  # argparse has 2
_SLOWEST_RATE = 0.001


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bag", type=_bag, metavar="BAG", help="a recording's folder, or one .mcap or .db3 file")
    add(
        "--params-file",
        type=Path,
        action="append",
        required=True,
        metavar="FILE",
        help="the node's parameters; of several files, the later wins",
    )
    add("-o", "--output", type=Path, metavar="FOLDER", help="for the results (default: NAME_replay, here)")
    add("--overwrite", action="store_true", help="replace the results of an earlier replay")
    add(
        "-r",
        "--remap",
        action="append",
        default=[],
        metavar="FROM:=TO",
        help="as for the node: /tf:=/robot/tf, __ns:=/robot or __node:=name",
    )
    add(
        "--table-rate",
        type=_rate,
        default=math.inf,
        metavar="HZ",
        help="the most rows a second (default: a row for every step)",
    )


def run(options: argparse.Namespace) -> int:
    with needing("replay"):
        import rasterio  # noqa: F401  The core would miss it only once the bag has been played.

        from soilsim_ros.replay.job import replay
    is_complete = replay(
        options.bag,
        options.params_file,
        NameResolver(options.remap),
        options.output or Path(f"{_name_of(options.bag)}_replay"),
        overwrite=options.overwrite,
        table_rate=options.table_rate,
    )
    return 0 if is_complete else _INCOMPLETE


def _bag(text: str) -> Path:
    path = Path(text)
    return path.parent if path.name == "metadata.yaml" else path


def _name_of(bag: Path) -> str:
    return bag.resolve().name if bag.is_dir() else bag.stem


def _rate(text: str) -> float:
    with suppress(ValueError):
        if float(text) >= _SLOWEST_RATE:
            return float(text)
    raise argparse.ArgumentTypeError(f"it must be a number from {_SLOWEST_RATE:g}, not {text!r}")
