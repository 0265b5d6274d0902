<?xml version="1.0"?>
<!-- A backhoe of 21 t. A positive angle lowers the boom, pulls the arm in, and curls the bucket. -->
<robot name="excavator">
  <material name="yellow"><color rgba="0.96 0.7 0.1 1"/></material>
  <material name="dark"><color rgba="0.17 0.17 0.19 1"/></material>
  <material name="glass"><color rgba="0.36 0.5 0.6 1"/></material>
  <material name="steel"><color rgba="0.42 0.45 0.5 1"/></material>
  <link name="base_link">
    <inertial><origin xyz="0 0 0.53"/><mass value="7000"/><inertia ixx="7400" iyy="10000" izz="16000" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 1.1 0.45"/><geometry><box size="3.5 0.6 0.9"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="1.75 1.1 0.45" rpy="1.5708 0 0"/><geometry><cylinder radius="0.45" length="0.6"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="-1.75 1.1 0.45" rpy="1.5708 0 0"/><geometry><cylinder radius="0.45" length="0.6"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 -1.1 0.45"/><geometry><box size="3.5 0.6 0.9"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="1.75 -1.1 0.45" rpy="1.5708 0 0"/><geometry><cylinder radius="0.45" length="0.6"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="-1.75 -1.1 0.45" rpy="1.5708 0 0"/><geometry><cylinder radius="0.45" length="0.6"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0.75"/><geometry><box size="1.8 1.6 0.7"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="swing_joint" type="continuous">
    <parent link="base_link"/><child link="cab_link"/>
    <origin xyz="0 0 0"/><axis xyz="0 0 1"/>
    <limit effort="90000" velocity="0.9"/>
  </joint>
  <link name="cab_link">
    <inertial><origin xyz="-1.2 0 1.6"/><mass value="10600"/><inertia ixx="8500" iyy="16000" izz="20000" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="-1.65 0 1.65"/><geometry><box size="2.1 2.7 1.1"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="0.35 0 1.4"/><geometry><box size="1.9 2.7 0.6"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="0.25 0.85 2.3"/><geometry><box size="1.6 0.9 1.2"/></geometry><material name="glass"/></visual>
    <visual><origin xyz="0.25 0.85 2.95"/><geometry><box size="1.7 1 0.1"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="boom_joint" type="revolute">
    <parent link="cab_link"/><child link="boom_link"/>
    <origin xyz="0.2 0 1.8"/><axis xyz="0 1 0"/>
    <limit lower="-1.1" upper="0.7" effort="650000" velocity="0.5"/>
  </joint>
  <link name="boom_link">
    <inertial><origin xyz="2.7 0 0.5"/><mass value="1700"/><inertia ixx="230" iyy="4900" izz="4700" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="1.3 0 0.505" rpy="0 -0.3712 0"/><geometry><box size="3.0047 0.52 0.55"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="4.1 0 0.5" rpy="0 0.3022 0"/><geometry><box size="3.5614 0.5 0.48"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="arm_joint" type="revolute">
    <parent link="boom_link"/><child link="arm_link"/>
    <origin xyz="5.7 0 0"/><axis xyz="0 1 0"/>
    <limit lower="0.5" upper="2.7" effort="380000" velocity="0.7"/>
  </joint>
  <link name="arm_link">
    <inertial><origin xyz="0.9 0 0.12"/><mass value="1000"/><inertia ixx="30" iyy="1000" izz="1000" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.25 0 0.175" rpy="0 0.0788 0"/><geometry><box size="1.9059 0.38 0.45"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="1.975 0 0.04" rpy="0 0.041 0"/><geometry><box size="1.9516 0.36 0.28"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="bucket_joint" type="revolute">
    <parent link="arm_link"/><child link="bucket_link"/>
    <origin xyz="2.9 0 0" rpy="0 0 3.141592653589793"/><axis xyz="0 -1 0"/>
    <limit lower="-3" upper="0.6" effort="200000" velocity="1"/>
  </joint>
  <link name="bucket_link">
    <inertial><origin xyz="0.41 0 -0.74"/><mass value="700"/><inertia ixx="200" iyy="160" izz="260" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.7 0 -0.985"/><geometry><box size="1.4 1.2 0.03"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.015 0 -0.5"/><geometry><box size="0.03 1.2 1"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.5288 0.585 -0.5621" rpy="0 -2.5213 0"/><geometry><box size="1.0323 0.03 0.3"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.574 0.585 -0.89"/><geometry><box size="1.148 0.03 0.22"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.154 0.585 -0.58"/><geometry><box size="0.308 0.03 0.84"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.315 0.585 -0.75"/><geometry><box size="0.63 0.03 0.5"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.5288 -0.585 -0.5621" rpy="0 -2.5213 0"/><geometry><box size="1.0323 0.03 0.3"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.574 -0.585 -0.89"/><geometry><box size="1.148 0.03 0.22"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.154 -0.585 -0.58"/><geometry><box size="0.308 0.03 0.84"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.315 -0.585 -0.75"/><geometry><box size="0.63 0.03 0.5"/></geometry><material name="steel"/></visual>
  </link>
</robot>
