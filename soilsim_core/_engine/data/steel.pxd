# Look up the grounded bodies' steel in a column of the site, while there is no patch.

from libc.stdint cimport int32_t

from ..base.relief cimport SKY
from .body cimport Body, Group
from .footprint cimport Stack, stack_at


cdef inline Stack stack_on_site(Body* body, int i, int j) noexcept nogil:
    return stack_at(&body.footprint, i, j) if body.grounded else Stack(NULL, NULL)


cdef inline int32_t ceiling_over(Group near, int i, int j, int32_t top) noexcept nogil:
    """The lowest bottom of the bodies' steel that reaches above `top`, or SKY."""
    cdef int32_t ceiling = SKY
    cdef Body* body
    cdef Stack stack
    for body in near.bodies[:near.count]:
        stack = stack_on_site(body, i, j)
        while stack.first != stack.end and stack.first.top <= top:
            stack.first += 1
        if stack.first != stack.end:
            ceiling = min(ceiling, stack.first.bottom)
    return ceiling
