"""Run the simulation as a ROS 2 node. Add a topic in `topics`, and a service in `services`."""
