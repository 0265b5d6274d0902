# The model's physical and tuning constants, each with its unit and what changing it does.
#
# Sizes of arrays and tiles stay with the code that they size. Cython has no compile-time floats, so each has
# its value as its C name: write that with a decimal point, and any sum or sign in brackets.
# A change here alters results. Renew the pinned runs, and the figures in docs/.

from .relief cimport QUANTA


# ---- Sliding ----

cdef extern from *:
    # Shares of the repose slope: soil slides beyond the first, and comes to rest at the second. A narrower
    # band takes more avalanches, and a wider one leaves deeper rills. Bends take a little off, so piles come
    # out at the repose slope on average.
    const double STEEPEST_SLOPE "1.07"
    const double SETTLED_SLOPE "0.97"
    # Share of the repose slope up to which no slide cuts into the ground, and beyond which a load slips off
    # steel. It must be under the least that an avalanche's track falls, even at a bend. With less, beds empty
    # sooner.
    const double GENTLE_SLOPE "0.75"
    # Cells that a diagonal step counts as. At the true √2, a pushed heap drifts towards the nearer axis of
    # the grid.
    const double DIAGONAL_STEP "1.38"
    # Share of its length by which a step must lead away from a pile's centre, or else it is a detour. The
    # best step may have only 0.92, so near that, piles are no longer round.
    const double LEAST_GAIN "0.85"

cdef enum:
    # Drops (the steepest to a neighbour) that a track may rise in one avalanche. With more, fingers of soil
    # run out past a pile's foot.
    MOST_RISE = 2
    # Heights in drops, from which a column becomes a pile in one go: alone, and among others. With less, each
    # of a row of towers, as ahead of a blade, would rebuild the others' pile.
    LONE_TOWER = 8
    TOWER = 1024
    # Quanta: the thickest slice of a steep face that comes loose in one piece. A thicker one may be propped
    # up by its own soil, so with more, too much of a hill comes down. With less, a collapse takes longer.
    THIN_SCAR = 4 * QUANTA
    # Cells from a point in a hole to the ground on which its soil lands. With less, more is booked as having
    # left.
    WIDEST_SEARCH = 32


# ---- Placing steel ----

cdef extern from *:
    # Rise over run. On steeper steel, soil rests on the highest point in the cell, and not at its centre.
    # With more, a bucket's rim is lowered; with less, a sloping floor loses capacity.
    const double WALL_SLOPE "2.0"
    # Cells by which turning may put out a corner of a grounded body's box, in plan and in height, before it
    # is placed anew. With less, its load is resampled more often. The first, with the half cell that a shift
    # may leave, must stay under STRIDE.
    const double LEVEL_SLACK "0.4"
    const double HEIGHT_SLACK "(1.0 / 64)"
    # Radians: the same, for a body so small or thin that its corners show little.
    const double MOST_SKEW_ON_SITE "0.05"
    # Share of the faster one's travel by which two bodies of a group may differ. With less, seams open
    # sooner.
    const double MOST_SLIP "0.5"
    # Cells by which simplifying may move a mesh, over all the merges that lead to a vertex. With more,
    # placing is quicker and the shape is rougher.
    const double MESH_TOLERANCE "0.25"

cdef enum:
    # Quanta. A narrower gap counts as steel. With less, soil gets into cracks and the inside of plates.
    LEAST_GAP = QUANTA


# ---- Pushing and carrying ----

cdef extern from *:
    # Share of its vertical motion that steel must move horizontally to push soil ahead. With more, a steep
    # cut pushes it to all sides.
    const double LEAST_ADVANCE "0.25"
    # Cosine, of a little over 45°. A shift by whole cells that is this near the true heading pushes soil
    # along that heading. Over 0.71, some soil would leave sideways.
    const double ZIGZAG "0.6"
    # Share of the repose slope up which the cut pushes soil. With less, a bucket fills at its teeth and
    # spills at the sides; with more, it runs over at the back.
    const double PUSHED_SLOPE "0.7"
    # Share of a carried column that a neighbour must be due to get any. With less, it may lie beyond a wall.
    const double LEAST_SHARE "(1.0 / 32)"
    # Cells that bodies which share a cached load may move against each other. With more, a tailgate opens
    # further before the load runs.
    const double MOST_PLAY "0.5"
    # Rise over run of the steepest floor that a load slips off. With more, soil slips off the rims of walls
    # too.
    const double STEEPEST_CHUTE "2.0"
    # Radians of tilt through which a load holds, as real soil holds a little above its repose angle. With
    # less, it pours more evenly, takes more sub-steps, and spills when shaken.
    const double TILT_LIMIT "0.05"
    # Radians by which a load's columns are turned once they lean too far, and up to which they may lean while
    # soil lands on it. With more, each resampling spreads the load further.
    const double MOST_SKEW_IN_AIR "0.16"
    # Radians by which the columns of a load may lean. Rocking by nearly this much either way never resamples
    # it. With more, the steel is placed less truly.
    const double MOST_LEAN "0.55"
    # Rise over run of the steepest repose that leaning columns allow for in full. With more, floors are
    # skewed until they count as walls.
    const double STEEPEST_LEANING_REPOSE "1.0"
    # Cells over which a slice of a column may lean as it is carried. With more, a load that is turned far in
    # one go lands in lumps, and spills; less costs time.
    const double WIDEST_SLICE "2.0"
    # Sine of the angle by which a lip may sink through its own plane and still slice. With less, a drum that
    # advances fast takes in little; with more, a plate that is pressed in aslant gathers soil.
    const double SLICING_ANGLE "0.5"

