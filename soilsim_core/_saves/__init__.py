"""The .soilsim file, and its earlier formats."""
