"""The ROS 2 node. `main` wires it up, and `outputs` and `body_topics` hold what it publishes."""
