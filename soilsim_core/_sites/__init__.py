"""Turn surveys into heights on a grid, and back. `Terrain` is the public face."""
