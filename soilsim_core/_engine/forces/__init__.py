"""What the soil does to the bodies. Nothing here moves soil."""
