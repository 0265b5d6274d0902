"""Measure the noise on one link of TF, and tell it from motion.

Smooth motion hardly shows in a pose's third differences, and a corner shows in two of them. Noise makes
all of them large, and turns them round at nearly every sample.
"""

cimport cython
from libc.math cimport sqrt

from soilsim_ros.tf.coordinates cimport AXES, dot, length, minus, plus, times, zero

from soilsim_ros.tf import stamps

cdef double SECOND = stamps.SECOND

cdef double GAIN = sqrt(20)  # of a third difference, on white noise
cdef double LEAST_NOISE = 1e-4  # metres; less does no harm, and float32 poses have about that much
cdef double VIOLENT_JERK = 1000.0  # m/s³; no machine keeps that up
cdef double REGULAR = 0.15, LEAST_BEND = 0.01  # shares of a third difference

# The evidence for noise, in samples: what each kind of sample adds, and how much is needed.
cdef double ZIGZAGGED = 1.0, BENT = -0.1, WENT_ON = -1.2, SMOOTH = -4.0
cdef double PROOF_IF_VIOLENT = 5.0, PROOF = 12.0, MOST_EVIDENCE = 60.0

cdef size_t KEPT_ZIGZAGS = 128


@cython.final
cdef class NoiseMeter:
    def __init__(self):
        self.poses_missing = 4

    cdef int add(self, int64_t stamp, Coordinates pose) except -1:
        """Stamps must ascend."""
        cdef int i
        for i in range(3):
            self.stamps[i], self.poses[i] = self.stamps[i + 1], self.poses[i + 1]
        self.stamps[3], self.poses[3] = stamp, pose
        self.poses_missing = max(self.poses_missing - 1, 0)
        if self.poses_missing:
            return 0
        cdef Coordinates previous = self.differences[2], difference = self.third_difference()
        self.differences[0] = self.differences[1]
        self.differences[1], self.differences[2] = previous, difference
        if not length(difference):
            self.count(SMOOTH)
        elif dot(previous, difference, 0, AXES) >= 0:
            self.count(WENT_ON)
        else:
            self.count(ZIGZAGGED if self.is_zigzag() else BENT)
            if self.evidence:
                self.keep(difference)
        return 0

    cdef NoiseMeter carried_over(self):
        """One that knows the noise found so far, for poses that do not follow on from these."""
        cdef NoiseMeter meter = NoiseMeter()
        meter.noise, meter.evidence, meter.zigzags = self.noise, self.evidence, self.zigzags
        return meter

    cdef void count(self, double evidence) noexcept:
        self.evidence = min(self.evidence + evidence, MOST_EVIDENCE)
        if self.evidence <= 0:
            self.evidence, self.noise = 0.0, None
            self.zigzags.clear()

    cdef int keep(self, Coordinates difference) except -1:
        cdef double period = (self.stamps[3] - self.stamps[0]) / 3.0 / SECOND
        cdef bint is_due, is_violent
        self.zigzags.push_back(Zigzag(times(1 / GAIN, difference), period))
        if self.zigzags.size() > KEPT_ZIGZAGS:
            self.zigzags.pop_front()
        self.new_zigzags += 1
        if self.noise is not None:
            is_due = self.new_zigzags >= self.zigzags.size() // 4
        else:
            is_violent = length(difference) > VIOLENT_JERK * period**3
            is_due = self.evidence >= (PROOF_IF_VIOLENT if is_violent else PROOF)
        if is_due:
            self.noise, self.new_zigzags = Noise.found_in(self.zigzags, LEAST_NOISE), 0
        return 0

    cdef bint is_zigzag(self) noexcept:
        """Whether the last two bends go opposite ways, and not by rule as where a curve is interpolated."""
        if not length(minus(self.poses[1], self.poses[3])):  # an encoder flickers between two counts
            return True
        cdef double size = length(self.differences[2])
        if length(minus(self.differences[0], self.differences[2])) < REGULAR * size:
            return False
        return -dot(bend(&self.poses[0]), bend(&self.poses[1]), 0, AXES) > LEAST_BEND * size**2

    cdef Coordinates third_difference(self) noexcept:
        """Zero if the poses are smooth, either by their stamps or as an even series with uneven stamps."""
        cdef Coordinates* poses = self.poses
        cdef Coordinates even = plus(minus(poses[3], poses[0]), times(3, minus(poses[1], poses[2])))
        if length(even) < GAIN * LEAST_NOISE:
            return zero()
        cdef Coordinates timed = divided_difference(self.stamps, poses)
        if length(timed) < GAIN * LEAST_NOISE:
            return zero()
        return timed if length(timed) < length(even) else even


cdef inline Coordinates bend(const Coordinates* poses) noexcept:
    """Of three in a row."""
    return plus(minus(poses[0], times(2, poses[1])), poses[2])


cdef Coordinates divided_difference(const int64_t* taken_at, const Coordinates* poses) noexcept:
    """Of four poses, scaled to have the gain of an even one."""
    cdef double weights[4]
    cdef double product, squares = 0
    cdef int own, other
    for own in range(4):
        product = 1
        for other in range(4):
            product *= taken_at[own] - taken_at[other] if other != own else 1
        weights[own] = 1 / product
        squares += weights[own] ** 2
    cdef Coordinates total = zero()
    for own in range(1, 4):
        total = plus(total, times(weights[own] * GAIN / sqrt(squares), minus(poses[own], poses[0])))
    return total
