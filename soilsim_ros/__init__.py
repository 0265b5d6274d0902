"""soilsim on TF: the ROS 2 node, and replay. Only `node` and `demo` need ROS."""
