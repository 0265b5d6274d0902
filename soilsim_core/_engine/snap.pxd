from .body cimport Body
from .geometry cimport Frame


cdef enum Change:
    SHIFTED  # by whole cells and quanta
    SKEWED  # and its columns have risen or sunk
    TURNED  # so that its load must be resampled


cdef Change snap(Body* body, Frame* frame) noexcept nogil
