"""Advance the simulation: which bodies move when, and the order of the stages. Start at `step`."""
