"""MuJoCo's side of a coupling: read its bodies' motion, and take its step, as many times over as is needed.

It calls MuJoCo through Python and shares its arrays, so nothing links against it.
"""

from libc.math cimport fabs
from libc.string cimport memcpy

from .._engine.base.geometry cimport Pose, Quaternion, Vec, cross, minus, plus
from ._link cimport add_scaled, twist_at

import numpy as np

from ._errors import InstabilityError
from ._library import mujoco

cdef object step1 = mujoco.mj_step1, step2 = mujoco.mj_step2, kinematics = mujoco.mj_kinematics
cdef object get_state = mujoco.mj_getState, set_state = mujoco.mj_setState, factor = mujoco.mj_factorM
cdef object is_dual = mujoco.mj_isDual, project_constraints = mujoco.mj_projectConstraint
cdef object WHOLE_STATE = int(mujoco.mjtState.mjSTATE_INTEGRATION)
cdef object INTEGRATORS = {
    int(getattr(mujoco.mjtIntegrator, f"mjINT_{name}")) for name in ("EULER", "IMPLICIT", "IMPLICITFAST")
}
cdef int SLEEP = int(mujoco.mjtEnableBit.mjENBL_SLEEP), BAD_QACC = int(mujoco.mjtWarning.mjWARN_BADQACC)
cdef double MAX_VALUE = mujoco.mjMAXVAL


cdef class MachineSide:
    def __init__(self, model, data, list bodies):
        cdef Link* link
        self.model, self.data, self.options, self.nv = model, data, model.opt, model.nv
        self.read_options()
        self.qpos, self.qvel, self.qfrc_applied = data.qpos, data.qvel, data.qfrc_applied
        self.qfrc_passive, self.qfrc_bias = data.qfrc_passive, data.qfrc_bias
        self.M, self.qLD, self.qLDiagInv = data.M, data.qLD, data.qLDiagInv
        self.xpos, self.xquat, self.xipos = data.xpos, data.xquat, data.xipos
        self.subtree_com = data.subtree_com
        self.cdof, self.cdof_dot, self.xfrc_applied = data.cdof, data.cdof_dot, data.xfrc_applied
        self.body_rootid, self.M_rowadr, self.M_rownnz = model.body_rootid, model.M_rowadr, model.M_rownnz
        self.warnings = data.warning.number

        self.state = np.empty(mujoco.mj_stateSize(model, WHOLE_STATE))
        self.start_qvel, self.start_qfrc, self.start_qLDiagInv = np.empty((3, model.nv))
        self.start_M, self.start_qLD = np.empty((2, len(data.M)))
        self.start_xfrc = np.empty((len(bodies), 6))

        self.links.reserve(len(bodies))
        self.links.resize(len(bodies))
        for number, body in enumerate(bodies):
            dofs = dofs_moving(model, body)
            link = &self.links[number]
            link.body, link.is_lone = body, bool(dofs and model.dof_simplenum[dofs[0]])
            link.dofs.reserve(len(dofs))
            link.jacobian.reserve(len(dofs))
            link.jacobian.resize(len(dofs))
            for dof in dofs:
                link.dofs.push_back(dof)

    def poses(self):
        """Of the links at `data.qpos`: a position and a quaternion x, y, z, w for each."""
        require_sound(self.qpos, "qpos")
        kinematics(self.model, self.data)
        return [
            (self.data.xpos[link.body].copy(), np.roll(self.data.xquat[link.body], -1))
            for link in self.links.data()[:self.links.size()]
        ]

    cdef int read_options(self) except -1:
        """They may change between steps."""
        options = self.options
        if options.integrator not in INTEGRATORS:
            name = mujoco.mjtIntegrator(options.integrator).name.removeprefix("mjINT_")
            raise ValueError(f"the integrator {name} cannot be coupled: use implicitfast, implicit or Euler")
        if <int>options.enableflags & SLEEP:
            raise ValueError("a model whose bodies may sleep cannot be coupled: disable the flag 'sleep'")
        self.step = options.timestep
        if not 0 < self.step < MAX_VALUE:
            raise ValueError(f"the model's timestep must be finite and over 0, not {self.step}")
        self.is_dual = is_dual(self.model)
        return 0

    cdef int begin(self) except -1:
        """Take the half of the step that depends on no force, and note what the other half changes."""
        cdef size_t number
        self.read_options()
        require_sound(self.qpos, "qpos")  # or MuJoCo would reset the data
        require_sound(self.qvel, "qvel")
        step1(self.model, self.data)
        get_state(self.model, self.data, self.state, WHOLE_STATE)
        copy(self.start_qvel, self.qvel)
        copy(self.start_qfrc, self.qfrc_applied)
        copy(self.start_M, self.M)
        copy(self.start_qLD, self.qLD)
        copy(self.start_qLDiagInv, self.qLDiagInv)
        self.is_inertia_changed = False
        self.read_poses()
        for number in range(self.links.size()):
            (<Spatial*>&self.start_xfrc[number, 0])[0] = self.applied_to(&self.links[number])[0]
            self.read_motion(&self.links[number])
        return 0

    cdef void read_poses(self) noexcept:
        cdef Link* link
        cdef const double* turn
        cdef size_t number
        for number in range(self.links.size()):
            link = &self.links[number]
            turn = &self.xquat[link.body, 0]
            link.pose = Pose(vec_at(&self.xpos[link.body, 0]), Quaternion(turn[1], turn[2], turn[3], turn[0]))

    cdef void read_motion(self, Link* link) noexcept:
        """MuJoCo gives motions at the centre of mass of the body's whole tree."""
        cdef Vec arm = minus(link.pose.position, vec_at(&self.subtree_com[self.body_rootid[link.body], 0]))
        cdef Spatial drift = Spatial(Vec(0, 0, 0), Vec(0, 0, 0)), part
        cdef size_t index
        cdef int dof
        for index in range(link.dofs.size()):
            dof = link.dofs[index]
            link.jacobian[index] = motion_at(&self.cdof[dof, 0], arm)
            part = motion_at(&self.cdof_dot[dof, 0], arm)
            add_scaled(&drift, &part, self.qvel[dof])
        link.twist = twist_at(link, first_of(self.qvel))
        link.drift = Spatial(plus(drift.linear, cross(link.twist.angular, link.twist.linear)), drift.angular)

    cdef double inertia(self, int dof) noexcept:
        return self.start_M[self.M_rowadr[dof] + self.M_rownnz[dof] - 1]

    cdef Spatial* applied_to(self, Link* link) noexcept:
        return <Spatial*>&self.xfrc_applied[link.body, 0]

    cdef void apply_wrench(self, Link* link, Spatial wrench) noexcept:
        """MuJoCo applies it at the body's centre of mass."""
        cdef Vec arm = minus(link.pose.position, vec_at(&self.xipos[link.body, 0]))
        wrench.angular = plus(wrench.angular, cross(arm, wrench.linear))
        add_scaled(self.applied_to(link), &wrench, 1)

    cdef int advance(self) except -1:
        """Take the second half of the step, with `M` and the applied forces as they now are."""
        cdef int count = self.warnings[BAD_QACC]
        if self.is_inertia_changed:
            factor(self.model, self.data)
            if self.is_dual:
                project_constraints(self.model, self.data)
        self.warnings[BAD_QACC] = 0  # since a reset clears it, and then counts one
        step2(self.model, self.data)
        count, self.warnings[BAD_QACC] = self.warnings[BAD_QACC], count
        if count:
            raise InstabilityError("MuJoCo found a huge or NaN acceleration")
        require_sound(self.qvel, "qvel")
        return 0

    cdef void withdraw(self) noexcept:
        """Take the soil out of `M` and the applied forces, which a controller may read or add to."""
        cdef size_t number
        copy(self.qfrc_applied, self.start_qfrc)
        for number in range(self.links.size()):
            self.applied_to(&self.links[number])[0] = (<Spatial*>&self.start_xfrc[number, 0])[0]
        if self.is_inertia_changed:
            copy(self.M, self.start_M)
            copy(self.qLD, self.start_qLD)
            copy(self.qLDiagInv, self.start_qLDiagInv)

    cdef int go_back(self) except -1:
        """To where `begin` left off."""
        set_state(self.model, self.data, self.state, WHOLE_STATE)
        self.withdraw()
        return 0

    cdef int finish(self) except -1:
        """Keep the step, and find the poses that it has led to."""
        self.withdraw()
        kinematics(self.model, self.data)
        self.read_poses()
        return 0


