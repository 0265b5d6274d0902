"""Filter the noise out of one link of TF. A clean link's poses pass unchanged and undelayed.

A noisy link is low-passed, and its output follows that with some play. So what is left of the noise does not
shake the tool, and a tool that stands is quite still.
"""

cimport cython
from libc.math cimport INFINITY, copysign, hypot, sqrt

from soilsim_ros.tf.coordinates cimport AXES, FIRST_TURN, LEVER, dot, length, minus, plus, times, zero
from soilsim_ros.tf.rigid cimport are_equal

from soilsim_ros.tf import stamps

cdef int64_t SECOND = stamps.SECOND

# The low-pass averages until this many metres of noise are left, but for no more than this many seconds.
cdef double HARMLESS_NOISE = 0.001, LONGEST_LAG = 0.1

# In deviations of the low-passed pose. Noise alone takes up the last once in 10⁹ samples. More play in plan
# would let a tool drift aside, and cut a row of cells more.
cdef double PLAY_IN_PLAN = 3.0, PLAY_OTHERWISE = 4.5, PLAY_AT_REST = 7.0
# Within the play, the output creeps to the middle at this share of the low-pass's rate, and then rests.
cdef double CREEP = 0.25, TIME_CONSTANTS_TO_REST = 10.0

# In deviations of the noise. A longer step than that, out of the blue, is neither noise nor motion.
cdef double LEAP = 10.0
cdef int64_t LONGEST_REPEAT = 3 * SECOND // 2  # a link that keeps one value for longer has no noise


@cython.final
cdef class NoiseFilter:
    @staticmethod
    cdef NoiseFilter starting(double max_noise, NoiseMeter meter, int64_t stamp, Rigid first):
        cdef NoiseFilter self = NoiseFilter()
        self.max_noise, self.meter = max_noise, meter
        self.stamp = self.changed_at = stamp
        self.given, self.pose = first, coordinates_of(first, zero())
        return self

    cdef NoiseFilter restarted(self, int64_t stamp, Rigid first):
        """For the same sensor, on a new lap or under a new parent."""
        return NoiseFilter.starting(self.max_noise, self.meter.carried_over(), stamp, first)

    cdef Rigid steady(self, int64_t stamp, Rigid sample) except *:
        """The pose to use in place of a sample. Stamps must ascend."""
        cdef Coordinates previous = self.pose
        cdef double seconds = <double>(stamp - self.stamp) / SECOND
        self.stamp = stamp
        # A slow sensor's value is often sent again and again. Only its changes tell of its noise.
        if not are_equal(sample, self.given):
            self.given, self.pose, self.changed_at = sample, coordinates_of(sample, previous), stamp
            self.meter.add(stamp, self.pose)
        elif self.meter.noise is not None and stamp - self.changed_at > LONGEST_REPEAT:
            self.meter = NoiseMeter()

        cdef Noise noise = self.meter.noise
        if noise is None or max(noise.shift, noise.turn) > self.max_noise:
            self.follower = None
            return sample
        if self.follower is None:
            self.follower = Follower()
            self.follower.start_at(previous, INFINITY)
        return rigid_at(self.follower.output) if self.follower.follow(self.pose, seconds, noise) else sample


@cython.final
cdef class Follower:
    """The low-pass, and the output that trails it."""

    cdef void start_at(self, Coordinates pose, double last_step) noexcept:
        self.last = self.smoothed = self.output = pose
        self.last_step, self.has_leapt = last_step, False
        # In plan, in height and in turning: a floor keeps its level and its pitch as it is dragged along.
        self.plays[0] = Play(0, 2, PLAY_IN_PLAN, 0, 0)
        self.plays[1] = Play(2, FIRST_TURN, PLAY_OTHERWISE, 0, 0)
        self.plays[2] = Play(FIRST_TURN, AXES, PLAY_OTHERWISE, 0, 0)

    cdef bint follow(self, Coordinates pose, double seconds, Noise noise) noexcept:
        """False for a leap, which must pass whole, or a jump would be spread into a cut."""
        cdef double step = length(noise.about_pivot(minus(pose, self.last)))
        if step > LEAP * hypot(noise.shift, noise.turn) + 2 * self.last_step:
            # Only the next sample tells whether it comes back.
            if self.has_leapt:
                self.start_at(pose, length(noise.about_pivot(minus(pose, self.leapt_to))))
            else:
                self.leapt_to, self.has_leapt = pose, True
            return False
        self.last, self.last_step, self.has_leapt = pose, step, False

        cdef double lag = lag_for(noise)
        cdef double gain = seconds / (lag + seconds), gain_per_value = noise.period / (lag + noise.period)
        cdef double left = sqrt(gain_per_value / (2 - gain_per_value))  # the share of the noise that passes
        self.smoothed = plus(self.smoothed, times(gain, minus(pose, self.smoothed)))
        cdef Coordinates move = noise.about_pivot(minus(self.smoothed, self.output))
        take_up(&self.plays[0], &move, left * noise.shift, gain)
        take_up(&self.plays[1], &move, left * noise.shift, gain)
        take_up(&self.plays[2], &move, left * noise.turn, gain)
        self.output = plus(self.output, plus(move, noise.swing_of(move)))
        return True


cdef void take_up(Play* play, Coordinates* gap, double deviation, double gain) noexcept:
    """Along its axes, cut the gap from the output to the low-passed pose down to what is to be closed."""
    cdef double width = sqrt(dot(gap[0], gap[0], play.first_axis, play.end_axis))
    cdef double share = share_taken(play, width, deviation, gain)
    cdef int axis
    for axis in range(play.first_axis, play.end_axis):
        gap.along[axis] *= share


cdef double share_taken(Play* play, double gap, double deviation, double gain) noexcept:
    if play.idle >= TIME_CONSTANTS_TO_REST:
        play.at_rest = max(play.at_rest, PLAY_AT_REST * deviation)
        if gap <= play.at_rest:
            return 0.0
    if gap > play.in_motion * deviation:
        play.idle = play.at_rest = 0.0
        return max(1 - play.in_motion * deviation / gap, CREEP * gain)
    play.idle += gain
    return CREEP * gain


cdef double lag_for(Noise noise) noexcept:
    """In seconds."""
    cdef double samples = max(((max(noise.shift, noise.turn) / HARMLESS_NOISE) ** 2 - 1) / 2, 0.0)
    return min(samples * noise.period, LONGEST_LAG)


cdef Coordinates coordinates_of(Rigid pose, Coordinates near) noexcept:
    """Of the two quaternions for its rotation, the nearer one."""
    cdef Coordinates found
    cdef int axis
    found.along[:] = [pose.x, pose.y, pose.z, pose.qx, pose.qy, pose.qz, pose.qw]
    cdef double scale = copysign(2 * LEVER, dot(found, near, FIRST_TURN, AXES))
    for axis in range(FIRST_TURN, AXES):
        found.along[axis] *= scale
    return found


cdef Rigid rigid_at(Coordinates pose) noexcept:
    cdef double* at = pose.along
    cdef double norm = sqrt(dot(pose, pose, FIRST_TURN, AXES))
    return Rigid(at[0], at[1], at[2], at[3] / norm, at[4] / norm, at[5] / norm, at[6] / norm)
