"""Parameters and recordings of a tracked machine and of a wheel, which follow TF."""

import math

from recordings import link, merged
from samples import yawed

from soilsim_ros.tf.transform import Transform

SINKAGE = 0.04
RADIUS = 0.5
SITE = {"terrain.size": [16.0, 12.0], "soil.preset": "sand"}
TRACK = {"frame": "base_link", "shape": "track", "length": 2.0, "width": 0.4, "height": 0.6}
WHEEL = {"frame": "wheel_link", "shape": "wheel", "radius": RADIUS, "width": 0.4}


def with_bodies(**bodies):
    values = {f"{name}.{key}": value for name, keys in bodies.items() for key, value in keys.items()}
    return SITE | {"bodies": list(bodies)} | values


TRACKED = with_bodies(
    left=TRACK | {"offset": [0.0, 0.8, -SINKAGE]}, right=TRACK | {"offset": [0.0, -0.8, -SINKAGE]}
)


def curve(time):
    """To the left at 1 m/s, 4 m from the site's middle."""
    angle = time / 4
    return yawed(angle, 4 * math.sin(angle), -4 * math.cos(angle), 0.0)


def rolling(speed=1.0, spin=1.0, rate=50, axis="qy"):
    """The recordings of a chassis that goes from x = -5 to 5, and of its wheel's joint."""

    def joint(time):
        half = spin * speed * time / RADIUS / 2
        turn = Transform(**{axis: math.sin(half)}, qw=math.cos(half))
        onto_y = Transform(qx=-math.sqrt(0.5), qw=math.sqrt(0.5)) if axis == "qz" else Transform()
        return Transform(z=RADIUS - SINKAGE) @ onto_y @ turn

    times = {"end": 10 / speed, "rate": rate}
    chassis = link("map", "base_link", lambda time: Transform(speed * time - 5), **times)
    return chassis, link("base_link", "wheel_link", joint, **times)


def rolled(**options):
    return merged(*rolling(**options))
