"""Draw the ground, loads and forces as coloured triangles, for any viewer."""
