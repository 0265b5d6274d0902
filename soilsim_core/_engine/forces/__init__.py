"""Compute the force and torque of the soil on each body. Nothing here moves soil."""
