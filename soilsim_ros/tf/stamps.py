"""Express times and durations, which are integer nanoseconds throughout."""

from typing import Any

SECOND = 1_000_000_000

# Before any stamp and after any. The time from one to the other still fits in 64 bits.
# NEVER is also the stamp of a pose that only static transforms give.
NEVER = -(2**62)
FOREVER = 2**62 - 1


def seconds_and_nanoseconds(stamp: int) -> tuple[int, int]:
    """As a message has them. A static pose's stamp is zero there."""
    return (0, 0) if stamp == NEVER else divmod(stamp, SECOND)


def nanoseconds(stamp: Any) -> int:
    """Of anything with the fields of builtin_interfaces/Time."""
    return int(stamp.sec) * SECOND + int(stamp.nanosec)
