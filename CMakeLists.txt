cmake_minimum_required(VERSION 3.20)
project(soilsim)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

rosidl_generate_interfaces(soilsim msg/BodyState.msg msg/Ledger.msg msg/State.msg
  srv/AddBody.srv srv/Load.srv srv/Pour.srv srv/RemoveBody.srv srv/Save.srv
  DEPENDENCIES builtin_interfaces geometry_msgs std_msgs)
# It would export NumPy's include folder, which CMake refuses when ./run has put that in the source tree.
set_property(TARGET soilsim__rosidl_generator_py PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")

ament_python_install_package(soilsim_core)
ament_python_install_package(soilsim_ros)

# setup.py describes the engine and the following of TF, and knows what is out of date.
set(engine "${CMAKE_CURRENT_BINARY_DIR}/engine")
add_custom_target(soilsim_engine ALL
  COMMAND Python3::Interpreter setup.py --quiet build_ext --build-lib "${engine}/lib" --build-temp "${engine}/temp"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  VERBATIM)
install(DIRECTORY "${engine}/lib/" DESTINATION "${PYTHON_INSTALL_DIR}")

# Makes `ros2 run soilsim NAME` call MODULE.main().
function(install_program name module)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/programs/${name}")
  configure_file(soilsim_ros/program.py.in "${script}" @ONLY)
  install(PROGRAMS "${script}" DESTINATION lib/soilsim)
endfunction()

install_program(soilsim_node soilsim_ros.node.main)
install_program(browser_view soilsim_ros.node.browser.main)
install_program(demo_excavator soilsim_ros.demo.excavator)
install_program(demo_operators soilsim_ros.demo.operators)
install_program(demo soilsim_ros.demo.main)
install_program(soilsim soilsim_ros.cli.main)
install(PROGRAMS "${CMAKE_CURRENT_BINARY_DIR}/programs/soilsim" DESTINATION bin)

install(DIRECTORY config launch DESTINATION share/soilsim PATTERN __pycache__ EXCLUDE)

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  # From the build folder, so that the tests import the installed packages, not the uncompiled source.
  ament_add_pytest_test(pytest test TIMEOUT 1200 WORKING_DIRECTORY "${engine}")
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
