"""Keep the demo and the tests away from any real robot."""

import os
import socket

# The domains that are safe on Linux, less the low ones that people choose by hand.
_DOMAINS = range(215, 233)
# Each of these can lead discovery to another machine.
_WAYS_OUT = (
    "CYCLONEDDS_URI",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
)


def isolate() -> None:
    """Confine this process and its children to this machine, and to a ROS domain of their own."""
    for name in _WAYS_OUT:
        os.environ.pop(name, None)
    users_domain = os.environ.get("ROS_DOMAIN_ID")
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ["ROS_DOMAIN_ID"] = next(str(d) for d in _DOMAINS if str(d) != users_domain and _claim(d))


def _claim(domain: int) -> bool:
    """Against other demos and tests. The name is in no folder, and is free again when the process ends."""
    claim = socket.socket(socket.AF_UNIX)
    try:
        claim.bind(f"\0soilsim-domain-{domain}")
    except OSError:
        claim.close()
        return False
    claim.detach()  # stays open
    return True
