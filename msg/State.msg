# Where the soil is. The stamp is that of the latest poses stepped; the frame is the site's.
std_msgs/Header header

# The bodies that TF or ~/load has placed so far.
BodyState[] bodies

Ledger ledger

# Transforms and poses that were unusable and left out, since the start or the last reset.
uint64 dropped_poses

# The ground above the surface of `design.file`, and the room under it, in cubic metres. NaN without one.
float64 remaining_cut
float64 remaining_fill

# Of the design's area, from 0 to 1, where the ground is within `design.tolerance` of it. NaN without one.
float64 share_within_tolerance
