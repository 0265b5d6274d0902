"""Choose where to place a grounded body: near its true pose, but disturbing its walls as little as can be.

Each of the three coordinates is kept, but for a shift, until the body's turning has put it out by too much.
So noise in the pose neither flips a wall back and forth over a cell's border nor resamples the load.
"""

from ..base.constants cimport HEIGHT_SLACK, LEVEL_SLACK, MOST_SKEW_ON_SITE
from ..base.geometry cimport (
    Frame, Vec, absolute, dot, length, minus, plus, rotate, round_nearest, transform, transposed,
)
from ..base.relief cimport QUANTA
from ..data.body cimport SHIFTED, SKEWED, TURNED


cdef void snap(Body* body) noexcept nogil:
    """Set the frame and the change of its move."""
    cdef Frame rows = transposed(&body.footprint.frame), true_rows = transposed(&body.frame)
    cdef Vec centre = transform(&body.footprint.frame, body.shape.box.centre)
    cdef Vec move = minus(transform(&body.frame, body.shape.box.centre), centre)
    cdef bint keeps_x = follow(body, &rows.x, &move.x, true_rows.x, LEVEL_SLACK, 1)
    cdef bint keeps_y = follow(body, &rows.y, &move.y, true_rows.y, LEVEL_SLACK, 1)
    cdef bint keeps_z = follow(body, &rows.z, &move.z, true_rows.z, HEIGHT_SLACK, QUANTA)
    body.move.frame = transposed(&rows)
    body.move.frame.origin = minus(plus(centre, move), rotate(&body.move.frame, body.shape.box.centre))
    body.move.change = TURNED if not (keeps_x and keeps_y) else SHIFTED if keeps_z else SKEWED


cdef bint follow(Body* body, Vec* row, double* move, Vec true_row, double slack, double steps) noexcept nogil:
    """Keep the row and round the move to `steps` in a cell, or else take the true row. Return which."""
    cdef Vec error = absolute(minus(true_row, row[0]))
    if dot(error, body.shape.box.half) > slack or length(error) > MOST_SKEW_ON_SITE:
        row[0] = true_row
        return False
    move[0] = round_nearest(move[0] * steps) / steps
    return True
