<?xml version="1.0"?>
<!-- A dozer of 14 t. A positive angle lowers the blade, and tilts it down on the right. -->
<robot name="dozer">
  <material name="yellow"><color rgba="0.96 0.7 0.1 1"/></material>
  <material name="dark"><color rgba="0.17 0.17 0.19 1"/></material>
  <material name="glass"><color rgba="0.36 0.5 0.6 1"/></material>
  <material name="steel"><color rgba="0.42 0.45 0.5 1"/></material>
  <link name="base_link">
    <inertial><origin xyz="-0.2 0 0.9"/><mass value="12600"/><inertia ixx="10000" iyy="16000" izz="16000" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0.9 0.4"/><geometry><box size="2.6 0.55 0.8"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="1.3 0.9 0.4" rpy="1.5708 0 0"/><geometry><cylinder radius="0.4" length="0.55"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="-1.3 0.9 0.4" rpy="1.5708 0 0"/><geometry><cylinder radius="0.4" length="0.55"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 -0.9 0.4"/><geometry><box size="2.6 0.55 0.8"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="1.3 -0.9 0.4" rpy="1.5708 0 0"/><geometry><cylinder radius="0.4" length="0.55"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="-1.3 -0.9 0.4" rpy="1.5708 0 0"/><geometry><cylinder radius="0.4" length="0.55"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0.75"/><geometry><box size="3.2 1.25 0.7"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="0.75 0 1.42"/><geometry><box size="1.7 1 0.65"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="-0.8 0 1.8"/><geometry><box size="1.3 1.3 1.4"/></geometry><material name="glass"/></visual>
    <visual><origin xyz="-0.8 0 2.55"/><geometry><box size="1.4 1.4 0.1"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="lift_joint" type="revolute">
    <parent link="base_link"/><child link="frame_link"/>
    <origin xyz="0 0 0.45"/><axis xyz="0 1 0"/>
    <limit lower="-0.4" upper="0.2" effort="250000" velocity="0.2"/>
  </joint>
  <link name="frame_link">
    <inertial><origin xyz="1.48 0 0"/><mass value="500"/><inertia ixx="570" iyy="220" izz="790" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="1 1.28 0"/><geometry><box size="2.1 0.14 0.2"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="1 -1.28 0"/><geometry><box size="2.1 0.14 0.2"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="2 0 0"/><geometry><box size="0.2 2.7 0.2"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="tilt_joint" type="revolute">
    <parent link="frame_link"/><child link="blade_link"/>
    <origin xyz="2.15 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.15" upper="0.15" effort="100000" velocity="0.2"/>
  </joint>
  <link name="blade_link">
    <inertial><origin xyz="0.09 0 0.12"/><mass value="900"/><inertia ixx="780" iyy="110" izz="680" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.145 0 -0.27" rpy="0 -2.2048 0"/><geometry><box size="0.422 3 0.03"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.02 0 0.12" rpy="0 -1.5708 0"/><geometry><box size="0.46 3 0.03"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.12 0 0.52" rpy="0 -1.0637 0"/><geometry><box size="0.4118 3 0.03"/></geometry><material name="steel"/></visual>
  </link>
</robot>
