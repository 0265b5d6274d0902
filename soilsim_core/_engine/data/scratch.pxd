# What the stages need during one call. Nothing here is part of a world's state, so any world can use it next.

from libc.stdint cimport int32_t, int64_t

from ..base.containers cimport vector
from ..base.geometry cimport Pose, Vec
from .body cimport Body
from .contacts cimport Footing
from .footprint cimport Footprint, Layer
from .patch cimport Patch, Pocket


cdef struct Parcel:
    # Soil that is between pockets.
    Vec point
    int64_t amount


cdef struct Span:
    # Steel in one column, while a body is being placed.
    int32_t bottom, top, floor, face
    int32_t above  # the next span up, or -1


cdef struct Slip:
    # Soil that slides off sloping steel.
    Layer* layer
    Vec edge  # where it leaves the body


cdef struct Visit:
    # A pocket that a growing pile reaches.
    Pocket* pocket
    int64_t run  # the height that a slope loses on the way here
    int64_t level  # its surface plus `run`: on an even slope, every level is the same
    int32_t i, j  # from the pile's centre


cdef struct Slide:
    # The step that is too steep, and that an avalanche or a pile is to mend.
    Pocket* source  # NULL if there is none
    Pocket* target
    int direction


cdef struct Place:
    int i, j


cdef struct Dent:
    # A column that a wheel or a track presses down to a level, and the one that takes what is pushed aside.
    int i, j, level, berm_i, berm_j


cdef struct WorkList:
    # It has room for every pocket of the patch, and one more, so adding to it needs no test.
    vector[Pocket*] items
    size_t count
    int flags  # any that its pockets have had, so that it is searched for the rim only if need be


cdef struct Scratch:
    # The bodies that the call may change; see active_set.pyx.
    vector[Body*] active
    size_t searched  # how many of them have had their neighbours activated
    bint are_contacts_stale
    vector[Body*] members  # storage for a `Group`

    # The leg of the step in hand; see legs.pyx.
    const Pose* step_ends
    vector[Pose] leg_ends
    double leg_share  # of what was left of the step
    vector[Dent] dents

    # Placing a body.
    vector[Vec] vertices
    vector[Span] spans
    int32_t span_count  # of those, that are in use
    vector[int32_t] lowest_spans, roofs, roofs_around
    vector[double] row_bottoms, row_tops
    vector[Layer*] gaps, doubtful
    Footprint footprint
    vector[Footprint] vacated  # by the members of a group that have been placed anew

    # Loads off the site's lattice.
    vector[Body*] partners  # that hold one between them
    Footprint joined  # theirs
    vector[Slip] slips

    # Moving soil. When the patch grows, patch_layout.pyx renews every pointer to a pocket that is here.
    Patch patch, outgrown
    size_t most_pockets  # that a patch has had in this call
    WorkList raised, lowered, batch
    vector[Pocket*] overfull, failing
    vector[Pocket*] undercut  # at the foot of a steep face that may collapse
    bint is_collapsing  # one has done so, since `relax` began
    vector[Pocket*] towers  # seen above HIGHEST_GROUND
    Slide slide
    vector[Place] parked  # columns whose soil is to go on sliding in a later patch
    vector[Visit] visits, frontier
    vector[Parcel] strays  # carried past the body's edge
    vector[Parcel] spills  # dropped where there is no ground, or swollen where there is no room

    vector[Footing] footings
    size_t footing_count  # of those, that are in use


cdef inline bint is_work_done(Scratch* scratch) noexcept nogil:
    """Is no soil between pockets, and no pocket waiting for a stage?"""
    return (
        scratch.strays.empty() and scratch.spills.empty() and scratch.overfull.empty()
        and not (scratch.raised.count or scratch.lowered.count)
    )
