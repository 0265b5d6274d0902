"""A running simulation and what can be asked of it, shared by the node and replay."""