cdef enum:
    # Quanta. Steel this close above soil presses it, and does not cut it. It must cover what steel sinks in
    # one sub-step, or pressed soil is scooped up.
    PRESSING_GAP = 2 * QUANTA
    # Quanta. A thinner share stays with the largest. With less, a film creeps over all the steel.
    DUST = QUANTA // 64
    # Quanta that carried soil may rise to a column further up the same floor. With less, steep floors count
    # as walls.
    MOST_CLIMB = 3 * QUANTA
    # Cells within which soil that is carried into steel finds a pocket. With less, more drops off the body.
    SEARCH_RADIUS = 2
    # Quanta that a slipping load rides over. With less, smaller ledges hold it.
    LIP = QUANTA // 2
    # Quanta of mean depth, under which a load is resampled at every tilt. With less, crumbs linger on a steep
    # floor, whose slope the skew understates.
    CRUMBS = QUANTA // 16
    # Quanta of a column that a lip may take up. With less, a steep lip only presses; with more, blunt steel
    # slices.
    THICKEST_LIP = 2 * QUANTA


# ---- Compacting ----

cdef extern from *:
    # Metres under the surface to which pressing compacts soil. With more, a body sinks further before it
    # raises a berm, and a fill needs fewer lifts.
    const double PRESSING_REACH "0.5"
    # Soil takes all of a press until it has given up this share of its room, or these metres if that is more.
    # From there it takes ever less, and the rest is pushed aside. With less of either, berms rise sooner.
    const double FREE_SHARE "0.5"
    const double FREE_SINKAGE "0.025"
    # Metres up to which a body that is put into the ground has pressed it down. With more, so has a blade
    # that is put into its cut.
    const double RESTING_SINKAGE "0.05"

cdef enum:
    # Quanta by which placing may round steel down, beyond twice its descent, and still press. With less,
    # a body that tilts as it sinks shaves crumbs off the ground.
    PRESSING_SLACK = QUANTA // 32
    # Columns in line with its motion, besides the one in hand, that steel must lie on to be a sole and not
    # an edge. With less, a blade compacts as it cuts down.
    SOLE = 3
    # The reach of pressing over the depth of loose soil whose density is reported. With less, a thin lift
    # reads as part of the fill under it.
    REACH_OVER_UPPERMOST = 10
    # And over the depth at which loose soil hides the bank in that report. With more, dust speckles the map.
    REACH_OVER_FILM = 100


# ---- Sub-steps ----

cdef extern from *:
    # Cells that a corner of a grounded body's box moves between sub-steps. Less takes more of them, and from
    # 1 on, a thin wall skips columns.
    const double STRIDE "0.95"
    # Cells that it sinks between them: while it goes on, and once it stops. These bound the error in a cut's
    # depth, and less takes more sub-steps.
    const double PLUNGE "0.5"
    const double DIP "(1.0 / 32)"
    # Cells of travel over which a corner's way counts as straight. With more, a turning body's sub-steps are
    # less exactly timed.
    const double STRAIGHT_TRAVEL "1.5"
    # Cells of clearance at which a body joins the site's lattice, and leaves it. The closer these are, the
    # more often a body joins over again, which resamples its load.
    const double JOINING_GAP "0.5"
    const double LEAVING_GAP "1.0"
    # Metres beside and above the site, beyond which bodies pass through each other. With more, a path far
    # from the site costs more.
    const double YARD_WIDTH "20.0"
    const double YARD_HEIGHT "100.0"
    # Cells within which another body wakes a dormant one. With less, it could cross the gap in one sub-step.
    const double WAKING_GAP "2.0"
    # Cells that a dormant body may be moved. With less, rounding would wake it, or noise if the ground covers
    # it.
    const double STILL "1e-3"
    const double STILL_IF_COVERED "1.0"

cdef enum:
    # Cells around a body in which clearance is measured. More means fewer tests, but more ground counts as
    # near.
    LOOK_AHEAD = 16
    # Cells within which bodies take each other into account. Two may close it by LOOK_AHEAD each, unseen.
    NEIGHBOURHOOD = 2 * LOOK_AHEAD


# ---- Contacts; the rest are in forces/constants.pxd ----

cdef extern from *:
    # Metres by which soil yields before it resists in full. With less, contacts are stiffer, and a controller
    # needs a shorter period.
    const double GIVE "0.01"
    # Metres: the least thickness that steel counts as. With more, an edge takes more force to press in.
    const double THINNEST "0.01"
