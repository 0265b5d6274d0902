"""The rules by which soil slides, falls, comes loose and makes way for steel."""
