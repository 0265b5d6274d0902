from .body cimport Body
from .geometry cimport Frame, length, minus, upward
from .world cimport World


cdef inline double tilt_limit() noexcept nogil:
    """Radians. A load holds through this much tilt, as real soil holds a little above its repose angle."""
    return 0.05


cdef inline double tilt_since_placed(const Body* body, const Frame* frame) noexcept nogil:
    return length(minus(upward(frame), upward(&body.placed)))


cdef void take_off(Body* body) noexcept nogil
cdef void tilt_in_air(World* world, Body* body) noexcept nogil
cdef void settle_in_air(World* world, Body* body) noexcept nogil
