"""What RViz shows: the markers, and the view that it opens with."""
