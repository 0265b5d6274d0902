cmake_minimum_required(VERSION 3.20)
project(grid_map_msgs)

find_package(ament_cmake REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)

rosidl_generate_interfaces(grid_map_msgs msg/GridMap.msg msg/GridMapInfo.msg srv/GetGridMap.srv
  DEPENDENCIES geometry_msgs std_msgs)
ament_package()
