"""Serialise the messages that go out after every step. Building them in rclpy takes several times as long.

test/ros/test_step_messages.py holds the layouts to the messages' definitions.
"""

import math
import struct
from functools import lru_cache

from soilsim_ros.node.rclpy_compat import CDR_HEADER
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.session.wrenches import Wrench
from soilsim_ros.tf.motion import MotionRecord
from soilsim_ros.tf.stamps import seconds_and_nanoseconds

_COUNT, _STAMP = struct.Struct("=I"), struct.Struct("=iI")
_WRENCH = struct.Struct("=3d3d")
_BODY_AFTER_NAME = struct.Struct("=3d4d d iI Q d d d")
_LEDGER_BEFORE_DUG = struct.Struct("=4d I 4x")  # there is always a top soil, so a float64 follows the count
_STATE_AFTER_LEDGER = struct.Struct("=Q 3d")
_UNMOVED = MotionRecord()


def wrench(felt: Wrench) -> bytes:
    """A geometry_msgs/WrenchStamped."""
    return CDR_HEADER + _padded(_header(felt.frame, felt.stamp)) + _WRENCH.pack(*felt.force, *felt.torque)


def state(simulation: Simulation) -> bytes:
    """A soilsim/State."""
    simulator, stepper, cut_fill = simulation.simulator, simulation.stepper, simulation.site.cut_fill
    fields = bytearray(_header(simulation.settings.frame_id, simulation.stamp))
    fields += _COUNT.pack(len(simulator.bodies))
    for name, body in simulator.bodies.items():
        pose, record = stepper.pose_of(body), stepper.records.get(name, _UNMOVED)
        fields += _text(name)
        fields += bytes(-len(fields) % 8) + _BODY_AFTER_NAME.pack(
            *pose,
            body.payload_volume,
            *seconds_and_nanoseconds(record.stamp),
            record.jumps,
            body.payload_mass,
            body.work,
            body.soil_volume,
        )
    ledger = simulator.ledger
    design = (*cut_fill.remaining(), cut_fill.share_within_tolerance()) if cut_fill else (math.nan,) * 3
    totals = _LEDGER_BEFORE_DUG.pack(
        ledger.poured, ledger.ground, ledger.carried, ledger.left, len(ledger.dug)
    )
    totals += struct.pack(f"={len(ledger.dug)}d", *ledger.dug)
    totals += _STATE_AFTER_LEDGER.pack(simulation.tf.dropped_poses, *design)
    return CDR_HEADER + _padded(bytes(fields)) + totals


def _header(frame: str, stamp: int) -> bytes:
    return _STAMP.pack(*seconds_and_nanoseconds(stamp)) + _text(frame)


@lru_cache(maxsize=4096)
def _text(text: str) -> bytes:
    """Padded for a count to follow."""
    closed = text.encode() + b"\0"
    return _COUNT.pack(len(closed)) + closed + bytes(-len(closed) % 4)


def _padded(fields: bytes) -> bytes:
    """For a float64 to follow."""
    return fields + bytes(-len(fields) % 8)
