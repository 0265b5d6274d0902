"""A program for test_cluster.py: run the example and the command on one Ray, and see where it listens."""

import ipaddress
import os
import runpy
import sys

import numpy as np
import pytest
import ray  # noqa: F401  It brings psutil. Imported first, it has also decided not to keep to loopback.

from soilsim_core.cluster import connected, run_all
from soilsim_ros.cli.main import run

example = sys.argv.pop()
with connected(cores=2):
    runpy.run_path(example, run_name="__main__")
    assert run(["sweep", "--soils", "sand", "rock", "--episodes", "2"]) == 0
    assert run_all(os.getenv, ["HOME"]) == [os.environ["HOME"]]
    assert run_all(lambda row: np.add(row, 1, out=row), np.zeros((1, 2)))[0].flags.writeable
    with pytest.raises(ZeroDivisionError):
        run_all(lambda number: 1 / number, [1, 0, 2])
    ours = sys.modules["psutil"].Process()
    sockets = [
        each for process in (ours, *ours.children(recursive=True)) for each in process.net_connections()
    ]
addresses = [ipaddress.ip_address(each.laddr.ip) for each in sockets if each.status == "LISTEN"]
assert len(addresses) > 3
assert all((getattr(each, "ipv4_mapped", None) or each).is_loopback for each in addresses), addresses
print("All listen on loopback")
