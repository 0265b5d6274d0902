"""Lend scratch memory to each call. Simulators share it, so that a copy needs none of its own."""

cdef enum:
    FEW_POCKETS = 65536  # a patch of this size takes about 5 MB

cdef Workspace idle = None


cdef class Workspace:
    pass


cdef Workspace borrow_workspace():
    global idle
    cdef Workspace workspace = idle
    if workspace is None:
        return Workspace()
    idle, workspace.next_idle = workspace.next_idle, None
    return workspace


cdef int return_workspace(Workspace workspace, bint is_repeated) except -1:
    """A large one is kept only for calls that come again and again, and only while they make use of it."""
    global idle
    cdef size_t held = max(workspace.scratch.patch.storage.size(), workspace.scratch.outgrown.storage.size())
    cdef size_t used = workspace.scratch.most_pockets
    workspace.scratch.most_pockets = 0
    if held <= FEW_POCKETS or (is_repeated and not 0 < 8 * used < held):
        idle, workspace.next_idle = workspace, idle
    return 0
