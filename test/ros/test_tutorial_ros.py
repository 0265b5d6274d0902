"""The ROS tutorial's own files and commands, against the installed node.

`ros2 launch` and the nodes of other packages have no wheels, so the test reads the launch file and stands in
for them.
"""

import argparse
import math
import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
import xacro
import yaml
from geometry_msgs.msg import WrenchStamped
from markdown_pages import ROOT, code_blocks
from robot_stack import TIMEOUT
from state_publisher import StatePublisher

from soilsim_core import Terrain
from soilsim_ros.tf.stamps import nanoseconds
from soilsim_ros.tf.transform import Transform

PAGE = "docs/tutorials/ros.md"


def commands(*start):
    """The rest of each of the page's commands that starts with these words."""
    lines = [shlex.split(line) for block in code_blocks(PAGE, "sh") for line in block.splitlines()]
    return [words[len(start) :] for words in lines if tuple(words[: len(start)]) == start]


def static_link(arguments):
    parser = argparse.ArgumentParser()
    for name in ("--frame-id", "--child-frame-id", "--x", "--yaw"):
        parser.add_argument(name, required=True)
    given = parser.parse_args(arguments.split())
    half = float(given.yaw) / 2
    return (
        given.frame_id,
        given.child_frame_id,
        Transform(float(given.x), qz=math.sin(half), qw=math.cos(half)),
    )


def launch(stack):
    (root,) = map(ET.fromstring, code_blocks(PAGE, "xml"))
    assert root.find("include/arg[@name='params_file']").get("value") == "site.yaml"  # as the stack names it
    (parameters,) = code_blocks(PAGE, "yaml")
    stack.start(parameters=parameters)
    stack.send_static(static_link(root.find("node[@exec='static_transform_publisher']").get("args")))
    value = root.find("node[@exec='robot_state_publisher']/param[@name='robot_description']").get("value")
    urdf = stack.folder / re.fullmatch(r"\$\(command 'xacro (.+)'\)", value)[1]
    return StatePublisher(stack.node, xacro.process_file(str(urdf)).toxml())


def dig(stack):
    """It plays in real time, which is about a minute."""
    ((name,),) = commands("python3")
    (script,) = code_blocks(PAGE, "python")
    (stack.folder / name).write_text(script)
    command = [sys.executable, name, "--ros-args", "-r", f"__ns:={stack.namespace}"]
    with subprocess.Popen(command, cwd=stack.folder) as process:
        try:
            end = stack.latest("state", lambda state: state.bodies).header.stamp
            while process.poll() is None:  # in short waits, since the whole may outlast the stack's patience
                end.sec += TIMEOUT // 10
                stack.latest(
                    "state",
                    lambda state: (
                        nanoseconds(state.header.stamp) > nanoseconds(end) or process.poll() is not None
                    ),
                )
        finally:
            process.kill()
    assert process.returncode == 0


def test_the_tutorial_digs_its_trench_with_forces_that_the_machine_has(stack):
    ((inputs, _),) = commands("cp", "-r")
    shutil.copytree(ROOT / inputs, stack.folder, dirs_exist_ok=True)
    publisher = launch(stack)
    state_topic, wrench_topic = (words[0].lstrip("/") for words in commands("ros2", "topic", "echo"))
    assert state_topic == "soilsim/state"
    wrenches = []
    stack.node.create_subscription(WrenchStamped, wrench_topic, wrenches.append, 100)

    dig(stack)
    state = stack.latest("state", lambda state: nanoseconds(state.header.stamp) == publisher.stamp)
    (bucket,) = state.bodies
    assert bucket.payload_volume == pytest.approx(0.8, abs=0.1)
    forces = [math.hypot(each.wrench.force.x, each.wrench.force.y, each.wrench.force.z) for each in wrenches]
    assert 25e3 < max(forces) < 80e3

    for name, kind, *request in commands("ros2", "service", "call"):
        fields = yaml.safe_load(request[0]) if request else {}
        service = pkgutil.resolve_name(kind.replace("/", "."))
        assert stack.call(service, name.removeprefix("/soilsim/"), **fields).success
    site = Terrain.load(stack.folder / "survey.csv", cell_size=0.05, origin="center")
    dug = Terrain.load(Path(os.environ["ROS_HOME"], "soilsim", "dug.tif"), origin=site.origin)
    assert dug.heights(dug.window((-1.5, -0.4, 0, 0.4))) == pytest.approx(-0.75, abs=0.05)
    assert np.max(dug.heights() - site.heights()) > 0.7
    assert stack.latest("state", lambda state: state.ledger.ground == 0)
