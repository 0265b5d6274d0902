from cpython.pythread cimport PyThread_get_thread_ident


cdef class Lock:
    cdef long owner  # a thread
    cdef int depth, waiting
    cdef object gate  # made when a thread first has to wait
    cdef bint is_gate_shut

    cdef int wait(self) except -1


cdef inline int acquire(Lock lock) except -1:
    cdef long thread = PyThread_get_thread_ident()
    cdef bint is_taken = lock.depth and lock.owner != thread, is_promised = not lock.depth and lock.waiting
    if is_taken or is_promised:
        lock.wait()
    lock.owner = thread
    lock.depth += 1
    return 0


cdef inline int release(Lock lock) except -1:
    lock.depth -= 1
    if lock.is_gate_shut and not lock.depth:
        lock.is_gate_shut = False
        lock.gate.release()
    return 0
