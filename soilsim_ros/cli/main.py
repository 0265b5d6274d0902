"""Read the command line of `soilsim`, run the subcommand, and report a refusal in one line."""

import argparse
import signal
import sys
from importlib import import_module

from soilsim_ros.errors import REFUSALS, one_line

# Each is a module here, with a `SUMMARY`, `add_arguments(parser)` and `run(options)`, which gives the exit
# status. Only `run` may import what needs an extra, so that `--help` needs none.
_SUBCOMMANDS = ("drive", "view", "replay", "sweep")
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def main() -> None:
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _stop)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)  # see program.py.in
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """Gives the exit status."""
    options = _parser().parse_args(arguments)
    try:
        return int(options.run(options))
    except REFUSALS as error:
        print(f"soilsim {options.command}: {one_line(error)}", file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="soilsim", description="An earthmoving simulator for robotics.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name in _SUBCOMMANDS:
        module = import_module(f"soilsim_ros.cli.{name}")
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser


def _stop(number: int, _frame: object) -> None:
    """By an exception, so that drafts are removed and servers are closed."""
    sys.exit(128 + number)
