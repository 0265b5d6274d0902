# A wheel or a track. Its outline is a straight run between two half circles; a wheel's run has no length.
#
# It takes up no columns. Treads along the lower half of the outline feel the ground, and do not turn with it.
# Lengths are in cells, and forces in newtons.

from libc.stdint cimport int64_t, uint64_t

from ..base.containers cimport vector
from ..base.geometry cimport Frame, Vec


cdef enum GearKind:
    NO_GEAR
    WHEEL
    TRACK

cdef enum:
    TREADS_A_ROW = 2


cdef struct Outline:
    GearKind kind
    double radius, run, width, lug_height


cdef struct Row:
    # A short piece of the outline, across the whole width.
    double x, z  # from the middle of the outline
    double sin, cos  # of the angle by which it faces forwards
    double length


cdef struct Tread:
    # What it remembers.
    double depth  # under the level that the ground had before any pressing; 0 above that
    double clear  # of the floor that the gear itself has pressed
    double eroded  # the part of that depth which slipping has dug away
    double along, across  # the shares of its grip that it pulls the soil with
    int64_t is_yielding

    # What follows from that and the ground.
    double push, grip, side  # into the soil, the most along it, and the most on the rut's wall
    double soft, stiff  # push for each cell of sinking: as the soil yields, and as it holds
    double recovery  # by which the soil springs back
    double friction, shear_modulus
    double rise_i, rise_j  # of the ground


cdef struct Gear:
    Outline outline
    vector[Row] rows  # from the back
    vector[Tread] treads
    double stride  # the furthest that it may move, or run, in one go

    Frame carriage  # about the middle of the outline, with the treads under it; a wheel spins in it
    Frame rutted  # the carriage when it last pressed its rut
    double belt  # that it has still to run

    # As of when the treads last felt the ground.
    int first, end  # the rows that may be in the soil
    uint64_t revision
    bint is_stale  # whatever the revision


cdef inline Vec tread_point(const Outline* outline, const Row* row, int column) noexcept nogil:
    """In the carriage. Across it, the two are at Gauss's points."""
    return Vec(row.x, (column - 0.5) * outline.width * 0.57735, row.z)
