# The soil's account, in cubic metres of the top soil's bank: poured = ground + carried + left.
# Times soil.density, these four are kg. Loads and poured soil are loose, and take more room, by their swell.

float64 poured   # added from outside
float64 ground   # net change of the terrain
float64 carried  # resting on bodies
float64 left     # dropped beyond the site's edge

# The bank that has been loosened, in cubic metres of each soil: the top soil, and then the strata in their order.
float64[] dug
