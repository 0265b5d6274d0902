import os

import pytest

# Read when a message module is first imported, here and in the nodes that the tests start.
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"


@pytest.fixture(scope="session")
def ros(tmp_path_factory):
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    from soilsim_ros.demo.isolation import isolate

    isolate()
    os.environ["ROS_LOG_DIR"] = str(tmp_path_factory.mktemp("ros_log"))
    os.environ["ROS_HOME"] = str(tmp_path_factory.mktemp("ros_home"))
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    yield
    rclpy.shutdown()


@pytest.fixture
def stack(ros, tmp_path):
    from robot_stack import RobotStack

    stack = RobotStack(tmp_path)
    yield stack
    stack.close()
