"""Declare to ROS the parameters that `config` defines, with their values, descriptions and ranges."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import rclpy.node
import rclpy.parameter
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor

from soilsim_ros.config.parameter_file import values_for
from soilsim_ros.config.parameter_types import Integer, Parameter, Real
from soilsim_ros.config.parameters import Settings, parameters_for, read_settings
from soilsim_ros.node.rclpy_compat import undeclared_overrides

_Type = rclpy.parameter.Parameter.Type


def declare_settings(node: rclpy.node.Node, files: Iterable[Path]) -> Settings:
    """Raises ParameterError for any parameter that is unknown or unusable."""
    for path in files:
        values_for(node.get_fully_qualified_name(), path)  # ROS ignores a file for another node silently
    given = undeclared_overrides(node)
    settings = read_settings(given)
    for parameter in parameters_for(given):
        _declare(node, parameter, parameter.read(given))
    return settings


def _declare(node: rclpy.node.Node, parameter: Parameter, value: object) -> None:
    # In steps, since rclpy would infer another type from an integer override or an empty list.
    ros_type = _Type.STRING_ARRAY if value == [] else _Type.from_parameter_value(value)
    node.declare_parameter(parameter.name, ros_type, ignore_override=True)
    node.set_parameters([rclpy.parameter.Parameter(parameter.name, ros_type, value)])
    node.set_descriptor(parameter.name, _descriptor(parameter, ros_type))


def _descriptor(parameter: Parameter, ros_type: Any) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(
        name=parameter.name,
        type=ros_type.value,
        description=parameter.description,
        additional_constraints=parameter.expected,
        read_only=True,
    )
    if isinstance(parameter, Real):
        descriptor.floating_point_range = [
            FloatingPointRange(from_value=parameter.low, to_value=parameter.high)
        ]
    if isinstance(parameter, Integer):
        descriptor.integer_range = [IntegerRange(from_value=parameter.low, to_value=parameter.high)]
    return descriptor
