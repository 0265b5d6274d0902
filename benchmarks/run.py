"""Time every feature through each interface that users call, and print one table.

See docs/reference/performance.md.
"""

import argparse
import sys
from importlib import import_module
from importlib.util import find_spec

from measuring import SHARED, spelled

# Each is a module here, whose `rows()` gives a `measuring.Row` at a time.
GROUPS = (
    "engine_jobs",
    "engine_scenes",
    "engine_calls",
    "coupled_machines",
    "driven_machines",
    "batches",
    "environments",
    "rays",
    "site_files",
    "machine_files",
    "node_messages",
    "live_view",
    "replay_speed",
    "start_up",
)


def print_table(groups: list[str]) -> None:
    if not SHARED.is_dir():
        print("Real machines are not timed: set SOILSIM_SHARED to the shared material.", file=sys.stderr)
    print("| feature | interface | input | time | comparison |")
    print("| --- | --- | --- | --- | --- |")
    for group in groups:
        for feature, interface, given, seconds, comparison in import_module(group).rows():
            print(f"| {feature} | {interface} | {given} | {spelled(seconds)} | {comparison} |", flush=True)


def measure_node(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    if not find_spec("rclpy"):
        parser.error("--node needs ROS 2")
    if not 1 <= arguments.seconds <= 86_400:
        parser.error("--seconds must be from 1 to 86400")
    if arguments.bodies is not None and (
        arguments.layers or arguments.sensor or not 1 <= arguments.bodies <= 500
    ):
        parser.error("--bodies must be from 1 to 500, and does not go with --layers or --sensor")
    from node_load import many_bodies, report, three_machines  # the rest runs without ROS

    if arguments.bodies:
        load = many_bodies(arguments.bodies, markers=arguments.markers)
    else:
        load = three_machines(layers=arguments.layers, sensors=sorted(set(arguments.sensor)))
    print(report(load, arguments.seconds))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"run only these: {', '.join(GROUPS)}")
    parser.add_argument("--node", action="store_true", help="measure the ROS node under load instead")
    parser.add_argument("--seconds", type=float, default=60.0, help="with --node: for how long")
    parser.add_argument("--layers", action="store_true", help="with --node: add a design and all map layers")
    parser.add_argument("--bodies", type=int, help="with --node: so many buckets, each on TF at 50 Hz")
    parser.add_argument("--markers", action="store_true", help="with --bodies: listen to ~/markers too")
    parser.add_argument(
        "--sensor", action="append", default=[], choices=("lidar", "camera"), help="with --node: add one"
    )
    arguments = parser.parse_args()
    if arguments.node:
        measure_node(parser, arguments)
        return
    if unknown := [group for group in arguments.groups if group not in GROUPS]:
        parser.error(f"there is no group {unknown[0]!r} (groups: {', '.join(GROUPS)})")
    print_table(arguments.groups or list(GROUPS))


if __name__ == "__main__":
    main()
