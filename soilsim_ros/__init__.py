"""Drive soilsim from TF, live in a ROS 2 node or replayed from a bag. Only `node` and `demo` need ROS."""
