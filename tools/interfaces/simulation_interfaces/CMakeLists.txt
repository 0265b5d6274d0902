cmake_minimum_required(VERSION 3.20)
project(simulation_interfaces)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)

rosidl_generate_interfaces(simulation_interfaces
  msg/Result.msg msg/SimulationState.msg msg/SimulatorFeatures.msg
  srv/GetSimulationState.srv srv/GetSimulatorFeatures.srv srv/ResetSimulation.srv srv/SetSimulationState.srv
  srv/StepSimulation.srv)
ament_package()
