"""Run the node's simulation from a rosbag2 recording, as `soilsim replay`. None of it needs ROS."""
