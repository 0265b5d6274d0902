"""What real stacks put on /tf, good and bad, and a way to play it with no ROS.

A recording is a list of messages. Each is its time of arrival, and samples of parent, child, stamp and pose.
"""

import math

import numpy as np
from samples import SECOND, VALUES, bucket, yawed

from soilsim_ros.config.parameters import read_settings
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.transform import Transform

START = 10 * SECOND
LATER = 1000 * SECOND
TWO_BODIES = VALUES | {"bodies": ["scoop", "other"]} | bucket("other", "other_link")
DEEP = 0.8  # the height of the bucket's frame at which it cuts 0.2 m


def link(parent, child, pose_at, start=0.0, end=4.0, *, rate=50, delay=0.0):
    """One publisher's messages, for times in seconds after START."""
    times = [start + tick / rate for tick in range(round((end - start) * rate) + 1)]
    return [(stamp(time + delay), [(parent, child, stamp(time), pose_at(time))]) for time in times]


def stamp(time):
    return START + round(time * SECOND)


def merged(*recordings):
    return sorted((message for each in recordings for message in each), key=lambda message: message[0])


def then(first, second):
    """With the stamps of the second as they are."""
    return first + [(first[-1][0] + 1 + arrival - second[0][0], samples) for arrival, samples in second]


def still(x=0.0, y=0.0, z=0.0):
    return lambda _: Transform(x, y, z)


def drag(y=-3.0):
    """From x = -5, at 1 m/s."""
    return lambda time: Transform(time - 5, y, DEEP)


def switch(when, before, after):
    return lambda time: before(time) if time < when else after(time)


def tool(pose_at, *times, **options):
    return link("map", "bucket_link", pose_at, *times, **options)


def noisy(recording, size=0.01, angle=None, seed=0):
    """With white noise on all six axes: `size` in metres, and by default 0.1° for each centimetre."""
    random = np.random.default_rng(seed)
    half_angle = (math.radians(10 * size) if angle is None else angle) / 2

    def shaken(pose):
        shift, turn = random.normal(0, [[size], [half_angle]], (2, 3)).tolist()
        return Transform(*shift) @ pose @ Transform(0.0, 0.0, 0.0, *turn, 1.0).checked()

    return [(arrival, [(*head, shaken(pose)) for *head, pose in samples]) for arrival, samples in recording]


def swing():
    """At 10 Hz, with the bucket in the ground. It starts from rest after 1 s, at 3 m/s."""

    def joints(time):
        cab = yawed(0.6 * max(time - 1, 0), -2.0, -3.0)
        bucket = yawed(math.pi / 2, 5.0, 0.0, DEEP)
        return [("cab", "bucket_link", stamp(time), bucket), ("map", "cab", stamp(time), cab)]

    return [(stamp(tick / 10), joints(tick / 10)) for tick in range(26)]


def localised(correction, rate, **options):
    """A drag in odom, which localisation places in map."""
    return merged(
        link("map", "odom", correction, 0, 5, rate=rate, **options), link("odom", "bucket_link", drag())
    )


def with_twins():
    """Each sample comes again a microsecond later, with a millimetre of noise."""
    return [
        (arrival, [(parent, child, when + late, pose._replace(y=pose.y + late * 1e-6))])
        for arrival, [(parent, child, when, pose)] in tool(drag())
        for late in (0, 1000)
    ]


