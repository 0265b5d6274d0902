# The soil's account, in cubic metres of bank: poured = ground + carried + left.
# Loads and poured soil are loose, and take 1 + soil.swell times as much room. Times soil.density, these are kg.

float64 poured   # added from outside
float64 ground   # net change of the terrain
float64 carried  # resting on bodies
float64 left     # dropped beyond the site's edge
