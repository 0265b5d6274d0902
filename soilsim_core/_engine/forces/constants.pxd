# The constants of the forces, written as those of base/constants.pxd are.


# ---- Contacts ----

cdef extern from *:
    # Share of its weight with which soil at rest presses sideways. The friction on buried walls is in
    # proportion.
    const double AT_REST "0.5"
    # Coefficient of friction: the least by which sliding sheds a contact's squeeze. At 0, smooth steel would
    # stay squeezed however far it slid.
    const double LEAST_SHEDDING "0.1"
    # Cells that a cut remembers having backed off. With less, it meets resistance sooner when it returns.
    const double WIDEST_GAP "2.0"
    # Cells ahead of an edge at which the soil is read. With less, that may be in columns that its steel has
    # cleared; with more, a face is felt earlier.
    const double PROBE_REACH "1.5"
    # Square of the cosine, of 1.8°, within which a move continues the last ones. Nearer 1 costs time on
    # curves, and with less, the contacts miss small wiggles.
    const double STRAIGHT_ON "0.999"


# ---- Cutting ----

cdef extern from *:
    # Cells above the soil within which an edge gets a contact. It must cover what the edge may sink before it
    # is looked at again, and more costs time.
    const double NEAR_EDGE "1.5"
    # Cells across a lane. With more, narrow ridges and teeth are missed; less costs time.
    const double WIDEST_LANE "1.3"
    # Cells within which two depths count as equal. With less, a strip flits between edges.
    const double DEPTH_TIE "0.25"
    # Share of its strip's deepest cut from which a lane counts in full. With less, uneven ground resists
    # more.
    const double FULL_LANE "0.7"
    # Cells: the depth of a cut that has backed off out of reach of its face. It only keeps the contact, and
    # more would add friction.
    const double FILM "1e-3"
    # Sine of the slope at which a body's axis is too steep to give a heading. Nearer 1, the heading swings
    # with small tilts.
    const double UPRIGHT "0.8"
    # What a side plate may take up at each side of a tool: the greater of these cells and this share of the
    # width. With less, the plate is taken for an upright face, and the force is too high.
    const double SIDE_PLATE "2.5"
    const double FLARE "0.125"
    # Cells that steel must stand above the edge to be the top of a face, and not a bump in a floor.
    const double CREST "3.0"
    # Cells from the middle of the edge's column to where the wedge starts. A wall is a cell too thick and too
    # wide, so the heap that leans on it is too high. With any other, the force depends more on the cell size.
    const double SET_BACK "2.4"
    # Cells more on the grid's diagonal, where a wall is thicker still, and as much again for each cell that
    # steel overhangs. With any other, the force depends more on the heading.
    const double DIAGONAL_SET_BACK "0.55"
    # Share by which the start follows the edge's true place in its column, as the heap on a raked face does.
    const double EDGE_FOLLOWING "0.6"
    # Multiples of the depth at which planes of failure come out, and the ratio from each to the next. A
    # narrower range or a larger ratio is quicker, but may miss the weakest and so read high.
    const double NEAREST_PLANE "0.6"
    const double FURTHEST_PLANE "12.0"
    const double PLANE_GROWTH "1.35"
    # Ratio to the least force so far at which no more planes are tried. Nearer 1, a bump may hide a weaker
    # one.
    const double PAST_WEAKEST "1.05"
    # A heap is pushed a cell at a time, and so wavers. Changes up to this share of the force come in over
    # these metres of travel. More of either gives less ripple and more lag.
    const double WAVER "0.15"
    const double WAVER_TRAVEL "0.2"
    # Share of the way up the buried face at which the force acts: between a third, for weight, and half, for
    # cohesion. It sets the torque.
    const double CENTRE_OF_PRESSURE "0.4"
    # 15°: the least rake, since a flat sheet still has an edge. With more, flat floors cut as steeper ones
    # do.
    const double LEAST_RAKE_COS "0.9659258"
    const double LEAST_RAKE_SIN "0.2588190"
    # 155°: the most that the rake and both frictions add up to. The force grows without bound towards 180°,
    # where real soil sticks to the tool.
    const double MOST_ANGLE_SUM_COS "(-0.9063078)"
    const double MOST_ANGLE_SUM_SIN "0.4226183"


# ---- Side wedges ----

