"""The parameters of lidars and depth cameras."""

import re
from dataclasses import fields

import pytest
from samples import VALUES

from soilsim_core import DepthCamera, Lidar
from soilsim_ros.config.parameters import parameters_for, read_settings
from soilsim_ros.config.sensor import SENSOR_TYPES, sensor_names
from soilsim_ros.errors import ParameterError

LIDAR = VALUES | {"sensors": ["roof"], "roof.type": "lidar"}
CAMERA = {"roof.type": "depth_camera"}
DOZER = {"machines": ["cat"], "cat.preset": "dozer"}
RAISED = {"roof.frame": "cab", "roof.offset": [0, 0, 2]}


def sensor_of(values):
    return read_settings(LIDAR | values).sensors["roof"]


@pytest.mark.parametrize("kind", SENSOR_TYPES)
def test_every_setting_of_the_core_is_a_parameter_with_its_default(kind):
    sensor, plain = sensor_of({"roof.type": kind}).sensor, SENSOR_TYPES[kind]()
    names = {each.name for each in fields(plain)} - {"mount"}
    assert {f"roof.{name}" for name in names} <= sensor_names("roof")
    assert [getattr(sensor, name) for name in names] == [getattr(plain, name) for name in names]


def test_values_reach_the_sensor_and_the_seed_is_the_nodes_unless_it_has_one():
    lidar = sensor_of({"roof.rings": 16, "roof.elevations": [-1, 0], "roof.noise": 0.02, "seed": 5}).sensor
    assert (type(lidar), lidar.rings, lidar.elevations, lidar.noise, lidar.seed) == (
        Lidar,
        16,
        (-1, 0),
        0.02,
        5,
    )
    camera = sensor_of(CAMERA | {"roof.width": 64, "roof.seed": 2, "seed": 5}).sensor
    assert (type(camera), camera.width, camera.seed) == (DepthCamera, 64, 2)
    assert {"roof.rate", "roof.rings", "roof.frame"} <= {each.name for each in parameters_for(LIDAR)}


@pytest.mark.parametrize(
    ("values", "frames"),
    [
        ({}, ["roof"]),
        ({"roof.frame": "/velodyne"}, ["velodyne"]),
        (RAISED, ["cab", "roof"]),
        ({"roof.frame": "cab", "roof.frame_id": "laser"}, ["cab", "laser"]),
        (CAMERA | {"roof.frame": "eye"}, ["eye", "eye_optical_frame"]),
        (CAMERA | RAISED, ["cab", "roof", "roof_optical_frame"]),
        (DOZER | {"roof.machine": "cat"}, ["cat/base_link"]),
        (DOZER | {"roof.machine": "cat", "roof.link": "blade_link", "cat.frame_prefix": ""}, ["blade_link"]),
    ],
)
def test_it_adds_to_tf_only_the_frames_that_it_needs(values, frames):
    settings = sensor_of(values)
    assert [settings.frame, *(child for _, child, _ in settings.static_links)] == frames
    assert settings.message_frame == frames[-1]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"roof.type": "radar"}, "roof.type must be lidar or depth_camera, not 'radar'"),
        ({"sensors": ["roof", "mast"]}, "mast.type is missing"),
        ({"roof.width": 640}, "roof.width is for type depth_camera, but roof.type is lidar"),
        ({"roof.ring": 16}, "unknown parameter roof.ring: did you mean roof.rings?"),
        ({"sensors": []}, "'roof' is not in sensors, which is []"),
        ({"sensors.mast.type": "lidar"}, "sensors is a list of names, and each has a section beside it"),
        ({"roof.rate": 0}, "roof.rate must be a number from 0.001 to 1000 (Hz), not 0"),
        ({"roof.field_of_view": 360}, "roof.field_of_view must be a number from 0.001 to 6.3 (rad)"),
        ({"roof.elevations": [-15, 15]}, "roof: elevations must rise from -1.57 to 1.57 radians"),
        ({"roof.max_range": 0.2}, "roof: max_range must be more than min_range"),
        ({"roof.rings": 5000, "roof.columns": 5000}, "roof: rings and columns make 25,000,000 rays"),
        (RAISED | {"roof.rpy": [0, 30, 0]}, "roof.rpy must be from -7 to 7 (rad)"),
        (RAISED | {"roof.offset": [0, 0, 1e30]}, "roof.offset must be within"),
        ({"roof.offset": [0, 0, 2]}, "set roof.frame to what carries the sensor"),
        (RAISED | {"roof.frame_id": "map"}, "the site and roof both have the frame map"),
        (RAISED | {"roof.frame_id": "bucket_link"}, "scoop and roof both have the frame bucket_link"),
        (DOZER | RAISED | {"roof.frame_id": "cat/base_link"}, "cat and roof both have the frame"),
        (
            RAISED | {"sensors": ["roof", "mast"], "mast.type": "lidar", "mast.frame_id": "roof"},
            "roof and mast both have the frame roof: set mast.frame_id",
        ),
        (
            RAISED
            | {"sensors": ["roof", "mast"], "roof.frame": "mast"}
            | {"mast.type": "lidar", "mast.frame": "roof", "mast.offset": [0, 0, 1]},
            "sensors are mounted on each other",
        ),
        ({"roof.machine": "cat"}, "roof.machine: 'cat' is not in machines"),
        ({"roof.link": "cab_link"}, "roof.link is for a driven machine"),
        (DOZER | RAISED | {"roof.machine": "cat"}, "give roof.frame or roof.machine, not both"),
        (
            DOZER | {"roof.machine": "cat", "roof.link": "cab"},
            "roof.link: cat has no link 'cab' (links: base",
        ),
        ({"sensors": ["scoop"]}, "sensors: 'scoop' is the name of"),
        ({"sensors": ["clock"]}, "sensors: 'clock' is the name of"),
        ({"strata": ["roof"]}, "sensors: 'roof' is the name of"),
        ({"machines": ["roof"]}, "sensors: 'roof' is the name of"),
        ({"sensors": ["r" * 101]}, "sensors: a name may have 100 characters"),
    ],
)
def test_a_bad_setting_is_refused_by_name(values, message):
    with pytest.raises(ParameterError, match=re.escape(message)):
        read_settings(LIDAR | values)
