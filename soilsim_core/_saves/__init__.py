"""Read and write the .soilsim file, and upgrade its earlier formats."""
