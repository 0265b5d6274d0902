# The eight directions to a column's neighbours, anticlockwise from +x. The odd ones are diagonal.

cdef extern from *:
    """
    static const int STEP_I[8] = {1, 1, 0, -1, -1, -1, 0, 1};
    static const int STEP_J[8] = {0, 1, 1, 1, 0, -1, -1, -1};
    """
    const int STEP_I[8]
    const int STEP_J[8]
