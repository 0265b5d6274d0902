"""Lend scratch memory to each call. Simulators share it, so that a copy needs none of its own."""

cdef enum:
    FEW_POCKETS = 65536  # a patch of this size takes about 5 MB

cdef list idle = []


cdef class Workspace:
    pass


cdef Workspace borrow_workspace():
    return idle.pop() if idle else Workspace()


cdef int return_workspace(Workspace workspace, bint is_repeated) except -1:
    """A large one is kept only for calls that come again and again, and only while they make use of it."""
    cdef size_t held = max(workspace.scratch.patch.storage.size(), workspace.scratch.outgrown.storage.size())
    cdef size_t used = workspace.scratch.most_pockets
    workspace.scratch.most_pockets = 0
    if held <= FEW_POCKETS or (is_repeated and not 0 < 8 * used < held):
        idle.append(workspace)
    return 0
