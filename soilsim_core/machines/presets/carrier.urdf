<?xml version="1.0"?>
<!-- A tracked carrier of 12 t. A negative angle tips the bed. -->
<robot name="carrier">
  <material name="yellow"><color rgba="0.96 0.7 0.1 1"/></material>
  <material name="dark"><color rgba="0.17 0.17 0.19 1"/></material>
  <material name="glass"><color rgba="0.36 0.5 0.6 1"/></material>
  <material name="steel"><color rgba="0.42 0.45 0.5 1"/></material>
  <link name="base_link">
    <inertial><origin xyz="0.3 0 0.9"/><mass value="10400"/><inertia ixx="11000" iyy="26000" izz="30000" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 1.05 0.45"/><geometry><box size="3.6 0.7 0.9"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="1.8 1.05 0.45" rpy="1.5708 0 0"/><geometry><cylinder radius="0.45" length="0.7"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="-1.8 1.05 0.45" rpy="1.5708 0 0"/><geometry><cylinder radius="0.45" length="0.7"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 -1.05 0.45"/><geometry><box size="3.6 0.7 0.9"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="1.8 -1.05 0.45" rpy="1.5708 0 0"/><geometry><cylinder radius="0.45" length="0.7"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="-1.8 -1.05 0.45" rpy="1.5708 0 0"/><geometry><cylinder radius="0.45" length="0.7"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.2 0 0.8"/><geometry><box size="4.6 1.3 0.6"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="2.05 0 1.35"/><geometry><box size="1.3 2.6 0.7"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="2.05 0.65 2.175"/><geometry><box size="1.2 1.1 0.95"/></geometry><material name="glass"/></visual>
    <visual><origin xyz="2.05 0.65 2.7"/><geometry><box size="1.3 1.2 0.1"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="bed_joint" type="revolute">
    <parent link="base_link"/><child link="bed_link"/>
    <origin xyz="-2 0 1.15"/><axis xyz="0 1 0"/>
    <limit lower="-1.1" upper="0" effort="400000" velocity="0.25"/>
  </joint>
  <link name="bed_link">
    <inertial><origin xyz="1.67 0 0.21"/><mass value="1600"/><inertia ixx="1500" iyy="2600" izz="3900" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="2.05 0 0"/><geometry><box size="2.5 2.6 0.04"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="0.135 0 0.21" rpy="0 0.2975 0"/><geometry><box size="1.4329 2.6 0.04"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="3.3 0 0.55"/><geometry><box size="0.04 2.6 1.1"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="1.375 1.3 0.3"/><geometry><box size="3.85 0.04 0.62"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="1.375 -1.3 0.3"/><geometry><box size="3.85 0.04 0.62"/></geometry><material name="yellow"/></visual>
  </link>
</robot>
