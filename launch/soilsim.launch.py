"""Starts the soilsim node, and RViz if asked, beside a stack that publishes TF."""

from pathlib import Path

from ament_index_python import get_package_share_path
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

CONFIG = get_package_share_path("soilsim") / "config"


def nodes(context: LaunchContext) -> list[Action]:
    params_file = Path(LaunchConfiguration("params_file").perform(context)).expanduser()
    use_sim_time = LaunchConfiguration("use_sim_time")
    # Left empty, it must not override the parameter file.
    clock = (
        [{"use_sim_time": IfCondition(use_sim_time).evaluate(context)}]
        if use_sim_time.perform(context)
        else []
    )
    shared = {"namespace": LaunchConfiguration("namespace"), "parameters": clock}
    return [
        # First: if it is not installed, launch gives up and leaves running what it has started.
        Node(
            package="rviz2",
            executable="rviz2",
            arguments=["-d", str(CONFIG / "soilsim.rviz")],
            condition=IfCondition(LaunchConfiguration("rviz")),
            **shared,
        ),
        Node(
            package="soilsim",
            executable="soilsim_node",
            name="soilsim",
            # Among `parameters`, a file that does not exist would be skipped with only a warning.
            ros_arguments=["--params-file", str(params_file)],
            output="screen",
            **shared,
        ),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "params_file",
                default_value=str(CONFIG / "soilsim.yaml"),
                description="The site and the tools",
            ),
            DeclareLaunchArgument(
                "use_sim_time", default_value="", description="Follow /clock; if empty, as params_file says"
            ),
            DeclareLaunchArgument("namespace", default_value="", description="Of the node and its topics"),
            DeclareLaunchArgument("rviz", default_value="false", description="Start RViz too"),
            OpaqueFunction(function=nodes),
        ]
    )
