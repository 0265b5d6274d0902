<?xml version="1.0"?>
<!-- A 20-tonne excavator, from boxes and cylinders. Boom and stick run along their own x axes. -->
<robot name="excavator">
  <material name="yellow"><color rgba="0.96 0.70 0.10 1"/></material>
  <material name="dark"><color rgba="0.20 0.20 0.22 1"/></material>
  <material name="glass"><color rgba="0.36 0.50 0.60 1"/></material>

  <link name="base_link">
    <visual name="left track"><origin xyz="0 1.1 0.45"/><geometry><box size="4.2 0.6 0.9"/></geometry><material name="dark"/></visual>
    <visual name="right track"><origin xyz="0 -1.1 0.45"/><geometry><box size="4.2 0.6 0.9"/></geometry><material name="dark"/></visual>
    <visual name="turntable"><origin xyz="0 0 0.75"/><geometry><cylinder radius="0.9" length="0.7"/></geometry><material name="dark"/></visual>
  </link>

  <link name="cab">
    <visual name="deck"><origin xyz="-0.7 0 1.4"/><geometry><box size="4.0 2.7 0.6"/></geometry><material name="yellow"/></visual>
    <visual name="engine"><origin xyz="-1.7 0 1.95"/><geometry><box size="2.0 2.7 0.5"/></geometry><material name="yellow"/></visual>
    <visual name="windows"><origin xyz="0.35 0.85 2.3"/><geometry><box size="1.7 0.9 1.2"/></geometry><material name="glass"/></visual>
  </link>

  <link name="boom">
    <visual name="foot"><origin xyz="1.25 0 0.5" rpy="0 -0.38 0"/><geometry><box size="2.9 0.5 0.55"/></geometry><material name="yellow"/></visual>
    <visual name="head"><origin xyz="4.1 0 0.5" rpy="0 0.30 0"/><geometry><box size="3.55 0.5 0.55"/></geometry><material name="yellow"/></visual>
  </link>

  <link name="stick">
    <visual><origin xyz="1.1 0 0"/><geometry><box size="3.6 0.35 0.35"/></geometry><material name="yellow"/></visual>
  </link>

  <!-- An open scoop, 1.2 m wide. The origin is its hinge, and the cutting edge is at x = 1.4, z = -1. -->
  <link name="bucket">
    <visual name="floor"><origin xyz="0.7 0 -0.99"/><geometry><box size="1.4 1.2 0.02"/></geometry><material name="dark"/></visual>
    <visual name="back"><origin xyz="0.01 0 -0.5"/><geometry><box size="0.02 1.2 1.0"/></geometry><material name="dark"/></visual>
    <visual name="left rear"><origin xyz="0.3 0.59 -0.6"/><geometry><box size="0.6 0.02 0.8"/></geometry><material name="dark"/></visual>
    <visual name="left front"><origin xyz="0.8 0.59 -0.8"/><geometry><box size="0.4 0.02 0.4"/></geometry><material name="dark"/></visual>
    <visual name="left cutter"><origin xyz="0.8 0.59 -0.6" rpy="0 0.7854 0"/><geometry><box size="0.84 0.02 0.28"/></geometry><material name="dark"/></visual>
    <visual name="right rear"><origin xyz="0.3 -0.59 -0.6"/><geometry><box size="0.6 0.02 0.8"/></geometry><material name="dark"/></visual>
    <visual name="right front"><origin xyz="0.8 -0.59 -0.8"/><geometry><box size="0.4 0.02 0.4"/></geometry><material name="dark"/></visual>
    <visual name="right cutter"><origin xyz="0.8 -0.59 -0.6" rpy="0 0.7854 0"/><geometry><box size="0.84 0.02 0.28"/></geometry><material name="dark"/></visual>
  </link>

  <joint name="swing_joint" type="continuous">
    <parent link="base_link"/><child link="cab"/><axis xyz="0 0 1"/>
  </joint>
  <joint name="boom_joint" type="revolute">
    <parent link="cab"/><child link="boom"/><origin xyz="0.2 0 1.8"/><axis xyz="0 1 0"/>
    <limit lower="-1.1" upper="0.8" effort="600000" velocity="0.6"/>
  </joint>
  <joint name="stick_joint" type="revolute">
    <parent link="boom"/><child link="stick"/><origin xyz="5.7 0 0"/><axis xyz="0 1 0"/>
    <limit lower="0.35" upper="2.7" effort="350000" velocity="1.0"/>
  </joint>
  <!-- Turned about, so that the bucket digs towards the machine. -->
  <joint name="bucket_joint" type="revolute">
    <parent link="stick"/><child link="bucket"/><origin xyz="2.9 0 0" rpy="0 0 3.14159265"/><axis xyz="0 -1 0"/>
    <limit lower="-3.0" upper="0.3" effort="200000" velocity="1.8"/>
  </joint>
</robot>
