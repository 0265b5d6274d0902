"""Read triangles from mesh files and URDFs. `formats` has a reader for each format of mesh."""
