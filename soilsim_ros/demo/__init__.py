"""An excavator that digs a trench, and a picture of what the node makes of it."""
