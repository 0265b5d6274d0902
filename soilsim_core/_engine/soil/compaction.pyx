"""Tell how dense the ground's uppermost soil is."""

from ..data.ground cimport bank_top
from ..data.strata cimport spoil_as_bank


cdef double relative_density(World* world, int i, int j, Column column) noexcept nogil:
    """Of a column's uppermost soil, over that of its bank."""
    return spoil_as_bank(world, column) if column.surface > bank_top(column) else 1
