"""soilsim as a ROS 2 node.

`transform`, `transform_tree`, `timeline`, `parameters`, `parameter_file`, `simulation` and `surface`
import nothing of ROS.
"""
