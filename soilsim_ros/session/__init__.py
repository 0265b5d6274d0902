"""Run a simulation and answer what is asked of it, for both the node and replay. Start at `simulation`."""
