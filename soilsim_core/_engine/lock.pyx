"""Admit one thread at a time, as `threading.RLock` does, which takes as long as the rest of a quiet step.

The GIL guards its counts, so it needs a lock of the system's only while a thread waits.
"""

import threading


cdef class Lock:
    def __enter__(self):
        acquire(self)

    def __exit__(self, kind, error, traceback):
        release(self)

    cdef int wait(self) except -1:
        if self.gate is None:
            self.gate = threading.Lock()
        if not (self.is_gate_shut or self.waiting):
            self.is_gate_shut = self.gate.acquire()  # for the owner, who opens it
        self.waiting += 1
        try:
            self.is_gate_shut = self.gate.acquire()
        finally:
            self.waiting -= 1
        return 0
