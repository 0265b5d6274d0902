import math
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from ament_index_python import get_package_share_path
from PIL import Image
from robot_stack import program

from soilsim_ros.demo import job, machine
from soilsim_ros.demo.renderer import View, render
from soilsim_ros.parameter_file import values_for
from soilsim_ros.transform import Transform


def test_the_joints_put_the_configured_buckets_teeth_where_the_job_says():
    values = values_for("/soilsim", get_package_share_path("soilsim") / "config" / "soilsim.yaml")
    for _, posture in job.postures():
        bucket = Transform()
        for _, _, link in machine.joint_transforms(posture):
            bucket = bucket @ link
        expected = (
            posture.reach * math.cos(posture.swing),
            posture.reach * math.sin(posture.swing),
            posture.height,
        )
        assert bucket.apply(*values["scoop.teeth"]) == pytest.approx(expected)


def test_a_roof_hides_the_ground_and_casts_a_shadow_away_from_the_sun():
    square = np.array(
        [[(-1, -1, 0), (1, -1, 0), (1, 1, 0)], [(-1, -1, 0), (1, 1, 0), (-1, 1, 0)]], dtype=float
    )
    triangles = np.concatenate([square + np.array([0, 0, 3]), 5 * square])
    colours = np.array([(1.0, 0, 0)] * 2 + [(0, 0.5, 0)] * 2)
    from_above = View(-math.pi / 2, math.pi / 2, triangles, (100, 100))
    picture = render(triangles, colours, from_above, (0.0, math.pi / 4), np.zeros(3))
    shadow, roof, sunlit = picture[50, [20, 50, 80]]
    assert roof[0] > roof[1] == 0
    assert 0 < shadow[1] < 0.6 * sunlit[1]


def test_the_demo_digs_piles_and_draws(tmp_path):
    result = subprocess.run([program("demo")], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert "pass 4 of 5: dump" in result.stdout
    (summary,) = (line for line in result.stdout.splitlines() if line.startswith("Dug"))
    dug, piled, carried = map(float, re.findall(r"([\d.]+) m3", summary))
    assert carried > 0.5
    assert piled > 2.0
    assert dug == pytest.approx(piled + carried, abs=0.002)
    with Image.open(tmp_path / "demo.png") as picture:
        assert len(np.unique(np.reshape(picture, (-1, 3)), axis=0)) > 1000


def test_the_demo_refuses_at_once_a_picture_that_it_could_not_write(tmp_path):
    command = [program("demo"), "--output", tmp_path / "absent" / "demo.png"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (result.returncode, result.stdout) == (2, "")
    assert "a folder that exists" in result.stderr


def test_isolation_stays_on_this_machine_and_off_domains_in_use(ros, tmp_path):
    code = (
        "import os, soilsim_ros.isolation as i; i.isolate()\n"
        "print(*(f'{name}={value}' for name, value in os.environ.items() if name.startswith('ROS_')))"
    )
    users = {"ROS_DOMAIN_ID": "0", "ROS_STATIC_PEERS": "127.0.0.1", "ROS_AUTOMATIC_DISCOVERY_RANGE": "OFF"}
    output = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | users, cwd=tmp_path, text=True
    )
    found = dict(re.findall(r"(\w+)=(\S+)", output))
    assert found["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
    assert found["ROS_DOMAIN_ID"] not in ("0", os.environ["ROS_DOMAIN_ID"])
    assert "ROS_STATIC_PEERS" not in found
