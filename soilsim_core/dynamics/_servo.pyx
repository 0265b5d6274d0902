"""Lead a joint to a position or along at a speed, as a valve does, within its effort, speed and travel."""

from libc.math cimport copysign, fabs, isinf, sqrt

from . import _mjcf

cdef double HOLDING_TIME = _mjcf.HOLDING_TIME
# Seconds by which it follows a stream of positions. With less, it overshoots.
cdef double LAG = 0.1
# Share of its effort that it counts on to stop at its goal.
cdef double BRAKING = 0.4


cdef class Servo:
    """MuJoCo's actuator pulls the joint to `lead`, which runs at the wanted speed and never far ahead."""
    cdef readonly object joint
    cdef Py_ssize_t place  # in `qpos`
    cdef double lower, upper, top_speed, leash, braking
    cdef double lead, goal, most_speed, goal_speed

    def __init__(self, joint, Py_ssize_t place, double position, double stiffness, double inertia):
        self.joint, self.place = joint, place
        self.lower, self.upper, self.top_speed = joint.lower, joint.upper, joint.speed
        self.leash, self.braking = joint.effort / stiffness, 2 * BRAKING * joint.effort / inertia
        self.lead = self.goal = position
        self.most_speed, self.goal_speed = joint.speed, 0

    @property
    def state(self):
        return [self.lead, self.goal, self.most_speed, self.goal_speed]

    @state.setter
    def state(self, values):
        self.lead, self.goal, self.most_speed, self.goal_speed = values

    def go_to(self, double position, double speed):
        """`speed` is that of the goal, in a stream of them."""
        self.goal = min(max(position, self.lower), self.upper)
        self.most_speed, self.goal_speed = self.top_speed, speed if self.goal == position else 0

    def run(self, double speed):
        self.goal = self.upper if speed > 0 else self.lower
        self.most_speed, self.goal_speed = min(fabs(speed), self.top_speed), 0

    cdef double control(self, double position, double step) noexcept:
        cdef double way = self.goal - position, speed = way / LAG, lead
        if speed * speed > self.braking * fabs(way) or isinf(way):
            speed = copysign(sqrt(self.braking * fabs(way)), way)
        speed = min(max(speed + self.goal_speed, -self.most_speed), self.most_speed)
        lead = min(max(self.lead, position - self.leash), position + self.leash)
        self.lead = lead + speed * step
        return lead + speed * HOLDING_TIME


cdef class Controller:
    """All the servos of a machine, in the order of its actuators."""
    cdef list servos
    cdef const double[::1] qpos, qvel
    cdef double[::1] ctrl, last_qvel

    def __init__(self, list servos, data, last_qvel):
        self.servos, self.last_qvel = servos, last_qvel
        self.qpos, self.qvel, self.ctrl = data.qpos, data.qvel, data.ctrl

    def advance(self, double step):
        """Set the controls for one step, and note the speeds before it."""
        cdef Servo servo
        cdef Py_ssize_t index
        for index, servo in enumerate(self.servos):
            self.ctrl[index] = servo.control(self.qpos[servo.place], step)
        for index in range(self.qvel.shape[0]):
            self.last_qvel[index] = self.qvel[index]
