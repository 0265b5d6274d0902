"""The topics of lidars and depth cameras."""
