from ..base.geometry cimport Vec
from ..data.body cimport Body
from ..data.world cimport World


cdef struct Wrench:
    Vec force, torque  # newtons, and newton-metres about the body's origin


cdef void update_contacts(World* world) noexcept nogil
cdef void make_contacts(Body* body) noexcept nogil
cdef void clear_contacts(Body* body) noexcept nogil
cdef void weigh_load(World* world, Body* body) noexcept nogil
cdef void work_against_soil(World* world, Body* body) noexcept nogil
cdef Wrench wrench_on(World* world, Body* body) noexcept nogil
