"""Run a program with one node: read its arguments, refuse to start in one line, and stop on Ctrl-C."""

import argparse
import gc
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import rclpy
from rclpy.exceptions import ParameterException
from rclpy.executors import SingleThreadedExecutor
from rclpy.logging import get_logger
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args

from soilsim_ros.config.parameter_file import read_sections
from soilsim_ros.errors import ParameterError, one_line

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_WAKE_SECONDS = 0.1
_RESERVE_BYTES = 16 << 20


def parameter_files() -> list[Path]:
    return [Path(path) for flag, path in pairwise(sys.argv) if flag == "--params-file"]


def run_node(
    create: Callable[[], Node], description: str, is_busy: Callable[[Node], bool] = lambda _: False
) -> None:
    """Spin a node until SIGINT or SIGTERM, and then for as long as it is busy."""
    usage = "%(prog)s [--ros-args [--params-file FILE] [-p NAME:=VALUE] [-r FROM:=TO] ...]"
    parser = argparse.ArgumentParser(usage=usage, description=description)
    with stop_signals() as stopped:
        try:
            for path in parameter_files():
                read_sections(path)  # its errors are clearer than those of rclpy.init
            _start_ros(parser)
            node = create()
        except (ParameterError, ParameterException) as error:
            sys.exit(f"{parser.prog}: {error}")
        except MemoryError:
            sys.exit(
                f"{parser.prog}: there is not enough memory to start: use a smaller site, or larger cells"
            )
        gc.freeze()  # or a full collection would go through all that was imported, and hold up the timers
        try:
            spin(node, until=lambda: stopped() and not is_busy(node))
        except MemoryError as error:
            get_logger(parser.prog).fatal(f"out of memory, so the node stops: {one_line(error)}")
            sys.exit(1)


def spin(node: Node, until: Callable[[], bool]) -> None:
    """Run a node's callbacks until a condition holds, then shut ROS down."""
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    reserve = bytes(_RESERVE_BYTES)  # if memory runs out, it still takes some to shut down and say why
    try:
        while not until():
            executor.spin_once(_WAKE_SECONDS)
    finally:
        del reserve
        node.destroy_node()
        rclpy.shutdown()


@contextmanager
def stop_signals() -> Iterator[Callable[[], bool]]:
    """Gives a function that tells whether to stop. rclpy's own handlers end ROS in mid-callback."""
    received: set[int] = set()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda number, _frame: received.add(number))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)  # see program.py.in
    try:
        yield lambda: bool(received)
    finally:
        # Under ros2 launch, Ctrl-C arrives twice: from the terminal, and passed on.
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)


def ros_cause(error: Exception) -> str:
    """The message of an error from rcl, on one line and less the places in ROS's source."""
    return re.sub(r", at \S+:\d+|\n", "", str(error))


def _start_ros(parser: argparse.ArgumentParser) -> None:
    try:
        parser.parse_args(remove_ros_args()[1:])
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise ParameterError(f"{type(error).__name__}: {ros_cause(error)}") from error
