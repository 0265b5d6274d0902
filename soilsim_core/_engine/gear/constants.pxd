# The constants of wheels and tracks, written as those of base/constants.pxd are.

cdef enum:
    # Rows of treads: on each quarter circle of a wheel and of a track, and on a track's run. With fewer, a
    # shallow rut is felt by too few, and ridges are missed; more cost time.
    WHEEL_ROWS = 32
    IDLER_ROWS = 14
    RUN_ROWS = 16

cdef extern from *:
    # Shares of the soil's strength that smooth steel grips with, and a wheel whose lugs are as high as the
    # shear modulus, since they push soil too. Such grousers give a track all of that strength.
    const double SMOOTH_GRIP "0.9"
    const double LUGGED_GRIP "1.15"
    # Multiple of the pressure up to which cohesion counts. With more, a tread that barely touches grips hard.
    const double MOST_ADHESION "5.0"
    # Depth that soil without cohesion loses for each length that a wheel slips over it, and a track, whose
    # sole holds most of the soil in. With more, they dig themselves in sooner.
    const double WHEEL_EROSION "0.2"
    const double TRACK_EROSION "0.05"
    # Share of the radius at which erosion stops, since soil then runs back into the pit as fast as it is
    # thrown out. With 1 or more, a spinning wheel would tunnel.
    const double MOST_EROSION "0.5"
    # Share of full shear under which the flank of a tread that bears nothing is passed over, to save time.
    const double LEAST_SHEAR "1e-4"
    # Spoil is 1 + this times its swell as soft as its bank.
    const double SPOIL_SOFTENING "10.0"
    # Share of the gear's width to which loose soil must be deep to hide the bank.
    const double HIDING_DEPTH "0.5"
    # Shares of `Material.give`: the most that soil springs back, and the sinkage up to which the pressure is
    # at most in proportion to it. With less of either, a machine needs a shorter period.
    const double MOST_RECOVERY "0.25"
    const double LINEAR_SINKAGE "0.1"
    # Sine of the angle beyond which the outline faces its way, and has not yet pressed the rut to its floor.
    const double LEADING "0.15"
    # Cells from the rut's edge to where its soil lands. With less, more runs back in; at 1, an edge on a
    # border of cells makes one berm higher than the other.
    const double BERM_OFFSET "1.25"
    # Quanta by which ground must stand over the gear to be pressed. With less, rounding presses it again.
    const double LEAST_RUT "8.0"
    # Cosine of the tilt beyond which gear lies on its side or stands on its end, and leaves no rut.
    const double TIPPED "0.2"
