"""When lidars and depth cameras are read, from where, and on which thread."""
