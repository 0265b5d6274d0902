"""Choose the quality of service for each kind of topic."""

from rclpy.qos import DurabilityPolicy, QoSProfile

# Reliable, and the last message is kept for late subscribers.
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)

# As tf2's, but deeper: a pose that is lost while the node is busy would change the cut.
TF = QoSProfile(depth=2000)
TF_STATIC = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)

# A driven machine's commands and readings. Reliable, so that a run in lock-step loses none.
MACHINE = QoSProfile(depth=100)

# Reliable, since that matches best-effort subscribers too. A slow one loses the oldest, and holds up nothing.
SENSOR = QoSProfile(depth=10)

DIAGNOSTICS = QoSProfile(depth=10)

# Latched, as robot_state_publisher's. Several robots may share the topic.
DESCRIPTION = QoSProfile(depth=16, durability=DurabilityPolicy.TRANSIENT_LOCAL)
