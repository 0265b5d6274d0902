from ..base.geometry cimport Pose
from ..data.world cimport World


cdef struct Goals:
    # Where some bodies are to go.
    const int* bodies  # their indices, from the least up
    const Pose* poses
    size_t count
    size_t next  # all before this one have had their turn


cdef void hand_out_goals(World* world, Goals* goals) noexcept nogil
cdef bint start_next_crew(World* world, Goals* goals) noexcept nogil
cdef void drop_goals(World* world, const Goals* goals) noexcept nogil
