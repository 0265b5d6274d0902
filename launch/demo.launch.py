"""Start soilsim with an excavator that digs a trench and builds a spoil pile."""

from ament_index_python import get_package_share_path
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, RegisterEventHandler, Shutdown
from launch.event_handlers import OnProcessExit
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

SHARE = get_package_share_path("soilsim")


def generate_launch_description() -> LaunchDescription:
    use_sim_time = ParameterValue(LaunchConfiguration("use_sim_time"), value_type=bool)
    return LaunchDescription(
        [
            DeclareLaunchArgument("use_sim_time", default_value="false", description="Follow /clock"),
            DeclareLaunchArgument("rviz", default_value="true", description="Start RViz too"),
            # If the node refuses to start, the excavator would dig on with no soil to move.
            RegisterEventHandler(
                OnProcessExit(on_exit=lambda event, _: Shutdown() if event.returncode else None)
            ),
            # It declares the other arguments. Its default parameters describe the excavator's bucket.
            IncludeLaunchDescription(str(SHARE / "launch" / "soilsim.launch.py")),
            Node(
                package="soilsim",
                executable="demo_excavator",
                namespace=LaunchConfiguration("namespace"),
                parameters=[{"use_sim_time": use_sim_time}],
                output="screen",
            ),
        ]
    )
