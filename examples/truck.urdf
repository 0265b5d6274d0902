<?xml version="1.0"?>
<robot name="truck">
  <!-- The origin is the hinge, under the tail. A negative pitch tips it. -->
  <link name="bed">
    <collision name="floor">
      <origin xyz="2.0 0 0"/>
      <geometry><box size="2.4 2.0 0.04"/></geometry>
    </collision>
    <collision name="ramp">
      <origin xyz="0.2 0 0.25" rpy="0 0.3948 0"/>
      <geometry><box size="1.3 2.0 0.04"/></geometry>
    </collision>
    <collision name="headboard">
      <origin xyz="3.2 0 0.55"/>
      <geometry><box size="0.04 2.0 1.1"/></geometry>
    </collision>
    <collision name="left">
      <origin xyz="1.4 1.0 0.3"/>
      <geometry><box size="3.6 0.04 0.6"/></geometry>
    </collision>
    <collision name="right">
      <origin xyz="1.4 -1.0 0.3"/>
      <geometry><box size="3.6 0.04 0.6"/></geometry>
    </collision>
  </link>
</robot>
