from ..base.geometry cimport Vec
from ..data.world cimport World


cdef struct Spatial:
    # A velocity and a spin, or a force and a torque: SI units, the world's axes, and a body's origin.
    Vec linear, angular


cdef struct Trial:
    # How a body might move over the next step, and what the soil would then do to it.
    int index  # of the body
    Spatial twist
    double belt_speed  # of a track, in m/s
    Spatial wrench
    double damping[6][6]  # minus d(wrench) / d(twist), made symmetric and positive


cdef struct Trials:
    # Of bodies that move together. All others stand still.
    Trial* each
    size_t count
    double step  # seconds
    double horizon  # seconds of the motion that a closed contact feels; what exceeds the step damps it
    bint wants_damping  # which takes as long again as the wrench


cdef void try_motion(World* world, const Trials* trials, Trial* trial) noexcept nogil


cdef inline void add_damper(Trial* trial, Vec arm, Vec way, double damping) noexcept nogil:
    """Along a unit vector, at `arm` metres from the origin, in N·s/m."""
    cdef double line[6]
    cdef int row, column
    line[0], line[1], line[2] = way.x, way.y, way.z
    line[3] = arm.y * way.z - arm.z * way.y
    line[4] = arm.z * way.x - arm.x * way.z
    line[5] = arm.x * way.y - arm.y * way.x
    for row in range(6):
        for column in range(6):
            trial.damping[row][column] += damping * line[row] * line[column]
