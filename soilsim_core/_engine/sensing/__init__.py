"""What sensors see: the ground between the centres of its cells, and where rays meet it, loads and steel."""
