"""soilsim as a ROS 2 node.

`simulation` and all that it imports need nothing of ROS. Nor do `commands`, `health`, `parameter_file`,
`reading`, `shape_source`, `surface` and `survey_messages`.
"""
