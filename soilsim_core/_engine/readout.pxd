from libc.stdint cimport uint64_t

from .base.geometry cimport Vec
from .data.body cimport Body
from .data.world cimport World


cdef object levels_in(World* world, rows, columns)
cdef object loose_in(World* world, rows, columns)
cdef object materials_in(World* world, rows, columns)
cdef object compaction_in(World* world, rows, columns)
cdef tuple ledger_of(World* world)
cdef list windows_changed(World* world, uint64_t since)
cdef object array_of(Vec a)
cdef object load_surface(World* world, Body* body)