cdef extern from *:
    # 45°: the rake from which side wedges spread in full. They shrink to nothing at the least rake. With
    # less, the force on a flat blade grows faster with depth than it does in measurements.
    const double CRESCENT_RAKE_SIN "0.7071068"
    # Multiple of a tool's width down to which side wedges reach. Deeper soil flows around it, so with more, a
    # knife reads high.
    const double CRITICAL_DEPTH "6.0"
    # Share of an edge's depth that the next must have to be of one front with it. With more, a bucket's teeth
    # flit between one front and many.
    const double SAME_FRONT "0.25"
    # Multiples of the depth beside a tool, at which the ground is clear of the tool's own heap.
    const double BEYOND_HEAP "2.0"


# ---- Entering and jamming ----

cdef extern from *:
    # Cells by which the soil ahead must step up to count as a face, besides doubling its depth. With less,
    # a slope counts, and is felt late.
    const double LEAST_FACE "1.5"
    # Multiples of `Material.give` by which a face is felt early, at most, so that it resists in full before a
    # sub-step takes its first column. With less, touching a face brings that down for nothing.
    const double MOST_LEAD "1.4"
    # Pascals of cohesion from which a face is felt a whole cell early, since none of it may come down unfelt.
    const double HARD_FACE "1000000.0"
    # Rise over run by which buried steel parts the soil, however flat it is. With more, a flat floor meets
    # the full force of the wedge sooner.
    const double LEAST_PARTING "0.1"
    # Shares of the room behind the edge at which a bucket jams: in the thinnest cut, and at most. A deeper
    # cut pushes more in, by its share of the bucket's height. They are under what scooping puts there.
    const double LEAST_FILL "0.35"
    const double MOST_FILL "0.85"
    # Share of that fill from which the load starts to hold back the cut.
    const double FILLING "0.5"
    # Metres of travel over which a jam comes and goes. With less, teeth and brackets make it flicker.
    const double JAM_TRAVEL "0.15"
    # Share of the way from the tool's friction to loose soil's, for the face of a jammed load. Plane wedges
    # read far too high for a face that is fully rough.
    const double MOUTH_ROUGHNESS "0.35"
    # The band over which a body becomes able to jam, by the area of its hollow over the square of its mouth.
    # A dozer's blade has 0.07 to 0.16, and a bucket 0.22 to 0.45.
    const double SHALLOW_HOLLOW "0.16"
    const double DEEP_HOLLOW "0.22"
    # Multiple of their depths together, within which one edge's thrust reaches another through the soil.
    const double THRUST_REACH "1.5"


# ---- Pressing ----

cdef extern from *:
    # How many times as stiff pressed soil is when it is unloaded and loaded again. It gives back one part in
    # so many of the work, and with more, a controller needs a shorter period.
    const double HARDENING "16.0"
    # A face takes over from the edge behind it as it leans from 60° to 30° off the horizontal, which is 15°
    # either side of 45°. Change all three together. In a narrower band, the force changes more abruptly.
    const double COS_60 "0.5"
    const double COS_30 "0.866"
    const double TAN_15 "0.268"
    # Pascals: the most that a face bears, as on rock that crushes. With more, rock is too stiff to integrate.
    const double MOST_BEARING "50000000.0"
    # Cells under a pad over which the strata are averaged. It is what a pad may sink before it is looked at
    # again. With less, it is in rock before it feels that; with more, rock bears it too high up.
    const double BEARING_DEPTH "0.5"
    # Cells above the soil within which a pad gets a contact, as NEAR_EDGE is for an edge.
    const double NEAR_PAD "1.0"
    # Cells of gap across which a pad stays squeezed. With less, rounding lets it off.
    const double TOUCHING_GAP "(1.0 / 32)"
    # Cells. Steel this close in front of a pad is the other face of a plate. With less, a plate presses
    # twice.
    const double PLATE_THICKNESS "2.0"
    # Radians within which a face is level, and needs no look at the soil ahead. Less only costs time.
    const double LEVEL_FACE "1e-3"
    # Sine of the slope at which a face shoves loose soil aside, if nothing holds it. With more, heaps bear
    # more.
    const double SHOVING_SLOPE "0.3"
    # Multiples of its depth ahead of a sloping face, where soil must stand to hold a heap in; and the depth
    # over the part of it that always counts as held. Less of either makes small heaps bear more.
    const double CONFINING_REACH "2.0"
    const double DEPTH_OVER_LEAST_HELD "10.0"
    # Multiples of GIVE: the least depth of loose soil that hides the bank from a narrow footing. With less, a
    # sprinkling of loose soil takes away the bank's strength.
    const double LEAST_COVER "5.0"
