"""Show the simulation in RViz: the markers, and the view that it opens with."""
