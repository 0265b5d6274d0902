"""From transforms to poses: the tree, noise, jumps, and the order in which bodies are stepped."""