def with_bunched_stamps():
    """Stamped on receipt, by a driver that reads three samples at a time."""
    return [
        (arrival, [(parent, child, when - number % 3 * (SECOND // 50 - 1000), pose)])
        for number, (arrival, [(parent, child, when, pose)]) in enumerate(tool(drag()))
    ]


def swapped():
    messages = tool(drag())
    for index in range(1, len(messages) - 2, 3):
        (first, early), (second, late) = messages[index : index + 2]
        messages[index : index + 2] = (first, late), (second, early)
    return messages


def with_bad_poses():
    bad = [Transform(math.nan), Transform(qw=0.0), Transform(qx=math.inf)]
    return merged(tool(drag()), *(tool(lambda _, pose=pose: pose, 1.01, 1.03) for pose in bad))


def fighting_parents():
    return merged(
        link("map", "odom", still(), rate=10), tool(drag()), link("odom", "bucket_link", drag(), 0.01, 3.99)
    )


def handed_over(pose_at, old_parent_until=4.0):
    """At 2 s, to a parent that stands at y = 1."""
    return merged(
        link("map", "rack", still(), 0, old_parent_until, rate=10),
        link("map", "arm", still(y=1.0), rate=10),
        link("rack", "bucket_link", drag(), 0, 1.98),
        link("arm", "bucket_link", pose_at, 2, 4),
    )


def looped_for_a_while():
    """From 1 s to 2 s the tool is its parent's parent, and then it is found elsewhere."""
    return merged(
        link("map", "base", still(), 0, 0.98),
        link("bucket_link", "base", still(), 1, 1.98),
        link("map", "base", still(y=6.0), 2, 4),
        link("base", "bucket_link", drag()),
    )


def lap(y):
    """With a slow link that is late, so that the end of one lap comes after the start of the next."""
    return merged(link("map", "odom", still(y=y), rate=5, delay=0.2), link("odom", "bucket_link", drag(0.0)))


def laps():
    return merged(lap(-3.0), [(arrival + 4 * SECOND + 1, samples) for arrival, samples in lap(3.0)])


# The bucket drags along y = -3, from x = -5 to -1, and all of it must be cut.
MOTIONS = {
    "plain": tool(drag()),
    "at 1 Hz, a little late": tool(drag(), 0, 4.2, rate=1 / 1.05),
    "a link at 1 Hz with small corrections": localised(lambda time: Transform(y=0.03 * (time % 2)), 1),
    "a link that is 200 ms late": localised(still(), 10, delay=0.2),
    "a link that is stamped a second ahead": localised(still(), 10, delay=-1.0),
    "a still link with a long silence": localised(still(), 0.2),
    "a slow link that drives": merged(
        link("map", "base", drag(), rate=2), link("base", "bucket_link", still(), rate=100)
    ),
    "a slow link that is repeated fast": merged(
        link("map", "base", lambda time: drag()(time // 0.25 * 0.25)), link("base", "bucket_link", still())
    ),
    "a link that appears late": merged(
        link("map", "odom", still(), rate=10, delay=3.0), link("odom", "bucket_link", drag())
    ),
    "a short gap": tool(drag(), 0, 1) + tool(drag(), 1.9, 4),
    "duplicates": merged(tool(drag()), tool(drag(), delay=0.1)),
    "near duplicates": with_twins(),
    "bunched stamps": with_bunched_stamps(),
    "stamps out of order": swapped(),
    "a stale pose": merged(tool(drag()), tool(still(3.0, 3.0, DEEP), 0.01, 0.01, delay=3.0)),
    "bad poses": with_bad_poses(),
    "leading slashes": link("/map", "/bucket_link", drag()),
    "a new parent, in the same place": handed_over(drag(-4.0)),
    "two parents that agree": fighting_parents(),
    "another frame that loops": merged(
        tool(drag()), *(link("map", "tag", still(), -9, -7.5, delay=9 + 1.6 * n) for n in range(3))
    ),
}

# It drags along y = -3 and then along y = 3, and must leave the ground between. With the cause that is given.
JUMPS = {
    "in one sample": (tool(switch(2, drag(), drag(3.0))), "over max_speed"),
    "of a link at 10 Hz": (localised(switch(2, still(), still(y=6.0)), 10), "map -> odom moved at 60 m/s"),
    "of a link at 2 Hz": (localised(switch(2, still(), still(y=6.0)), 2), "map -> odom moved in a single"),
    "of a link at 1 Hz": (localised(switch(2, still(), still(y=6.0)), 1), "map -> odom moved in a single"),
    "of a link above the site's frame": (
        merged(
            link("earth", "map", switch(2, still(), still(y=-6.0)), 0, 5, rate=1),
            link("earth", "bucket_link", drag()),
        ),
        "earth -> map moved in a single",
    ),
    "across a silence": (tool(drag(), 0, 1) + tool(drag(3.0), 2.5, 4), "silent for 1.50 s"),
    "across one link's silence": (
        merged(
            link("map", "odom", still(), 0, 1),
            link("map", "odom", still(y=6.0), 3, 4),
            link("odom", "bucket_link", drag()),
        ),
        "map -> odom was silent for 2.00 s",
    ),
    "to a new parent": (handed_over(drag(2.0)), "its chain on TF changed"),
    "from a parent that has stopped": (handed_over(drag(2.0), 1.0), "its chain on TF changed"),
    "out of a loop in the tree": (looped_for_a_while(), "its chain on TF changed"),
    "as a bag loops": (then(tool(drag()), tool(drag(3.0))), "TF went back by 3.96 s"),
    "as a bag with a late link loops": (laps(), "TF went back"),
    "as time slips back a little": (then(tool(drag(), 0, 2), tool(drag(3.0), 1.2, 4)), "TF went back"),
}


def crossing(delays=(0.0, 0.0, 0.0)):
    """Two buckets, whose links have different rates, go through each other's spoil. One is relocalised."""
    return merged(
        link("map", "odom", switch(3, still(), still(x=1.0)), 0, 5, rate=5, delay=delays[0]),
        link("odom", "bucket_link", drag(), 0, 5, delay=delays[1]),
        link(
            "map",
            "other_link",
            lambda t: yawed(math.pi / 2, -2.0, t - 6.5, DEEP),
            0,
            5,
            rate=30,
            delay=delays[2],
        ),
    )


class Player:
    def __init__(self, values=VALUES):
        self.warnings = []
        self.simulation = Simulation(
            read_settings(values), lambda warning: self.warnings.append(warning.text)
        )
        self.simulator = self.simulation.simulator

    def play(self, recording, now=None):
        """With the clock at `now`, or else at each message's arrival."""
        for arrival, samples in recording:
            self.simulation.tf.receive(samples, now or arrival, static=False)
            self.simulation.advance(now or arrival)
        return self

    def send_static(self, parent, child, pose, now=LATER):
        self.simulation.tf.receive([(parent, child, 0, pose)], now, static=True)
        self.simulation.advance(now)

    def heights(self, *bounds):
        return self.simulator.heights(self.simulator.terrain.window(bounds))

    @property
    def record(self):
        return self.simulation.stepper.records["scoop"]

    def is_like(self, simulator):
        """Bit for bit."""
        ours, theirs = (
            [(body.name, body.pose, body.soil_points().tobytes()) for body in each.bodies.values()]
            for each in (self.simulator, simulator)
        )
        return ours == theirs and np.array_equal(self.simulator.heights(), simulator.heights())
