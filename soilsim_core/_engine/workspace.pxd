from .base.containers cimport vector
from .base.geometry cimport Pose
from .data.scratch cimport Scratch


cdef class Workspace:
    cdef Scratch scratch
    cdef vector[int] named  # the indices of the bodies that a call names
    cdef vector[Pose] goals, goals_by_body
    cdef Workspace next_idle


cdef Workspace borrow_workspace()
cdef int return_workspace(Workspace workspace, bint is_repeated) except -1
