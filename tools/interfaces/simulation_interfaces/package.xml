<?xml version="1.0"?>
<package format="3">
  <name>simulation_interfaces</name>
  <version>0.0.0</version>
  <description>The part that soilsim serves, the same on the wire as in the released simulation_interfaces, for where that is not installed</description>
  <maintainer email="maintainers@users.noreply.soilsim.example">Soilsim maintainers</maintainer>
  <license>Apache-2.0</license>
  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export><build_type>ament_cmake</build_type></export>
</package>
