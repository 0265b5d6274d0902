"""A Pose is a plain, frozen value, however it was given."""

import copy
import dataclasses
import pickle
from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from soilsim_core import Pose

POSE = Pose((1.0, 2.0, 3.0), (0.0, 0.6, 0.0, 0.8))


@pytest.mark.parametrize(
    "position",
    [
        [1, 2, 3],
        range(1, 4),
        (True, Fraction(2), np.float32(3)),
        *(np.array([1, 2, 3], kind) for kind in (np.float64, np.float32, np.int16, object)),
    ],
)
def test_any_real_numbers_become_a_tuple_of_floats(position):
    pose = Pose(position=position, orientation=iter((0, 3, 0, 4)))
    assert (pose, hash(pose)) == (POSE, hash(POSE))
    assert {type(part) for part in pose.position + pose.orientation} == {float}


@pytest.mark.parametrize(
    "position", [np.array(1.0), np.ones((3, 1)), np.ones(3, complex), np.array(["1"] * 3)]
)
def test_other_arrays_are_refused(position):
    with pytest.raises(TypeError, match="position must be 3 numbers, not array"):
        Pose(position)


def test_it_is_a_frozen_dataclass():
    assert repr(POSE) == "Pose(position=(1.0, 2.0, 3.0), orientation=(0.0, 0.6, 0.0, 0.8))"
    assert copy.deepcopy(POSE) == pickle.loads(pickle.dumps(POSE)) == Pose(*dataclasses.astuple(POSE)) == POSE
    assert dataclasses.replace(POSE, orientation=(0, 0, 0, 2)) == Pose((1, 2, 3)) != POSE
    with pytest.raises(AttributeError):
        POSE.position = (0.0, 0.0, 0.0)


def test_poses_turn_and_compose_as_scipys_rotations_do():
    random = np.random.default_rng(0)
    for first, second, here, there in random.uniform(-4, 4, (20, 4, 3)):
        a, b = Pose.from_angles(here, *first), Pose.from_angles(there, *second)
        turn, next_turn = Rotation.from_euler("xyz", [first, second]).as_matrix()
        assert a.axes == pytest.approx(turn)
        again = Pose.from_matrix(np.block([[turn, here[:, None]], [np.eye(4)[3]]]))
        assert (again.position, again.axes) == (a.position, pytest.approx(turn))
        assert (a @ b).axes == pytest.approx(turn @ next_turn)
        assert (a @ b).position == a.apply(there) == pytest.approx(turn @ there + here)
