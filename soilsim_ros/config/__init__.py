"""The node's parameters, and the settings that they make. `settings` lists them all."""
