"""Filter the noise out of one link of TF. A clean link's poses pass unchanged and undelayed.

A noisy link is low-passed, and its output follows that with some play. So what is left of the noise does not
shake the tool, and a tool that stands is quite still.
"""

import math

import numpy as np
from numpy.typing import NDArray

from soilsim_ros.tf.noise_meter import LEVER, Coordinates, Noise, NoiseMeter
from soilsim_ros.tf.stamps import SECOND
from soilsim_ros.tf.transform import Transform

# The low-pass averages until this many metres of noise are left, but for no more than this many seconds.
_HARMLESS_NOISE, _LONGEST_LAG = 0.001, 0.1

# In deviations of the low-passed pose. Noise alone takes up the last once in 10⁹ samples. More play in plan
# would let a tool drift aside, and cut a row of cells more.
_PLAY_IN_PLAN, _PLAY_OTHERWISE, _PLAY_AT_REST = 3.0, 4.5, 7.0
# Within the play, the output creeps to the middle at this share of the low-pass's rate, and then rests.
_CREEP, _TIME_CONSTANTS_TO_REST = 0.25, 10.0

_LEAP = 10.0  # deviations of the noise; a longer step than that, out of the blue, is neither noise nor motion
_LONGEST_REPEAT = 3 * SECOND // 2  # a link that keeps one value for longer has no noise


class NoiseFilter:
    def __init__(
        self, max_noise: float, stamp: int, first: Transform, meter: NoiseMeter | None = None
    ) -> None:
        """What has a deviation of over `max_noise` metres passes as motion."""
        self._max_noise = max_noise
        self._meter = meter or NoiseMeter()
        self._follower: _Follower | None = None
        self._stamp = self._changed_at = stamp
        self._given, self._pose = first, _coordinates(first, (0.0,) * 7)

    @property
    def noise(self) -> Noise | None:
        return self._meter.noise

    @property
    def is_active(self) -> bool:
        return self._follower is not None

    def restarted(self, stamp: int, first: Transform) -> "NoiseFilter":
        """For the same sensor, on a new lap or under a new parent."""
        return NoiseFilter(self._max_noise, stamp, first, self._meter.carried_over())

    def steady(self, stamp: int, transform: Transform) -> Transform:
        """The pose to use in place of a sample. Stamps must ascend."""
        previous, before, self._stamp = self._pose, self._stamp, stamp
        # A slow sensor's value is often sent again and again. Only its changes tell of its noise.
        if transform != self._given:
            self._given, self._pose, self._changed_at = transform, _coordinates(transform, previous), stamp
            self._meter.add(stamp, self._pose)
        elif self._meter.noise and stamp - self._changed_at > _LONGEST_REPEAT:
            self._meter = NoiseMeter()

        noise = self._meter.noise
        if not noise or max(noise.shift, noise.turn) > self._max_noise:
            self._follower = None
            return transform
        self._follower = self._follower or _Follower(np.array(previous))
        output = self._follower.follow(np.array(self._pose), (stamp - before) / SECOND, noise)
        return transform if output is None else _transform(output)


class _Follower:
    """The low-pass, and the output that trails it."""

    def __init__(self, pose: NDArray[np.float64]) -> None:
        self._last = self._smoothed = pose
        self._output: NDArray[np.float64] = pose
        self._plays = _plays()
        self._last_step = math.inf
        self._leapt_to: NDArray[np.float64] | None = None

    def follow(self, pose: NDArray[np.float64], seconds: float, noise: Noise) -> NDArray[np.float64] | None:
        """None for a leap, which must pass whole, or a jump would be spread into a cut."""
        step = _length(pose - self._last, noise)
        if step > _LEAP * math.hypot(noise.shift, noise.turn) + 2 * self._last_step:
            # Only the next sample tells whether it comes back.
            if self._leapt_to is None:
                self._leapt_to = pose
            else:
                self._last_step, self._leapt_to = _length(pose - self._leapt_to, noise), None
                self._last = self._smoothed = self._output = pose
                self._plays = _plays()
            return None
        self._last, self._last_step, self._leapt_to = pose, step, None

        lag = _lag(noise)
        gain, gain_per_value = seconds / (lag + seconds), noise.period / (lag + noise.period)
        left = math.sqrt(gain_per_value / (2 - gain_per_value))  # the share of the noise that passes
        self._smoothed = self._smoothed + gain * (pose - self._smoothed)
        shift, turn = _split(self._smoothed - self._output, noise)
        parts = (shift[:2], noise.shift), (shift[2:], noise.shift), (turn, noise.turn)
        for play, (part, deviation) in zip(self._plays, parts, strict=True):
            part *= play.share_taken(math.hypot(*part), left * deviation, gain)
        move: NDArray[np.float64] = np.concatenate([shift + noise.swing @ turn, turn])
        self._output = self._output + move
        return self._output


class _Play:
    """Like the play in a gear."""

    def __init__(self, in_motion: float) -> None:
        self._in_motion = in_motion
        self._idle = 0.0  # time constants since it was last taken up
        self._at_rest = 0.0  # metres; it never narrows, or a low estimate of the noise would end the rest

    def share_taken(self, gap: float, deviation: float, gain: float) -> float:
        """How much of the gap between the output and the low-passed pose to close."""
        if self._idle >= _TIME_CONSTANTS_TO_REST:
            self._at_rest = max(self._at_rest, _PLAY_AT_REST * deviation)
            if gap <= self._at_rest:
                return 0.0
        if gap > (play := self._in_motion * deviation):
            self._idle = self._at_rest = 0.0
            return max(1 - play / gap, _CREEP * gain)
        self._idle += gain
        return _CREEP * gain


def _plays() -> tuple[_Play, ...]:
    """In plan, in height and in turning: a floor keeps its level and its pitch as it is dragged along."""
    return _Play(_PLAY_IN_PLAN), _Play(_PLAY_OTHERWISE), _Play(_PLAY_OTHERWISE)


def _lag(noise: Noise) -> float:
    """In seconds."""
    samples = max(((max(noise.shift, noise.turn) / _HARMLESS_NOISE) ** 2 - 1) / 2, 0.0)
    return min(samples * noise.period, _LONGEST_LAG)


def _split(move: NDArray[np.float64], noise: Noise) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Into a shift of the point that the link turns about, and a turn."""
    return move[:3] - noise.swing @ move[3:], move[3:]


def _length(move: NDArray[np.float64], noise: Noise) -> float:
    shift, turn = _split(move, noise)
    return math.hypot(*shift, *turn)


def _coordinates(transform: Transform, near: Coordinates) -> Coordinates:
    """Of the two quaternions for its rotation, the nearer one."""
    x, y, z, qx, qy, qz, qw = transform
    scale = math.copysign(2 * LEVER, qx * near[3] + qy * near[4] + qz * near[5] + qw * near[6])
    return x, y, z, scale * qx, scale * qy, scale * qz, scale * qw


def _transform(coordinates: NDArray[np.float64]) -> Transform:
    x, y, z, *quaternion = coordinates.tolist()
    norm = math.hypot(*quaternion)
    return Transform(x, y, z, *(part / norm for part in quaternion))
