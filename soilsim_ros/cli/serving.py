"""Add the options that say where a subcommand serves its web page."""

import argparse


def add_address(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--host",
        default="127.0.0.1",
        help="the address to listen on, with no password (default: %(default)s)",
    )
    add("--port", type=int, default=8080, help="the first port to try (default: %(default)s)")
