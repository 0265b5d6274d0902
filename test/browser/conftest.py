import itertools
import re
import subprocess
import sys

import pytest


@pytest.fixture
def viewer():
    from soilsim_core.viewer import Viewer

    with Viewer(port=0) as viewer:
        yield viewer


@pytest.fixture
def client(viewer):
    from view_client import Client

    with Client(viewer.url) as client:
        client.read_until(lambda: client.has_backlog)
        yield client


@pytest.fixture
def show(viewer, client):
    """Shows a site, and gives the messages that the client got for it."""
    numbers = itertools.count()

    def show(site, design=None):
        caption, first = f"update {next(numbers)}.", len(client.messages)
        viewer.show(site, design, caption)
        client.read_until(lambda: caption in client.html)
        # Those for its own camera come by another queue, at any time.
        return [message for message in client.messages[first:] if "Camera" not in message["type"]]

    return show


@pytest.fixture
def serve(tmp_path):
    """Starts the `soilsim` command, and gives its page's address. It must then stop quietly on request."""
    processes = []

    def serve(*arguments):
        command = [sys.executable, "-m", "soilsim_ros.cli", *arguments, "--port", "0"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        processes.append(subprocess.Popen(command, cwd=tmp_path, text=True, **pipes))
        line = processes[-1].stdout.readline()
        found = re.fullmatch(r"Open (http://127\.0\.0\.1:\d+) in a browser\n", line)
        assert found, line
        return found[1]

    yield serve
    for process in processes:
        process.terminate()
        assert (process.communicate()[0], process.returncode) == ("", 143)
