# A body: its mesh, where it is, and the pockets that its steel makes on a lattice.

from libc.stdint cimport int32_t, int64_t, uint64_t

from ..base.assertions cimport ensure
from ..base.constants cimport TILT_LIMIT
from ..base.containers cimport vector
from ..base.geometry cimport Box, Frame, Pose, Vec, length, minus, upward
from ..base.relief cimport QUANTA, SKY
from .contacts cimport Contacts, Features
from .lattice cimport Lattice, Pocket, depth, link, unlink


cdef struct Face:
    int32_t vertices[3]
    Vec normal  # of unit length; the vertices run anticlockwise around it


cdef struct Footprint:
    Frame frame  # the body's pose on whichever lattice this is on
    int i, j, ni, nj  # the rectangle of columns around the body
    vector[int32_t] starts  # each column's first pocket, and one past the last column's
    vector[Pocket] pockets  # column by column, from the bottom up


cdef struct Stack:
    # One column of a footprint: `first` up to, but without, `end`.
    Pocket* first
    Pocket* end


cdef struct Path:
    # A straight line and the shortest rotation, as time runs from 0 to 1.
    Pose start, goal
    double angle  # radians
    double travel  # cells; no point of the body goes further


cdef enum Change:
    NONE
    SHIFTED  # by whole cells and quanta
    SKEWED  # and its columns have risen or sunk
    TURNED  # so that its load must be resampled


cdef struct Move:
    # What the sub-step in hand does to a grounded body.
    Change change
    Frame frame  # where it is placed
    Frame undo  # takes a point of it back to where it was
    bint caches_load


cdef struct Body:
    int index
    vector[Vec] vertices
    vector[Face] faces
    Box box
    double reach  # from the origin to the box's furthest corner
    double length  # of the box's longest side
    Features features

    Pose pose  # where it truly is
    Frame frame  # the same, on the site's lattice
    Frame last_frame  # before `advance_poses` last moved it
    Path path
    Move move
    bint is_named, is_active  # in the call in hand; see active_set.pyx
    # These stand in for the world's during its sub-steps.
    uint64_t random_state
    double swell_remainder

    # A grounded body is linked into the site's lattice. Any other has a lattice of its own, which
    # travels and yaws with it, and is linked into the air only while its load settles.
    bint grounded
    Footprint footprint
    bint is_load_cached  # grounded, but with its load in `cached_load`; see load_cache.pyx
    Footprint cached_load
    uint64_t sharing_id  # the same for bodies that hold one cached load between them, or 0
    Frame sharing_frame  # where it was when they began to
    bint is_jumping  # during a teleport
    bint is_dormant  # put into the ground, which has not made way for it yet; see burial.pyx
    Frame dormant_frame  # where it was put
    uint64_t dormant_revision  # of the site, up to which nothing near it has changed
    int64_t overburden  # the load that it gained when it woke in the ground
    double free_travel  # cells that it may travel in the air before it could touch something
    bint unsettled  # in the air, with a load that may not be at rest
    double due  # when to look at it next, in the time of its path
    bint needs_substep  # at that time
    bint is_striding  # and that for having travelled, not just for having sunk
    double deepest[8]  # that each corner of its box has been placed since its last stride

    Contacts contacts
    double weight  # of its load, in newtons
    Vec centre_of_load  # in its own frame
    double work  # joules


cdef struct Group:
    # Bodies that go through each stage together. The caller owns the array.
    Body** bodies
    size_t count


cdef inline Group group_of(vector[Body*]* members) noexcept nogil:
    return Group(members.data(), members.size())


cdef inline Stack stack_at(Footprint* footprint, int i, int j) noexcept nogil:
    cdef unsigned row = i - footprint.i, column = j - footprint.j
    if row >= <unsigned>footprint.ni or column >= <unsigned>footprint.nj:
        return Stack(NULL, NULL)
    cdef int32_t* start = &footprint.starts[row * footprint.nj + column]
    ensure(0 <= start[0] <= start[1] <= <int64_t>footprint.pockets.size())
    return Stack(footprint.pockets.data() + start[0], footprint.pockets.data() + start[1])


cdef inline bint are_near(const Footprint* a, const Footprint* b) noexcept nogil:
    """Within a neighbour's reach of where one of them was a sub-step ago."""
    return a.i - 3 < b.i + b.ni and b.i - 3 < a.i + a.ni and a.j - 3 < b.j + b.nj and b.j - 3 < a.j + a.nj


cdef inline void link_all(Lattice* lattice, Footprint* footprint) noexcept nogil:
    cdef size_t index
    for index in range(footprint.pockets.size()):
        link(lattice, &footprint.pockets[index])


cdef inline void unlink_all(Lattice* lattice, Footprint* footprint) noexcept nogil:
    cdef size_t index
    for index in range(footprint.pockets.size()):
        unlink(lattice, &footprint.pockets[index])


cdef inline void reset_ceilings(Footprint* footprint) noexcept nogil:
    """Once it is unlinked, only its own steel is above its pockets."""
    cdef Pocket* pockets = footprint.pockets.data()
    cdef int32_t index, end
    cdef size_t column
    for column in range(footprint.starts.size() - 1):
        end = footprint.starts[column + 1]
        for index in range(footprint.starts[column], end):
            pockets[index].ceiling = pockets[index + 1].bottom if index + 1 < end else SKY


cdef inline void renumber(Body* body, int number) noexcept nogil:
    cdef size_t index
    body.index = number
    for index in range(body.footprint.pockets.size()):
        body.footprint.pockets[index].owner = number
    for index in range(body.cached_load.pockets.size()):
        body.cached_load.pockets[index].owner = number


cdef inline Vec point_in(const Pocket* pocket, double height) noexcept nogil:
    """On the centre line of the pocket's column, at a height in quanta."""
    return Vec(pocket.i + 0.5, pocket.j + 0.5, height / <double>QUANTA)


cdef inline int64_t soil_in(Footprint* footprint) noexcept nogil:
    cdef int64_t total = 0
    cdef size_t index
    for index in range(footprint.pockets.size()):
        total += depth(&footprint.pockets[index])
    return total


cdef inline Footprint* load_of(Body* body) noexcept nogil:
    ensure(body.grounded or not body.is_load_cached)
    return &body.cached_load if body.is_load_cached else &body.footprint


cdef inline int64_t payload(Body* body) noexcept nogil:
    return soil_in(load_of(body))


cdef inline double tilt_since(const Footprint* footprint, const Frame* frame) noexcept nogil:
    return length(minus(upward(frame), upward(&footprint.frame)))


cdef inline bint has_tilted(Body* body) noexcept nogil:
    """Since its load came to rest. The schedule aims at the limit, and may fall just short."""
    return tilt_since(load_of(body), &body.frame) > 0.99 * TILT_LIMIT
