from .._engine.base.containers cimport vector
from .._engine.forces.trial cimport Spatial
from ._link cimport Link


cdef class MachineSide:
    cdef object model, data, options
    cdef vector[Link] links
    cdef int nv
    cdef double step  # seconds
    cdef bint is_dual, is_inertia_changed
    # Views of MuJoCo's arrays, under its names.
    cdef double[::1] qpos, qvel, qfrc_applied, qfrc_passive, qfrc_bias, M, qLD, qLDiagInv
    cdef double[:, ::1] xpos, xquat, xipos, subtree_com, cdof, cdof_dot, xfrc_applied
    cdef const int[::1] body_rootid, M_rowadr, M_rownnz
    cdef int[:] warnings
    # As they were before the step was first tried.
    cdef object state
    cdef double[::1] start_qvel, start_qfrc, start_M, start_qLD, start_qLDiagInv
    cdef double[:, ::1] start_xfrc

    cdef int read_options(self) except -1
    cdef int begin(self) except -1
    cdef void read_poses(self) noexcept
    cdef void read_motion(self, Link* link) noexcept
    cdef double inertia(self, int dof) noexcept
    cdef Spatial* applied_to(self, Link* link) noexcept
    cdef void apply_wrench(self, Link* link, Spatial wrench) noexcept
    cdef int advance(self) except -1
    cdef void withdraw(self) noexcept
    cdef int go_back(self) except -1
    cdef int finish(self) except -1


cdef inline double* first_of(double[::1] values) noexcept nogil:
    """A model may have no joints."""
    return &values[0] if values.shape[0] else NULL
