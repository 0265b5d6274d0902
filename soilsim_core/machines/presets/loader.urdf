<?xml version="1.0"?>
<!-- A wheel loader of 13 t, which bends in the middle. A positive angle steers left, lowers the arms, and tips the bucket. -->
<robot name="loader">
  <material name="yellow"><color rgba="0.96 0.7 0.1 1"/></material>
  <material name="dark"><color rgba="0.17 0.17 0.19 1"/></material>
  <material name="glass"><color rgba="0.36 0.5 0.6 1"/></material>
  <material name="steel"><color rgba="0.42 0.45 0.5 1"/></material>
  <link name="base_link">
    <inertial><origin xyz="-1.9 0 1.2"/><mass value="7200"/><inertia ixx="3900" iyy="9200" izz="7600" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="-1.7 0 0.95"/><geometry><box size="3.2 1.2 0.7"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="-2.3 0 1.75"/><geometry><box size="1.9 1.5 0.9"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="-0.65 0 2.1"/><geometry><box size="1.3 1.4 1.6"/></geometry><material name="glass"/></visual>
    <visual><origin xyz="-0.65 0 2.95"/><geometry><box size="1.4 1.5 0.1"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="rear_left_joint" type="continuous">
    <parent link="base_link"/><child link="rear_left_wheel"/>
    <origin xyz="-1.5 1 0.72"/><axis xyz="0 1 0"/>
    <limit effort="25000" velocity="7"/>
  </joint>
  <link name="rear_left_wheel">
    <inertial><origin xyz="0 0 0"/><mass value="400"/><inertia ixx="69" iyy="120" izz="69" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.72" length="0.55"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.35" length="0.57"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="rear_right_joint" type="continuous">
    <parent link="base_link"/><child link="rear_right_wheel"/>
    <origin xyz="-1.5 -1 0.72"/><axis xyz="0 1 0"/>
    <limit effort="25000" velocity="7"/>
  </joint>
  <link name="rear_right_wheel">
    <inertial><origin xyz="0 0 0"/><mass value="400"/><inertia ixx="69" iyy="120" izz="69" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.72" length="0.55"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.35" length="0.57"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="steering_joint" type="revolute">
    <parent link="base_link"/><child link="front_link"/>
    <origin xyz="0 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-0.7" upper="0.7" effort="90000" velocity="0.5"/>
  </joint>
  <link name="front_link">
    <inertial><origin xyz="0.94 0 1"/><mass value="2200"/><inertia ixx="420" iyy="840" izz="770" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="1 0 0.85"/><geometry><box size="2 1 0.6"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="0.75 0 1.5"/><geometry><box size="0.5 0.9 0.8"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="front_left_joint" type="continuous">
    <parent link="front_link"/><child link="front_left_wheel"/>
    <origin xyz="1.5 1 0.72"/><axis xyz="0 1 0"/>
    <limit effort="25000" velocity="7"/>
  </joint>
  <link name="front_left_wheel">
    <inertial><origin xyz="0 0 0"/><mass value="400"/><inertia ixx="69" iyy="120" izz="69" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.72" length="0.55"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.35" length="0.57"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="front_right_joint" type="continuous">
    <parent link="front_link"/><child link="front_right_wheel"/>
    <origin xyz="1.5 -1 0.72"/><axis xyz="0 1 0"/>
    <limit effort="25000" velocity="7"/>
  </joint>
  <link name="front_right_wheel">
    <inertial><origin xyz="0 0 0"/><mass value="400"/><inertia ixx="69" iyy="120" izz="69" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.72" length="0.55"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.35" length="0.57"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="lift_joint" type="revolute">
    <parent link="front_link"/><child link="arms_link"/>
    <origin xyz="0.8 0 1.75"/><axis xyz="0 1 0"/>
    <limit lower="-1.3" upper="0.12" effort="300000" velocity="0.35"/>
  </joint>
  <link name="arms_link">
    <inertial><origin xyz="0.88 0 -0.64"/><mass value="1100"/><inertia ixx="560" iyy="540" izz="720" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.875 0.58 -0.64" rpy="0 0.6294 0"/><geometry><box size="2.4122 0.12 0.32"/></geometry><material name="yellow"/></visual>
    <visual><origin xyz="0.875 -0.58 -0.64" rpy="0 0.6294 0"/><geometry><box size="2.4122 0.12 0.32"/></geometry><material name="yellow"/></visual>
  </link>
  <joint name="bucket_joint" type="revolute">
    <parent link="arms_link"/><child link="bucket_link"/>
    <origin xyz="1.85 0 -1.35"/><axis xyz="0 1 0"/>
    <limit lower="-0.8" upper="2.1" effort="150000" velocity="0.9"/>
  </joint>
  <link name="bucket_link">
    <inertial><origin xyz="0.37 0 -0.09"/><mass value="900"/><inertia ixx="880" iyy="210" izz="890" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.65 0 -0.385"/><geometry><box size="1.2 2.6 0.03"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.065 0 0.175"/><geometry><box size="0.03 2.6 1.15"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.4586 1.285 0.1195" rpy="0 -2.3775 0"/><geometry><box size="0.9972 0.03 0.345"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.542 1.285 -0.2735"/><geometry><box size="0.984 0.03 0.253"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.182 1.285 0.083"/><geometry><box size="0.264 0.03 0.966"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.32 1.285 -0.1125"/><geometry><box size="0.54 0.03 0.575"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.4586 -1.285 0.1195" rpy="0 -2.3775 0"/><geometry><box size="0.9972 0.03 0.345"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.542 -1.285 -0.2735"/><geometry><box size="0.984 0.03 0.253"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.182 -1.285 0.083"/><geometry><box size="0.264 0.03 0.966"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0.32 -1.285 -0.1125"/><geometry><box size="0.54 0.03 0.575"/></geometry><material name="steel"/></visual>
  </link>
</robot>