cdef list dofs_moving(model, body):
    """From the root on. Each one's row of `M` lists those before it, and then itself."""
    jointed = model.body_weldid[body]
    dof = model.body_dofadr[jointed] + model.body_dofnum[jointed] - 1 if model.body_dofnum[jointed] else -1
    dofs = []
    while dof >= 0:
        dofs.insert(0, int(dof))
        dof = model.dof_parentid[dof]
    for count, dof in enumerate(dofs, 1):
        row = model.M_colind[model.M_rowadr[dof]:][:model.M_rownnz[dof]].tolist()
        if row != ([dof] if model.dof_simplenum[dofs[0]] else dofs[:count]):
            raise RuntimeError(f"MuJoCo {mujoco.__version__} stores inertia in an unknown way")
    return dofs


cdef inline int require_sound(double[::1] values, str name) except -1:
    cdef Py_ssize_t index
    for index in range(values.shape[0]):
        if not fabs(values[index]) <= MAX_VALUE:
            raise InstabilityError(f"data.{name}[{index}] is {values[index]:g}")
    return 0


cdef inline void copy(double[::1] target, double[::1] source) noexcept nogil:
    if source.shape[0]:
        memcpy(&target[0], &source[0], source.shape[0] * sizeof(double))


cdef inline Vec vec_at(const double* values) noexcept nogil:
    return Vec(values[0], values[1], values[2])


cdef inline Spatial motion_at(const double* motion, Vec arm) noexcept nogil:
    """MuJoCo puts the angular part first."""
    return Spatial(plus(vec_at(motion + 3), cross(vec_at(motion), arm)), vec_at(motion))
