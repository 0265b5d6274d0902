"""`soilsim replay`: the node's simulation, fed from a rosbag2 recording. None of it needs ROS."""
