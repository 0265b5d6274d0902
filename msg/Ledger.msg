# The soil's account, in cubic metres: poured = ground + carried + left.

float64 poured   # added from outside
float64 ground   # net change of the terrain
float64 carried  # resting on bodies
float64 left     # dropped beyond the site's edge
