"""Estimate the size of a link's noise, and the point that it turns about.

The matrices have four rows at most. At that size, calling LAPACK through NumPy takes longer than all the rest
of following TF.
"""

cimport cython
from libc.math cimport atan2, cos, fabs, sin, sqrt
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from soilsim_ros.tf.coordinates cimport AXES, FIRST_TURN, LEVER, dot, length, minus, plus, times, zero

cdef size_t ENOUGH_FOR_A_PIVOT = 32
cdef double OUTLIER = 5.0  # times the median
cdef double LEAST_TURN_SHARE = 0.1  # an axis with less of the worst one's noise tells nothing of the pivot
# In n zigzags, chance lets an axis of the turns explain about 2.3 / n as much of the shifts as is left.
cdef double BEYOND_CHANCE = 20.0

cdef int MOST_SWEEPS = 16  # five or six are enough
cdef double ROUNDING = 1e-16


cdef struct Spread:
    # The principal axes of some moves, and the mean square along each.
    Coordinates axes[4]
    double squares[4]


@cython.final
cdef class Noise:
    """Standard deviations in metres, along the worst axis."""

    @property
    def angle(self):
        return self.turn / <double>LEVER

    @staticmethod
    cdef Noise found_in(deque[Zigzag]& zigzags, double least_turn):
        """A link that turns by less than `least_turn` has no pivot."""
        cdef Noise noise = Noise()
        cdef vector[double] sizes, periods
        cdef vector[Coordinates] moves
        cdef Zigzag zigzag
        cdef size_t i
        for zigzag in zigzags:
            sizes.push_back(length(zigzag.deviation))
            periods.push_back(zigzag.period)
        cdef double largest = OUTLIER * median(sizes)
        for zigzag in zigzags:
            if length(zigzag.deviation) <= largest:
                moves.push_back(zigzag.deviation)

        cdef Spread turns = spread_of(moves, FIRST_TURN, AXES)
        noise.turn, noise.period = worst_deviation(&turns), median(periods)
        if moves.size() >= ENOUGH_FOR_A_PIVOT and noise.turn > least_turn:
            fit_swing(noise, moves, &turns)
        for i in range(moves.size()):
            moves[i] = noise.about_pivot(moves[i])
        cdef Spread shifts = spread_of(moves, 0, FIRST_TURN)
        noise.shift = worst_deviation(&shifts)
        return noise

    cdef Coordinates swing_of(self, Coordinates move) noexcept:
        """The shift of the link's origin that comes of the move's turn."""
        cdef Coordinates shift = zero()
        cdef int axis, part
        for axis in range(3):
            for part in range(4):
                shift.along[axis] += self.swing[axis][part] * move.along[FIRST_TURN + part]
        return shift

    cdef Coordinates about_pivot(self, Coordinates move) noexcept:
        """As a shift of the point that the link turns about, and a turn."""
        return minus(move, self.swing_of(move))


cdef void fit_swing(Noise noise, vector[Coordinates]& moves, const Spread* turns) noexcept:
    """By least squares, in which each principal axis of the turns can be fitted alone.

    A fit that chance could give is left out. It would take a real turn for a shift, and push the tool aside.
    """
    cdef Coordinates move
    cdef Coordinates shifts[4]  # for each metre along a principal axis
    cdef double explained[4]  # mean squares of shift
    cdef double weight, unexplained = 0
    cdef int principal, axis, part
    for move in moves:
        unexplained += dot(move, move, 0, FIRST_TURN) / moves.size()
    for principal in range(4):
        shifts[principal] = zero()
        if turns.squares[principal] > (LEAST_TURN_SHARE * noise.turn) ** 2:
            for move in moves:
                weight = dot(move, turns.axes[principal], FIRST_TURN, AXES) / turns.squares[principal]
                shifts[principal] = plus(shifts[principal], times(weight / moves.size(), move))
        explained[principal] = dot(shifts[principal], shifts[principal], 0, FIRST_TURN)
        explained[principal] *= turns.squares[principal]
        unexplained -= explained[principal]
    for principal in range(4):
        if explained[principal] * moves.size() > BEYOND_CHANCE * unexplained:
            for axis in range(3):
                for part in range(4):
                    weight = turns.axes[principal].along[FIRST_TURN + part]
                    noise.swing[axis][part] += weight * shifts[principal].along[axis]


cdef Spread spread_of(vector[Coordinates]& moves, int first, int end) noexcept:
    """Within the axes from `first` up to `end`."""
    cdef double products[4][4]
    cdef Coordinates move
    cdef Spread spread
    cdef int i, j
    for i in range(4):
        products[i][:] = [0, 0, 0, 0]
        spread.axes[i] = zero()
        spread.axes[i].along[first + i] = 1
    for move in moves:
        for i in range(end - first):
            for j in range(end - first):
                products[i][j] += move.along[first + i] * move.along[first + j]
    diagonalise(products, spread.axes)
    for i in range(4):
        spread.squares[i] = products[i][i] / moves.size()
    return spread


cdef void diagonalise(double matrix[4][4], Coordinates axes[4]) noexcept:
    """Turn the axes in pairs until a symmetric matrix is diagonal along them: Jacobi's method."""
    cdef double angle, negligible = ROUNDING * (matrix[0][0] + matrix[1][1] + matrix[2][2] + matrix[3][3])
    cdef int _, p, q, k
    for _ in range(MOST_SWEEPS):
        for p in range(4):
            for q in range(p):
                if fabs(matrix[p][q]) <= negligible:
                    continue
                angle = atan2(2 * matrix[p][q], matrix[p][p] - matrix[q][q]) / 2
                for k in range(4):
                    turn_pair(&matrix[p][k], &matrix[q][k], angle)
                for k in range(4):
                    turn_pair(&matrix[k][p], &matrix[k][q], angle)
                for k in range(AXES):
                    turn_pair(&axes[p].along[k], &axes[q].along[k], angle)


cdef inline void turn_pair(double* a, double* b, double angle) noexcept:
    a[0], b[0] = cos(angle) * a[0] + sin(angle) * b[0], cos(angle) * b[0] - sin(angle) * a[0]


cdef double worst_deviation(const Spread* spread) noexcept:
    return sqrt(max(spread.squares[0], spread.squares[1], spread.squares[2], spread.squares[3]))


cdef double median(vector[double]& values) noexcept:
    """It sorts them."""
    sort(values.begin(), values.end())
    return (values[(values.size() - 1) // 2] + values[values.size() // 2]) / 2
