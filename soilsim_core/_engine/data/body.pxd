# A body: its shape, where it is, and the footprint that its steel makes on a lattice.

from libc.stdint cimport int64_t, uint64_t

from ..base.area cimport Area
from ..base.assertions cimport ensure
from ..base.constants cimport TILT_LIMIT
from ..base.containers cimport vector
from ..base.geometry cimport Frame, Pose, Vec, length, minus, upward
from .contacts cimport Contacts, Reading
from .footprint cimport Footprint, soil_in
from .gear cimport Gear
from .shape cimport Shape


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
    # Where its steel was: in this footprint, less this shift.
    Footprint* before
    int di, dj, rise


cdef struct Body:
    int index
    Shape* shape
    Gear gear  # if it is a wheel or a track. It is then never active, and has only a pose, a path and work

    Pose pose  # where it truly is
    Frame frame  # the same, on the site's lattice
    Frame last_frame  # before `advance_poses` last moved it
    Path path
    Move move
    const Pose* goal  # while it waits for its turn in a step, or else NULL
    bint is_active  # in the call in hand; see active_set.pyx
    # These stand in for the world's during its sub-steps.
    uint64_t random_state
    double swell_remainder

    # A grounded body is on the site's lattice. Any other has a lattice of its own, which travels and yaws
    # with it.
    bint grounded
    Footprint footprint
    bint is_load_cached  # grounded, but with its load in `cached_load`; see load_cache.pyx
    Footprint cached_load
    uint64_t sharing_id  # the same for bodies that hold one cached load between them, or 0
    Frame sharing_frame  # where it was when they began to
    bint is_jumping  # during a teleport
    bint is_dormant  # put into the ground, which has not made way for it yet; see burial.pyx
    Frame dormant_frame  # where it was put
    bint is_stirred  # dormant, and the ground near it has changed
    int64_t overburden  # the load that it gained when it woke in the ground
    double free_travel  # cells that it may travel in the air before it could touch something
    bint unsettled  # in the air, with a load that may not be at rest
    double due  # when to look at it next, in the time of its path
    bint needs_substep  # at that time
    bint is_striding  # and that for having travelled, not just for having sunk
    double deepest[8]  # that each corner of its box has been placed since its last stride
    Area worked  # where it has moved soil of late: a guess at the next patch

    Contacts contacts
    int64_t weighed  # its load, as of when it came to rest
    double weight  # of that, in newtons
    Vec centre_of_load  # in its own frame
    int64_t kept  # of its load, if it were lifted clear; see payload.pyx
    bint is_tried  # so that `kept` is up to date
    # The contacts and the work lag behind a body that is alone and goes straight on; see wrench.pyx.
    Frame strained_frame  # where it was when they last caught up
    bint is_lagging
    double work  # joules
    Reading reading  # at its true frame, if it lags and `is_read`
    bint is_read


cdef struct Group:
    # Bodies that go through each stage together. The caller owns the array.
    Body** bodies
    size_t count


cdef inline Group group_of(vector[Body*]* members) noexcept nogil:
    return Group(members.data(), members.size())


cdef inline Footprint* load_of(Body* body) noexcept nogil:
    ensure(body.grounded or not body.is_load_cached)
    return &body.cached_load if body.is_load_cached else &body.footprint


cdef inline int64_t payload(Body* body) noexcept nogil:
    return soil_in(load_of(body))


cdef inline double tilt_since(const Footprint* footprint, const Frame* frame) noexcept nogil:
    return length(minus(upward(frame), footprint.up))


cdef inline bint has_tilted(Body* body) noexcept nogil:
    return has_tilted_to(body, &body.frame)


cdef inline bint has_tilted_to(Body* body, const Frame* frame) noexcept nogil:
    """Since its load came to rest. The schedule aims at the limit, and may fall just short."""
    return tilt_since(load_of(body), frame) > 0.99 * TILT_LIMIT
