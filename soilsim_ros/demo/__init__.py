"""Dig a trench with a made-up excavator, and draw what the node makes of it."""
