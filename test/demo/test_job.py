"""The demo excavator's work, with no node."""

import math
from pathlib import Path

import numpy as np
import pytest

from soilsim_core import Bucket, Pose, Simulator, Soil, Terrain
from soilsim_ros.config.parameter_file import values_for
from soilsim_ros.demo import job, machine
from soilsim_ros.tf.transform import Transform


def bucket_pose(posture):
    bucket = Transform()
    for _, _, link in machine.joint_transforms(posture):
        bucket = bucket @ link
    return bucket


def test_the_joints_put_the_configured_buckets_teeth_where_the_job_says():
    values = values_for("/soilsim", Path(__file__).parents[2] / "config" / "soilsim.yaml")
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
