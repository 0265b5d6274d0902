"""Show the demo live in a web browser, in place of drawing it."""

import subprocess
import sys
from contextlib import AbstractContextManager, ExitStack
from typing import NoReturn

import rclpy
from rclpy.signals import SignalHandlerOptions

from soilsim_ros.errors import ParameterError
from soilsim_ros.node.browser.main import BrowserView
from soilsim_ros.node.process import spin, stop_signals

Running = AbstractContextManager[subprocess.Popen[bytes]]


def watch(node: Running, excavator: Running) -> NoReturn:
    """They start once a browser has come, so that none of the job is missed. Ctrl-C ends it all."""
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    with stop_signals() as stopped, ExitStack() as stack:
        try:
            view = BrowserView("demo_excavator/markers")
        except ParameterError as error:
            sys.exit(f"demo: {error}")
        print("The job starts when the page is open. Press Ctrl-C to end.", flush=True)
        children: list[subprocess.Popen[bytes]] = []

        def over() -> bool:
            if not children and view.page.is_watched:
                children.extend(map(stack.enter_context, (node, excavator)))
            return stopped() or any(child.poll() is not None for child in children)

        spin(view, until=over)
        sys.exit(0 if stopped() else "demo: the node or the excavator ended early")
