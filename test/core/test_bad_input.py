"""Bad input gets an error that names it, and changes nothing."""

import math

import numpy as np
import pytest
from worksite import Scoop, Worksite, at, pose_of

from soilsim_core import Blade, Bucket, Mesh, Pose, Simulator, Soil, Terrain

NAN, INF = math.nan, math.inf
POINTS = {"joint": (0, 0, 0), "base": (0, 0, -1), "teeth": (1, 0, -1)}
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
AHEAD = pose_of(at(1, 0, 0.4))
ROW = [1, 0, 0.4, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Pose((0, NAN, 0)), ValueError, "position must be finite"),
        (lambda: Pose((INF, 0, 0)), ValueError, "position must be finite"),
        (lambda: Pose((1e13, 0, 0)), ValueError, "position must be from"),
        (lambda: Pose((10**400, 0, 0)), ValueError, "position must be from"),
        (lambda: Pose((0, 0)), ValueError, "position must be 3 numbers"),
        (lambda: Pose("123"), TypeError, "position must be 3 numbers"),
        (lambda: Pose(5), TypeError, "position must be 3 numbers"),
        (lambda: Pose((0, 0, 0), (0, 0, 0, 0)), ValueError, "zero quaternion"),
        (lambda: Pose((0, 0, 0), (0, 0, NAN, 1)), ValueError, "orientation must be finite"),
        (lambda: Pose((0, 0, 0), (0, 0.3, 0)), ValueError, "orientation must be 4 numbers"),
        (lambda: Soil(34), ValueError, r"repose_angle \(radians\) must be from 0.1 to 1.4"),
        (lambda: Soil(NAN), ValueError, "repose_angle"),
        (lambda: Terrain.flat((4, 4), 0), ValueError, "cell_size must be from"),
        (lambda: Terrain.flat((4, -4), 0.1), ValueError, "size must be at least one cell"),
        (lambda: Terrain.flat((4, NAN), 0.1), ValueError, "size must be finite"),
        (lambda: Terrain.flat((1000, 1000), 0.05), ValueError, "20,000 by 20,000 cells"),
        (lambda: Terrain.flat((1e4, 1), 0.1), ValueError, "65,536 a side"),
        (lambda: Bucket(**POINTS, width=0), ValueError, "no area"),
        (lambda: Blade(**POINTS, width=NAN), ValueError, "width must be finite"),
        (lambda: Bucket((0, 0, 0), (1, 0, 1), (2, 0, 2), 1), ValueError, "no area"),
        (lambda: Blade((0, 0, 0), (0, 0, 0), (0, 0, 0), 1), ValueError, "no area"),
        (lambda: Blade((0, 1, 1), (0, 2, 2), (0, 0, 0), 1), ValueError, "the same y"),
        (lambda: Mesh(TRIANGLE, [(0, 1, 1)]), ValueError, "no area"),
        (lambda: Mesh(np.multiply(TRIANGLE, 1e-80), [(0, 1, 2)]), ValueError, "no area"),
        (lambda: Mesh(TRIANGLE, [(0, 1, 3)]), ValueError, "from 0 to 2"),
        (lambda: Mesh(TRIANGLE, [(0, 1, -1)]), ValueError, "from 0 to 2"),
        (lambda: Mesh(TRIANGLE, [(0, 1, 2.0)]), ValueError, "whole numbers"),
        (lambda: Mesh([*TRIANGLE[:2], (0, NAN, 0)], [(0, 1, 2)]), ValueError, "finite"),
        (lambda: Simulator(Terrain.flat((4, 4), 0.1), 0.6), TypeError, "soil must be a Soil"),
        (lambda: Simulator(Terrain.flat((4, 4), 0.1), Soil(), -1), ValueError, "seed"),
    ],
)
def test_a_bad_value_is_refused_where_it_is_made(make, error, message):
    with pytest.raises(error, match=message):
        make()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda sim: sim.step({"tool": AHEAD, "tol": AHEAD}), KeyError, r"'tol'; the bodies are \['tool'\]"),
        (lambda sim: sim.step({"tool": ROW}), TypeError, "must be a Pose"),
        (lambda sim: sim.step(AHEAD), TypeError, "names to poses"),
        (lambda sim: sim.step({"tool": Pose((0, 0, -1e6))}), ValueError, "below the ground"),
        (lambda sim: sim.follow({"tool": [ROW, [NAN, *ROW[1:]]]}), ValueError, "row 1 .* finite"),
        (lambda sim: sim.follow({"tool": [ROW, [*ROW[:6], 0]]}), ValueError, "row 1 .* zero quaternion"),
        (lambda sim: sim.follow({"tool": [ROW, [0, 0, -101, *ROW[3:]]]}), ValueError, "below the ground"),
        (lambda sim: sim.follow([ROW]), TypeError, "paths must be a Mapping"),
        (lambda sim: sim.follow({"tool": ROW}), ValueError, "rows of x, y, z"),
        (lambda sim: sim.follow({"tool": [ROW], "tol": [ROW]}), KeyError, "'tol'"),
        (lambda sim: sim.follow({"tool": [ROW], "tol": [ROW, ROW]}), ValueError, "same number of rows"),
        (lambda sim: sim.add_body("tool", Scoop().shape, AHEAD), ValueError, "already a body"),
        (lambda sim: sim.add_body("new", Scoop(800, 1100, 1000).shape, AHEAD), ValueError, "in metres"),
        (lambda sim: sim.add_body("new", Scoop().shape, Pose((0, 0, -101))), ValueError, "below the ground"),
        (lambda sim: sim.add_body("new", "bucket", AHEAD), TypeError, "shape must be a Mesh"),
        (lambda sim: sim.pour((0, 0), -1), ValueError, "volume must be from 0"),
        (lambda sim: sim.pour((0, 0), NAN), ValueError, "volume must be finite"),
        (lambda sim: sim.pour((0, 0), 1e9), ValueError, "volume must be from 0"),
        (lambda sim: sim.pour((7, 0), 1), ValueError, "off the site"),
    ],
)
def test_a_refused_call_changes_nothing(call, error, message):
    refused, untouched = (Worksite(Scoop().shape, at(0, 0, 0.5)) for _ in range(2))
    with pytest.raises(error, match=message):
        call(refused.sim)
    for site in (refused, untouched):
        site.move([at(0, 1, 0.5)])
    assert list(refused.sim.bodies) == ["tool"]
    assert refused.sim.ledger == untouched.sim.ledger
    assert np.array_equal(refused.sim.heights(), untouched.sim.heights())


def test_a_quaternion_a_little_off_unit_length_is_normalised():
    assert Pose((0, 0, 0), (0, 0.603, 0, 0.804)).orientation == pytest.approx((0, 0.6, 0, 0.8), abs=1e-15)
