"""Show any running node in a web browser, from its markers and TF."""
