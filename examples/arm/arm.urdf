<?xml version="1.0"?>
<!-- An arm with three joints and a gripper. At all zeros it points straight up. -->
<robot name="arm">
  <link name="base">
    <collision> <origin xyz="0 0 0.0625"/> <geometry> <box size="0.25 0.25 0.125"/> </geometry> </collision>
  </link>
  <link name="turret">
    <collision> <geometry> <sphere radius="0.06"/> </geometry> </collision>
  </link>
  <link name="upper_arm">
    <collision> <origin xyz="0 0 0.2"/> <geometry> <box size="0.06 0.06 0.4"/> </geometry> </collision>
  </link>
  <link name="forearm">
    <collision> <origin xyz="0 0 0.15"/> <geometry> <cylinder radius="0.03" length="0.3"/> </geometry> </collision>
  </link>
  <link name="left_finger">
    <collision> <origin xyz="0 0.01 0.04"/> <geometry> <box size="0.02 0.01 0.08"/> </geometry> </collision>
  </link>
  <link name="right_finger">
    <collision> <origin xyz="0 -0.01 0.04"/> <geometry> <box size="0.02 0.01 0.08"/> </geometry> </collision>
  </link>

  <joint name="pan" type="continuous">
    <parent link="base"/> <child link="turret"/> <origin xyz="0 0 0.2"/> <axis xyz="0 0 1"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/> <child link="upper_arm"/> <axis xyz="0 1 0"/>
    <limit lower="-1.6" upper="1.6" effort="50" velocity="2"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/> <child link="forearm"/> <origin xyz="0 0 0.4"/> <axis xyz="0 1 0"/>
    <limit lower="-2.8" upper="2.8" effort="30" velocity="2"/>
  </joint>
  <joint name="grip" type="prismatic">
    <parent link="forearm"/> <child link="left_finger"/> <origin xyz="0 0 0.3"/> <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.03" effort="20" velocity="0.1"/>
  </joint>
  <joint name="grip_mirror" type="prismatic">
    <parent link="forearm"/> <child link="right_finger"/> <origin xyz="0 0 0.3"/> <axis xyz="0 1 0"/>
    <limit lower="-0.03" upper="0" effort="20" velocity="0.1"/> <mimic joint="grip" multiplier="-1"/>
  </joint>
</robot>
