"""Make a tool's shape from a URDF or xacro description."""
