"""Turn transforms into poses: look them up, filter noise, find jumps, and order the bodies' steps."""
