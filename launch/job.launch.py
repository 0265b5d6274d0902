"""Start soilsim with three driven machines, and the operators who load, haul, spread and pack with them."""

from ament_index_python import get_package_share_path
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, RegisterEventHandler, Shutdown
from launch.event_handlers import OnProcessExit
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

SHARE = get_package_share_path("soilsim")


def generate_launch_description() -> LaunchDescription:
    parameters = str(SHARE / "config" / "job.yaml")
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "params_file", default_value=parameters, description="The site and the machines"
            ),
            DeclareLaunchArgument("rviz", default_value="true", description="Start RViz too"),
            DeclareLaunchArgument("use_sim_time", default_value="true", description="For RViz"),
            RegisterEventHandler(
                OnProcessExit(on_exit=lambda event, _: Shutdown() if event.returncode else None)
            ),
            IncludeLaunchDescription(str(SHARE / "launch" / "soilsim.launch.py")),
            Node(
                package="soilsim",
                executable="demo_operators",
                namespace=LaunchConfiguration("namespace"),
                output="screen",
            ),
        ]
    )
