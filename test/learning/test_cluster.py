"""Runs on Ray, each in a process of its own, since Ray keeps state in one."""

import os
import re
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from soilsim_ros.cli import main

for library in "ray", "gymnasium", "mujoco":
    pytest.importorskip(library)

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path):
    """Runs Python with a home of its own. All its web requests would come to a server here, and none may."""
    requests = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.requestline)
            self.send_error(404)

        do_POST = do_CONNECT = do_GET

    def run(*arguments):
        proxy = f"http://127.0.0.1:{server.server_port}"
        settings = {
            name: value for name, value in os.environ.items() if not re.match("(?i)ray_|.*_proxy", name)
        }
        settings |= {
            "HOME": str(tmp_path),
            "http_proxy": proxy,
            "https_proxy": proxy,
            "no_proxy": "127.0.0.1,::1",
        }
        command = [sys.executable, *arguments]
        result = subprocess.run(
            command, cwd=tmp_path, env=settings, capture_output=True, text=True, timeout=200
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result

    with HTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield run
        server.shutdown()
    assert requests == []


def test_an_address_at_which_nothing_listens_is_refused_in_one_line(capsys):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        for address, cause in (f"127.0.0.1:{ours.getsockname()[1]}", "refused"), ("127.0.0.1", "HOST:PORT"):
            assert main.run(["sweep", "--soils", "sand", "--address", address]) == 1
            assert re.fullmatch(f"soilsim sweep: no Ray answers at .*{cause}\n", capsys.readouterr().err)


def test_two_nodes_give_what_a_serial_run_does_though_a_worker_is_killed(run):
    result = run(Path(__file__).with_name("two_ray_nodes.py"))
    assert "24 jobs on 2 nodes equal the serial run, with 1 killed" in result.stdout
    assert "24/24" in result.stderr


def test_the_example_and_the_command_run_on_a_ray_that_listens_on_loopback_alone(run):
    lines = run(
        Path(__file__).with_name("one_ray_here.py"), ROOT / "examples/sweep_soils.py"
    ).stdout.splitlines()
    scores = [float(each[1]) for line in lines if (each := re.search(r"a score of ([\d.]+)", line))]
    assert len(scores) == 5
    assert scores[0] > 0.8 > 0.2 > scores[-1]
    assert [line.split()[::3] for line in lines if line.startswith(("sand", "rock"))] == [
        ["sand", "100%"],
        ["rock", "0%"],
    ]
    assert lines[-1] == "All listen on loopback"
