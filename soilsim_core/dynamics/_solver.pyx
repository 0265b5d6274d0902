"""Take one implicit step of a MuJoCo model and the soil together.

Pressed soil is far too stiff for an explicit force, and far too kinked for a single tangent. So Newton's
method finds the joint speeds v at which the force that MuJoCo needs for them equals the soil's force Q(v).
MuJoCo's own step is the linear solver: with a body's Jacobian J and the soil's damping C at the guess g,

    M += h JᵀCJ        force += Q(g) + JᵀCJ (g - v₀)

So its actuators, limits and contacts all take part. The first guess is that the speeds stay as they are, and
most steps need no other.
"""

from libc.math cimport INFINITY, fabs, sqrt
from libc.string cimport memcpy

from .._engine.forces.trial cimport Spatial, Trial
from .._engine.lock cimport acquire, release
from ._link cimport Link, add_scaled, add_to_joints, power, resistance, twist_at
from ._machine cimport MachineSide, first_of
from ._soil cimport SoilSide

import numpy as np

from ._errors import InstabilityError

# Seconds for which a closed contact looks ahead, beyond the step. That damps it, and never takes its force
# beyond the soil's strength or below zero. With less, a machine rocks for longer; with more, it lands softer.
cdef double DAMPING_TIME = 0.02
# Share of the soil's force that may be left unbalanced, and an acceleration that may be in any case, in m/s².
# Less takes more solves.
cdef double TOLERANCE = 0.005
cdef double LEAST_ACCELERATION = 1e-3
# Seconds. A longer step has a greater error of its own, so the share grows as its square, up to the most.
cdef double FINE_STEP = 0.01
cdef double MOST_TOLERANCE = 0.05
# Share of the imbalance at its ends within which a search along a line stops.
cdef double SEARCH_TOLERANCE = 0.3

cdef enum:
    # After these, the best guess so far is taken. They bound the time of a step.
    MOST_SOLVES = 8
    MOST_SEARCHES = 12
    LONE_DOFS = 6  # at most


cdef struct Guess:
    double* speeds  # of the dofs, at the end of the step
    double* needed  # the force from the soil with which MuJoCo reaches them


