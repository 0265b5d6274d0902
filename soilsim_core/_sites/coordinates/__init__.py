"""Where a survey lies and what it is measured in: cells, coordinate systems and units."""
