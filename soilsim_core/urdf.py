"""Read a robot description once for several of its links, and find files in ROS packages.

For a single tool, `Mesh.from_urdf` is simpler.
"""

from ._meshes.urdf.assembly import GEOMETRIES
from ._meshes.urdf.description import Description
from ._meshes.urdf.find_files import installed_package, split_package_address
from .shapes import link_mesh

__all__ = ["GEOMETRIES", "Description", "installed_package", "link_mesh", "split_package_address"]