cdef class Solver:
    cdef MachineSide machine
    cdef SoilSide soil
    cdef Link* links
    cdef size_t count  # of links
    cdef int[::1] dofs  # that move any of them
    cdef object storage
    cdef Guess guess, latest, between
    cdef double* offered  # the soil's force at the speeds last tried
    cdef double* offered_at_guess
    cdef double* aim  # for the dofs of lone bodies: the speed that is expected,
    cdef double* diagonal  # the damping that stands in for JᵀCJ,
    cdef double* mass  # and the force for each unit of acceleration, as the solves so far have shown it
    cdef readonly long solves  # so far
    cdef int expected_solves  # those of the last step; it changes only how quickly the same answer comes

    def __init__(self, MachineSide machine, SoilSide soil):
        self.machine, self.soil = machine, soil
        self.links, self.count = machine.links.data(), machine.links.size()
        dofs = {
            self.links[number].dofs[index]
            for number in range(self.count) for index in range(self.links[number].dofs.size())
        }
        self.dofs = np.array(sorted(dofs), np.intc)
        self.storage = np.zeros((11, machine.nv + 1))
        cdef double[:, ::1] rows = self.storage
        self.guess, self.latest = Guess(&rows[0, 0], &rows[1, 0]), Guess(&rows[2, 0], &rows[3, 0])
        self.between, self.offered = Guess(&rows[4, 0], &rows[5, 0]), &rows[6, 0]
        self.aim, self.diagonal, self.mass = &rows[7, 0], &rows[8, 0], &rows[9, 0]
        self.offered_at_guess = &rows[10, 0]

    def step(self):
        acquire(self.soil.engine.lock)
        try:
            self.machine.begin()
            self.soil.begin(self.machine.step, self.machine.step + DAMPING_TIME)
            self.soil.follow(self.links, False)  # if the caller has moved any
            try:
                self.find_speeds()
                self.machine.finish()
                self.soil.require_within_reach(self.links)
            except BaseException:
                self.machine.go_back()
                self.machine.poses()
                raise
            self.soil.follow(self.links, True)
        except InstabilityError as error:
            raise InstabilityError(
                f"the model is unstable at {self.machine.data.time:g} s: {error}. The step was not taken. "
                "Look for huge forces or gains and tiny masses, or use implicitfast and a shorter timestep"
            ) from None
        finally:
            release(self.soil.engine.lock)

    cdef int find_speeds(self) except -1:
        """Leave MuJoCo at the end of its step."""
        cdef MachineSide machine = self.machine
        cdef int solve, dof, index
        for index in range(self.dofs.shape[0]):
            dof = self.dofs[index]
            self.guess.speeds[dof], self.mass[dof] = machine.qvel[dof], machine.inertia(dof)
            # Only lone bodies use this, and for them it is exact unless something else pushes them.
            self.guess.needed[dof] = machine.qfrc_bias[dof] - machine.qfrc_passive[dof]
            self.guess.needed[dof] -= machine.qfrc_applied[dof]
        for solve in range(MOST_SOLVES):
            if not (solve and self.soil.trials.wants_damping):  # or the last trial was this one
                self.try_speeds(self.guess.speeds, True)
            memcpy(self.offered_at_guess, self.offered, machine.nv * sizeof(double))
            self.solve(self.offered)
            self.try_speeds(self.latest.speeds, solve + 1 < self.expected_solves)
            if self.is_balanced():
                self.expected_solves = solve + 1
                return 0
            machine.go_back()
            if solve:
                self.learn_masses()
                self.search_line()
            self.guess, self.latest = self.latest, self.guess
        self.try_speeds(self.guess.speeds, True)
        self.solve(self.guess.needed)
        self.try_speeds(self.latest.speeds)
        return 0

    cdef void try_speeds(self, const double* speeds, bint wants_damping=False) noexcept:
        cdef Trial* trials = self.soil.trials.each
        cdef size_t number
        cdef int index
        for number in range(self.count):
            trials[number].twist = twist_at(&self.links[number], speeds)
        self.soil.trials.wants_damping = wants_damping
        self.soil.try_motions(self.links)
        for index in range(self.dofs.shape[0]):
            self.offered[self.dofs[index]] = 0
        for number in range(self.count):
            add_to_joints(&self.links[number], &trials[number].wrench, 1, self.offered)

    cdef int solve(self, const double* force) except -1:
        """Fill in `latest`: step MuJoCo with this force at the guess, and the trials' damping about it."""
        cdef MachineSide machine = self.machine
        cdef Trial* trials = self.soil.trials.each
        cdef double* needed = self.latest.needed
        cdef Link* link
        cdef Spatial gain, wrench
        cdef size_t number
        cdef int index, dof
        for index in range(self.dofs.shape[0]):
            dof = self.dofs[index]
            needed[dof], self.diagonal[dof] = force[dof], 0
        # Each wrench goes on its body, where force sensors see it, and only the rest on the joints.
        for number in range(self.count):
            link = &self.links[number]
            machine.apply_wrench(link, trials[number].wrench)
            add_to_joints(link, &trials[number].wrench, -1, first_of(machine.qfrc_applied))
            if link.is_lone:
                self.damp_lone_body(link, &trials[number], needed)
            elif has_damping(&trials[number]):
                self.damp_body(link, &trials[number])
        for index in range(self.dofs.shape[0]):
            machine.qfrc_applied[self.dofs[index]] += needed[self.dofs[index]]

        self.solves += 1
        machine.advance()

        for index in range(self.dofs.shape[0]):
            dof = self.dofs[index]
            self.latest.speeds[dof] = machine.qvel[dof]
            needed[dof] -= self.diagonal[dof] * (machine.qvel[dof] - self.aim[dof])
        for number in range(self.count):
            link = &self.links[number]
            if not link.is_lone:
                gain = twist_at(link, self.latest.speeds)
                add_scaled(&gain, &trials[number].twist, -1)
                wrench = resistance(&trials[number], &gain)
                add_to_joints(link, &wrench, -1, needed)
        return 0

    cdef void damp_body(self, Link* link, const Trial* trial) noexcept:
        """JᵀCJ of one body has the sparsity of M."""
        cdef MachineSide machine = self.machine
        cdef Spatial gain = trial.twist, wrench
        cdef double* row
        cdef size_t index, other
        add_scaled(&gain, &link.twist, -1)
        for index in range(link.dofs.size()):
            wrench = resistance(trial, &link.jacobian[index])
            machine.qfrc_applied[link.dofs[index]] += power(&wrench, &gain)
            row = &machine.M[machine.M_rowadr[link.dofs[index]]]
            for other in range(index + 1):
                row[other] += machine.step * power(&wrench, &link.jacobian[other])
        machine.is_inertia_changed = True

    cdef void damp_lone_body(self, Link* link, const Trial* trial, double* force) noexcept:
        """M has no room for JᵀCJ. So solve the body's step here, and have MuJoCo aim at the answer."""
        cdef MachineSide machine = self.machine
        cdef double matrix[LONE_DOFS][LONE_DOFS]
        cdef double gains[LONE_DOFS]
        cdef int count = link.dofs.size(), row, column, dof
        cdef Spatial wrench
        for row in range(count):
            dof, wrench = link.dofs[row], resistance(trial, &link.jacobian[row])
            for column in range(count):
                matrix[row][column] = power(&wrench, &link.jacobian[column])
            self.diagonal[dof] = matrix[row][row]
            matrix[row][row] += self.mass[dof] / machine.step
            gains[row] = force[dof] - self.guess.needed[dof]
        solve_in_place(matrix, gains, count)
        for row in range(count):
            dof = link.dofs[row]
            self.aim[dof] = self.guess.speeds[dof] + gains[row]
            if has_damping(trial):
                force[dof] = self.guess.needed[dof] + gains[row] * self.mass[dof] / machine.step
                machine.qfrc_applied[dof] += self.diagonal[dof] * (self.aim[dof] - machine.start_qvel[dof])
                machine.M[machine.M_rowadr[dof]] += machine.step * self.diagonal[dof]
                machine.is_inertia_changed = True

    cdef void learn_masses(self) noexcept:
        """A lone body's dampers, servos and constraints act as more mass."""
        cdef double gain, mass
        cdef int index, dof
        for index in range(self.dofs.shape[0]):
            dof = self.dofs[index]
            gain = (self.latest.speeds[dof] - self.guess.speeds[dof]) / self.machine.step
            if fabs(gain) > 1e-9:
                mass = (self.latest.needed[dof] - self.guess.needed[dof]) / gain
                self.mass[dof] = max(mass, self.machine.inertia(dof))

    cdef bint is_balanced(self) noexcept:
        """At `latest`. Forces and torques are weighed by the energy that they would give each dof."""
        cdef double excess = 0, size = 0, inertia, least = INFINITY
        cdef double coarseness = max(self.machine.step / FINE_STEP, 1)
        cdef double tolerance = min(TOLERANCE * coarseness * coarseness, MOST_TOLERANCE)
        cdef int index, dof
        for index in range(self.dofs.shape[0]):
            dof = self.dofs[index]
            inertia = self.machine.inertia(dof)
            excess += (self.latest.needed[dof] - self.offered[dof]) ** 2 / inertia
            size += self.offered[dof] ** 2 / inertia
            least = min(least, inertia)
        return not excess or sqrt(excess) <= tolerance * sqrt(size) + LEAST_ACCELERATION * sqrt(least)

    cdef double imbalance(self, const Guess* at, const double* offered) noexcept:
        """Along the way from `guess` to `latest`, on which it grows."""
        cdef double total = 0
        cdef int index, dof
        for index in range(self.dofs.shape[0]):
            dof = self.dofs[index]
            total += (self.latest.speeds[dof] - self.guess.speeds[dof]) * (at.needed[dof] - offered[dof])
        return total

    cdef void search_line(self) noexcept:
        """If `latest` overshot a kink, bring it back to where the forces balance, by the Illinois method.

        MuJoCo's need is taken as linear between two of its solves, so this takes none.
        """
        cdef double low = 0, high = 1, share, here, enough
        cdef double below = self.imbalance(&self.guess, self.offered_at_guess)
        cdef double above = self.imbalance(&self.latest, self.offered)
        cdef int index, dof, side = 0
        if above <= 0 or below >= 0:
            return
        enough = SEARCH_TOLERANCE * min(-below, above)
        for _ in range(MOST_SEARCHES):
            share = low + (high - low) * below / (below - above)
            for index in range(self.dofs.shape[0]):
                dof = self.dofs[index]
                self.between.speeds[dof] = mix(self.guess.speeds[dof], self.latest.speeds[dof], share)
                self.between.needed[dof] = mix(self.guess.needed[dof], self.latest.needed[dof], share)
            self.try_speeds(self.between.speeds)
            here = self.imbalance(&self.between, self.offered)
            if fabs(here) <= enough:
                break
            if here < 0:
                low, below, above, side = share, here, above / 2 if side < 0 else above, -1
            else:
                high, above, below, side = share, here, below / 2 if side > 0 else below, 1
        self.latest, self.between = self.between, self.latest


cdef inline bint has_damping(const Trial* trial) noexcept nogil:
    return trial.damping[0][0] + trial.damping[1][1] + trial.damping[2][2] > 0


cdef inline double mix(double start, double end, double share) noexcept nogil:
    return start + share * (end - start)


cdef void solve_in_place(double[LONE_DOFS]* matrix, double* values, int count) noexcept nogil:
    """By elimination, which needs no pivoting for a positive matrix."""
    cdef int pivot, row, column
    cdef double factor
    for pivot in range(count):
        for row in range(count):
            if row != pivot:
                factor = matrix[row][pivot] / matrix[pivot][pivot]
                values[row] -= factor * values[pivot]
                for column in range(pivot, count):
                    matrix[row][column] -= factor * matrix[pivot][column]
    for row in range(count):
        values[row] /= matrix[row][row]
