import math
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from ament_index_python import get_package_share_path
from PIL import Image
from PIL.ImageSequence import Iterator
from robot_stack import program
from visualization_msgs.msg import MarkerArray

from soilsim_core import Bucket, Pose, Simulator, Soil, Terrain
from soilsim_ros.config.parameter_file import values_for
from soilsim_ros.demo import job, machine, picture
from soilsim_ros.demo.animation import save_gif
from soilsim_ros.demo.renderer import View, render
from soilsim_ros.session.message_arrays import Elevation
from soilsim_ros.tf.transform import Transform


def bucket_pose(posture):
    bucket = Transform()
    for _, _, link in machine.joint_transforms(posture):
        bucket = bucket @ link
    return bucket


def test_the_joints_put_the_configured_buckets_teeth_where_the_job_says():
    values = values_for("/soilsim", get_package_share_path("soilsim") / "config" / "soilsim.yaml")
    for _, posture in job.postures():
        expected = (
            posture.reach * math.cos(posture.swing),
            posture.reach * math.sin(posture.swing),
            posture.height,
        )
        assert bucket_pose(posture).apply(*values["scoop.teeth"]) == pytest.approx(expected)


def test_each_pass_fills_the_bucket_with_tens_of_kilonewtons_and_the_trench_stands():
    sim = Simulator(Terrain.flat(size=(20.0, 14.0), cell_size=0.05), Soil.preset("loam"))
    shape = Bucket(joint=(0, 0, 0), base=(0, 0, -1), teeth=(1.4, 0, -1), width=1.2)
    bucket = sim.add_body("scoop", shape, Pose((0, 0, 9)))
    forces, loads = [], {}
    for activity, posture in job.postures():
        pose = bucket_pose(posture)
        sim.step({"scoop": Pose(pose.position, pose.orientation)})
        forces.append(np.linalg.norm(bucket.force))
        loads[activity] = bucket.payload_volume
    assert 15e3 < max(forces) < 40e3
    assert [load > 0.7 for name, load in loads.items() if name.endswith("lift")] == [True] * 5
    assert [load for name, load in loads.items() if name.endswith("dump")] == [0] * 4
    assert np.diff(sim.heights(), axis=1).max() > 1.0


def test_an_animation_keeps_its_camera_its_timing_and_the_colour_of_a_small_arrow(tmp_path):
    x = np.linspace(-2, 2, 41)
    heap = np.maximum(0.5 - np.hypot(x[:, None], x), 0.0)
    ground = Elevation(x, x, heap, 0.1)
    arrows = [None, np.array([(1, 0, 2.0), (1, 0, 1.0)]), np.array([(-1, 0, 1.0), (-1, 1, 1.0)])]
    scenes = [picture.Scene(ground, heap, np.empty((0, 3)), [], arrow, "") for arrow in arrows]
    save_gif(list(picture.draw(scenes, (160, 120))), [80, 160, 80], tmp_path / "film.gif")
    with Image.open(tmp_path / "film.gif") as film:
        frames = [(np.array(each.convert("RGB"), int), each.info["duration"]) for each in Iterator(film)]
    assert [duration for _, duration in frames] == [80, 160, 80]
    assert [(pixels[..., 0] > 4 * pixels[..., 1]).any() for pixels, _ in frames] == [False, True, True]
    assert (frames[0][0] == frames[1][0]).mean() > 0.9


def test_a_roof_hides_the_ground_and_casts_a_shadow_away_from_the_sun():
    square = np.array(
        [[(-1, -1, 0), (1, -1, 0), (1, 1, 0)], [(-1, -1, 0), (1, 1, 0), (-1, 1, 0)]], dtype=float
    )
    triangles = np.concatenate([square + np.array([0, 0, 3]), 5 * square])
    colours = np.array([(1.0, 0, 0)] * 2 + [(0, 0.5, 0)] * 2)
    from_above = View(-math.pi / 2, math.pi / 2, triangles, (100, 100))
    sun = View(0.0, math.pi / 4, triangles, (400, 400))
    pixels = render(triangles, colours, from_above, sun, np.zeros(3))
    shadow, roof, sunlit = pixels[50, [20, 50, 80]]
    assert roof[0] > roof[1] == 0
    assert 0 < shadow[1] < 0.6 * sunlit[1]


def test_the_excavator_repeats_its_markers_even_while_its_clock_stands(stack):
    remaps = ["-r", f"__ns:={stack.namespace}", "-r", "/tf:=tf", "-r", "/tf_static:=tf_static"]
    command = [program("demo_excavator"), "--ros-args", *remaps, "-p", "use_sim_time:=true"]
    stack.process, arrays = subprocess.Popen(command), []
    stack.node.create_subscription(MarkerArray, "demo_excavator/markers", arrays.append, 1)
    stack.wait_until(lambda: len(arrays) >= 3)
    assert {marker.ns for marker in arrays[-1].markers} == {part.name for part in machine.parts()}


def test_the_demo_digs_piles_and_draws(tmp_path):
    result = subprocess.run([program("demo")], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert "pass 4 of 5: dump" in result.stdout
    (summary,) = (line for line in result.stdout.splitlines() if line.startswith("Dug"))
    dug, piled, carried = map(float, re.findall(r"([\d.]+) m3", summary))
    assert carried > 0.5
    assert piled > 2.0
    assert dug * (1 + Soil.preset("loam").swell) == pytest.approx(piled + carried, abs=0.002)
    assert 10 < float(re.search(r"(\d+) kN", summary)[1]) < 50
    with Image.open(tmp_path / "demo.png") as still:
        assert len(np.unique(np.reshape(still, (-1, 3)), axis=0)) > 1000


def test_the_demo_films_one_work_cycle(tmp_path):
    small = "from soilsim_ros.demo import show; show._FILM_SIZE = (140, 80); show.main()"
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
