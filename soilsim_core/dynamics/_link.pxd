# A MuJoCo body that is in the soil too, and the map between its joints and its motion.

from .._engine.base.containers cimport vector
from .._engine.base.geometry cimport Pose, Vec, dot, plus, times
from .._engine.forces.trial cimport Spatial, Trial


cdef struct Link:
    int body  # MuJoCo's number for it
    vector[int] dofs  # that move it, from the root on
    bint is_lone  # MuJoCo stores only the diagonal of its inertia, as for a free body with no children
    # As of the start of the step:
    Pose pose
    vector[Spatial] jacobian  # its twist for a unit speed of each dof
    Spatial twist
    Spatial drift  # the acceleration of its origin, and of its spin, while no dof gains speed


cdef inline Spatial twist_at(Link* link, const double* speeds) noexcept nogil:
    cdef Spatial twist = Spatial(Vec(0, 0, 0), Vec(0, 0, 0))
    cdef size_t index
    for index in range(link.dofs.size()):
        add_scaled(&twist, &link.jacobian[index], speeds[link.dofs[index]])
    return twist


cdef inline void add_to_joints(
    Link* link, const Spatial* wrench, double factor, double* forces
) noexcept nogil:
    cdef size_t index
    for index in range(link.dofs.size()):
        forces[link.dofs[index]] += factor * power(wrench, &link.jacobian[index])


cdef inline Spatial resistance(const Trial* trial, const Spatial* twist) noexcept nogil:
    """Its damping times a twist."""
    cdef const Spatial* rows = <const Spatial*>trial.damping
    return Spatial(
        Vec(power(&rows[0], twist), power(&rows[1], twist), power(&rows[2], twist)),
        Vec(power(&rows[3], twist), power(&rows[4], twist), power(&rows[5], twist)),
    )


cdef inline void add_scaled(Spatial* total, const Spatial* part, double factor) noexcept nogil:
    total.linear = plus(total.linear, times(part.linear, factor))
    total.angular = plus(total.angular, times(part.angular, factor))


cdef inline double power(const Spatial* wrench, const Spatial* twist) noexcept nogil:
    return dot(wrench.linear, twist.linear) + dot(wrench.angular, twist.angular)
