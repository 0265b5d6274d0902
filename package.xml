<?xml version="1.0"?>
<package format="3">
  <name>soilsim</name>
  <version>0.1.0</version>
  <description>Real-time earthmoving simulator: buckets and blades on TF dig, carry and dump soil</description>
  <maintainer email="maintainers@users.noreply.soilsim.example">Soilsim maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>
  <buildtool_depend>cython3</buildtool_depend>
  <buildtool_depend>python3-setuptools</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <build_depend>python3-dev</build_depend>

  <depend>builtin_interfaces</depend>
  <depend>geometry_msgs</depend>
  <depend>std_msgs</depend>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>grid_map_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-collada</exec_depend>
  <exec_depend>python3-ezdxf</exec_depend>
  <exec_depend>python3-mapbox-earcut-pip</exec_depend>  <!-- from apt on Ubuntu 24.04 -->
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-rasterio</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>simulation_interfaces</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>
  <exec_depend>xacro</exec_depend>

  <!-- From Python 3.11, rosdep fails on a pip key unless this variable is set. laspy and pypcd4 have no key. -->
  <exec_depend condition="$PIP_BREAK_SYSTEM_PACKAGES == 1">python3-rosbags-pip</exec_depend>
  <exec_depend condition="$PIP_BREAK_SYSTEM_PACKAGES == 1">python3-trimesh-pip</exec_depend>

  <test_depend>ament_cmake_pytest</test_depend>
  <test_depend>python3-build</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-wheel</test_depend>

  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
