import os
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from PIL.ImageSequence import Iterator
from robot_stack import program
from visualization_msgs.msg import MarkerArray

from soilsim_core import Soil
from soilsim_ros.demo import machine


def test_the_excavator_repeats_its_markers_even_while_its_clock_stands(stack):
    remaps = ["-r", f"__ns:={stack.namespace}", "-r", "/tf:=tf", "-r", "/tf_static:=tf_static"]
    command = [program("demo_excavator"), "--ros-args", *remaps, "-p", "use_sim_time:=true"]
    stack.process, arrays = subprocess.Popen(command), []
    stack.node.create_subscription(MarkerArray, "demo_excavator/markers", arrays.append, 1)
    stack.wait_until(lambda: len(arrays) >= 3)
    assert {marker.header.frame_id for marker in arrays[-1].markers} == {
        link.name for link in machine.MODEL.links[:-1]
    }


def test_the_demo_digs_piles_and_draws(tmp_path):
    result = subprocess.run([program("demo")], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert "pass 4 of 5: dump" in result.stdout
    (summary,) = (line for line in result.stdout.splitlines() if line.startswith("Dug"))
    loam, clay, piled, carried = map(float, re.findall(r"([\d.]+) m3", summary))
    assert carried > 0.5
    assert piled > 2.0
    assert loam > clay > 0.2
    swollen = loam * (1 + Soil.preset("loam").swell) + clay * (1 + Soil.preset("clay").swell)
    assert swollen == pytest.approx(piled + carried, abs=0.003)
    assert 43 < float(re.search(r"(\d+) kN", summary)[1]) < 59  # with a full bucket, in the clay
    with Image.open(tmp_path / "demo.png") as still:
        assert len(np.unique(np.reshape(still, (-1, 3)), axis=0)) > 1000


def test_the_demo_films_one_work_cycle(tmp_path):
    small = "from soilsim_ros.demo import main; main._FILM_SIZE = (140, 80); main.main()"
    command = [sys.executable, "-c", small, "--output", "demo.gif"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=400)
    assert result.returncode == 0, result.stderr
    with Image.open(tmp_path / "demo.gif") as film:
        frames = [np.array(each.convert("RGB"), int) for each in Iterator(film)]
    assert len(frames) > 5
    assert max((frame != frames[0]).mean() for frame in frames) > 0.05


def test_the_demo_refuses_at_once_a_picture_that_it_could_not_write(tmp_path):
    command = [program("demo"), "--output", tmp_path / "absent" / "demo.png"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (result.returncode, result.stdout) == (2, "")
    assert "a folder that exists" in result.stderr


def test_isolation_stays_on_this_machine_and_off_domains_in_use(ros, tmp_path):
    code = (
        "import os, soilsim_ros.demo.isolation as i; i.isolate()\n"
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
