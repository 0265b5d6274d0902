"""Start the soilsim node, and RViz if asked, beside a stack that publishes TF."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ament_index_python import get_package_share_path
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, RegisterEventHandler
from launch.conditions import IfCondition
from launch.event_handlers import OnShutdown
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.utilities import make_namespace_absolute, prefix_namespace

from soilsim_ros.node.rviz.view_config import config_for_site

CONFIG = get_package_share_path("soilsim") / "config"


def rviz(context: LaunchContext, params_file: Path, options: dict[str, object]) -> list[Action]:
    pushed = context.launch_configurations.get("ros_namespace")
    namespace = prefix_namespace(pushed, LaunchConfiguration("namespace").perform(context))
    node_name = make_namespace_absolute(prefix_namespace(namespace, "soilsim"))
    folder = TemporaryDirectory(prefix="soilsim-")
    config = Path(folder.name, "soilsim.rviz")
    config.write_text(config_for_site(CONFIG / "soilsim.rviz", params_file, node_name), encoding="utf-8")
    return [
        RegisterEventHandler(OnShutdown(on_shutdown=lambda *_: folder.cleanup())),
        Node(package="rviz2", executable="rviz2", arguments=["-d", str(config)], **options),
    ]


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
    wants_rviz = IfCondition(LaunchConfiguration("rviz")).evaluate(context)
    return [
        # First: if it is not installed, launch gives up and leaves running what it has started.
        *(rviz(context, params_file, shared) if wants_rviz else []),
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
