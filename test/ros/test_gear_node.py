"""Tracks in the installed node, over DDS."""

import pytest
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from samples import file_of
from soilsim.srv import AddBody
from vehicles import SINKAGE, TRACK, curve, with_bodies

from soilsim_ros.session import message_arrays


def test_a_track_from_the_parameters_and_one_from_the_service_leave_ruts_and_bear_the_machine(stack):
    values = with_bodies(left=TRACK | {"offset": [0.0, 0.8, -SINKAGE]}) | {"soil.sinkage.kphi": 1_000_000}
    stack.start(parameters=file_of(values))
    names = ["soil.sinkage.n", "soil.sinkage.kphi", "left.grouser_height"]
    shown = map(parameter_value_to_python, stack.call(GetParameters, "get_parameters", names=names).values)
    assert list(shown) == [1.1, 1e6, 0.025]
    assert stack.call(AddBody, "add_body", name="right", offset=[0.0, -0.8, -SINKAGE], **TRACK).success

    for tick in range(50):
        stack.send(("map", "base_link", curve(tick / 25)))
    stack.caught_up("state")
    for name, side in (("left", 0.8), ("right", -0.8)):
        wrench = stack.caught_up(f"{name}/wrench").wrench
        assert wrench.force.z > 10_000
        assert wrench.torque.x == pytest.approx(side * wrench.force.z, rel=0.1)
    rut = pytest.approx(-SINKAGE, abs=0.004)
    stack.latest("terrain", lambda ground: message_arrays.elevation(ground).heights.min() == rut)
