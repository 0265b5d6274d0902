"""`soilsim drive`: work a machine with levers in the browser."""

import argparse

from soilsim_core import Soil
from soilsim_core.machines import PRESETS
from soilsim_core.support import needing
from soilsim_ros.cli.serving import add_address

SUMMARY = "Work a machine with on-screen levers, in a web browser."
_GROUND_INTERVAL = 0.09  # seconds: every third frame


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("machine", nargs="?", choices=PRESETS, default="excavator", help="(default: %(default)s)")
    add(
        "--soil", default="loam", metavar="PRESET", help="such as sand, gravel or clay (default: %(default)s)"
    )
    add_address(parser)


def run(options: argparse.Namespace) -> int:
    soil = Soil.preset(options.soil)
    with needing("view"):
        from soilsim_core.viewer import Viewer
        from soilsim_core.viewer.driving import Cab
    with Viewer(options.host, options.port, ground_interval=_GROUND_INTERVAL) as viewer:
        Cab(viewer, options.machine, soil).run()
