"""Read the node's parameters into settings. Add one to its section's module, or else to `parameters`."""
