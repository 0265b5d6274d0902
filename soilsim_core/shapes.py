"""Shape the steel of a body. The engine knows only triangles; `Bucket` and `Blade` are ways to make them."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._engine.features import features_of
from ._engine.prepared import PreparedMesh
from ._engine.simplify import simplify
from ._meshes.formats.by_suffix import read_mesh
from ._meshes.limits import check_size
from ._meshes.triangles import welded
from ._meshes.urdf.assembly import GEOMETRIES, MeshSource, assemble
from ._meshes.urdf.description import Description
from ._support.arguments import instance, number, numbers
from ._support.errors import blaming
from ._support.files import AnyPath
from ._support.memory import require_spare_memory
from .limits import MAX_COORDINATE, MAX_REACH_CELLS, MAX_SHAPE_CELLS, MAX_TRIANGLES
from .terrain import Terrain

_LEAST_SINE = 1e-9  # three points at a smaller angle lie on one line
_LEAST_AREA = 1e-18  # m²
_LEAST_BEND = 1e-3  # a profile's plane is not to be trusted at a smaller sine, which rounding could cause


class Mesh:
    """Triangles in the body's frame, in metres. They need not enclose anything: a flat sheet will do."""

    source: MeshSource | None = None  # which links and geometry were taken, if it is from a URDF

    def __init__(self, vertices: ArrayLike, faces: ArrayLike) -> None:
        points, corners = np.asarray(vertices, dtype=np.float64), np.asarray(faces)
        if points.ndim != 2 or points.shape[1] != 3:
            raise ValueError(f"vertices must be rows of x, y, z, not {points.shape}")
        if corners.ndim != 2 or corners.shape[1] != 3 or corners.dtype.kind not in "iu":
            raise ValueError("faces must be rows of three whole numbers, each the index of a vertex")
        if len(corners) > MAX_TRIANGLES:
            raise ValueError(f"faces has {len(corners):,} triangles; the limit is {MAX_TRIANGLES:,}")
        if not (abs(points) <= MAX_COORDINATE).all():
            raise ValueError(f"vertices must be finite, and within {MAX_COORDINATE:g} m")
        if ((corners < 0) | (corners >= len(points))).any():
            raise ValueError(f"faces must count vertices from 0 to {len(points) - 1}")
        corners = corners[have_area(points[corners])]
        if not len(corners):
            raise ValueError("the shape has no area: the corners of every face lie on one line")

        used, renumbered = np.unique(corners, return_inverse=True)
        self._vertices: NDArray[np.float64] = points[used]
        self._faces: NDArray[np.int64] = renumbered.reshape(-1, 3).astype(np.int64)
        self._vertices.flags.writeable = self._faces.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        """NumPy makes an array writeable when it copies or unpickles it."""
        vars(self).update(state)
        self._vertices.flags.writeable = self._faces.flags.writeable = False

    @staticmethod
    def of_triangles(corners: ArrayLike) -> "Mesh":
        """From an array of shape (n, 3, 3): the x, y and z of each triangle's three corners."""
        points = np.asarray(corners, dtype=np.float64)
        if points.shape[1:] != (3, 3):
            raise ValueError(f"corners must have the shape (n, 3, 3), not {points.shape}")
        return Mesh(*welded(points))

    @staticmethod
    def load(path: AnyPath, scale: float | Iterable[float] = 1.0) -> "Mesh":
        """Read an STL, OBJ, DAE or GLB file. `scale` is one factor, or one each for x, y and z."""
        factors = numbers("scale", scale, 3) if isinstance(scale, Iterable) else (number("scale", scale),) * 3
        with blaming(path):
            triangles = read_mesh(Path(path), factors)
            check_size(triangles, factors)
            return Mesh(*welded(triangles))

    @staticmethod
    def from_urdf(
        path: AnyPath,
        link: str,
        *,
        package_paths: Iterable[AnyPath] = (),
        geometry: str = "auto",
        exclude: Iterable[str] = (),
        xacro_arguments: Mapping[str, object] | None = None,
    ) -> "Mesh":
        """A link of a URDF or xacro file, with the links that are fixed to it, in the link's frame.

        `geometry` is "collision", "visual", or "auto" for the one that can hold soil. `exclude` names fixed
        links to leave out, such as those that are bodies themselves. `package://` and `$(find NAME)` are
        looked for in `package_paths`, then in the ament index, then around the file.
        """
        if isinstance(path, str) and path.lstrip().startswith("<"):
            raise ValueError("path is XML, not the name of a file: use Mesh.from_urdf_text")
        instance("xacro_arguments", xacro_arguments or {}, Mapping)
        description = Description.load(path, package_paths, xacro_arguments or {})
        return _with_warnings(link_mesh(description, link, geometry, exclude), link)

    @staticmethod
    def from_urdf_text(
        text: str,
        link: str,
        *,
        package_paths: Iterable[AnyPath] = (),
        geometry: str = "auto",
        exclude: Iterable[str] = (),
    ) -> "Mesh":
        """As `from_urdf`, for a URDF that is in no folder, such as that of /robot_description."""
        instance("text", text, str)
        if text.strip() and "<" not in text:
            raise ValueError(f"the URDF is not XML, but {text[:200]!r}. For a file, use Mesh.from_urdf")
        description = Description.parse(text, package_paths)
        return _with_warnings(link_mesh(description, link, geometry, exclude), link)

    @property
    def vertices(self) -> NDArray[np.float64]:
        """Shape (n, 3). Those that no face uses are left out."""
        return self._vertices

    @property
    def faces(self) -> NDArray[np.int64]:
        """Shape (m, 3), indices into `vertices`. Those with no area are left out."""
        return self._faces

    def __repr__(self) -> str:
        size = " by ".join(f"{length:.3g}" for length in np.ptp(self._vertices, axis=0))
        return f"<{type(self).__name__} of {len(self._faces):,} triangles, {size} m>"


class Bucket(Mesh):
    """A triangular prism: floor from base to teeth, back from joint to base, and two side plates.

    The three points lie in its mid-plane, and `width` is across that plane.
    """

    def __init__(
        self, joint: Iterable[float], base: Iterable[float], teeth: Iterable[float], width: float
    ) -> None:
        profile = _profile(joint, base, teeth)
        if not have_area(profile, _LEAST_BEND):
            raise ValueError("the bucket has no area: joint, base and teeth lie on one line")
        sides = [(_JOINT, _BASE, _TEETH), (_JOINT + 3, _TEETH + 3, _BASE + 3)]
        super().__init__(_extrude(profile, width), _plate(_JOINT, _BASE) + _plate(_BASE, _TEETH) + sides)


class Blade(Mesh):
    """Two plates: from teeth, the cutting edge, to joint, and from joint to base, its top.

    `width` is across the plane of the three points. Where they lie on one line, the blade is flat, and
    its width is along the body's y axis.
    """

    def __init__(
        self, joint: Iterable[float], base: Iterable[float], teeth: Iterable[float], width: float
    ) -> None:
        profile = _profile(joint, base, teeth)
        if (
            not have_area(profile, _LEAST_BEND)
            and np.ptp(profile[:, 1]) > _LEAST_BEND * np.ptp(profile, axis=0).max()
        ):
            raise ValueError("joint, base and teeth of a flat blade must have the same y")
        super().__init__(_extrude(profile, width), _plate(_TEETH, _JOINT) + _plate(_JOINT, _BASE))


def check_fits(shape: Mesh, terrain: Terrain) -> None:
    """Raise the `ValueError` that `Simulator.add_body` would, if the shape is too large for the cells."""
    instance("shape", shape, Mesh)
    instance("terrain", terrain, Terrain)
    span = float(np.linalg.norm(np.ptp(shape.vertices, axis=0)))
    reach = float(np.linalg.norm(shape.vertices, axis=1).max())
    for extent, limit, what in (
        (span, MAX_SHAPE_CELLS, "across"),
        (reach, MAX_REACH_CELLS, "from its origin"),
    ):
        if extent > limit * terrain.cell_size:
            raise ValueError(
                f"the shape reaches {extent:g} m {what}; the limit is {limit} cells, "
                f"or {limit * terrain.cell_size:g} m at this cell size. Is it in metres?"
            )


_PREPARED: WeakKeyDictionary[Mesh, dict[float, PreparedMesh]] = WeakKeyDictionary()  # by cell size


def prepared_for(shape: Mesh, terrain: Terrain, *, is_simplified: bool = False) -> PreparedMesh:
    """The shape as the engine takes it. That is worked out once for each cell size."""
    instance("shape", shape, Mesh)
    known, cell_size = _PREPARED.setdefault(shape, {}), terrain.cell_size
    if cell_size not in known:
        require_spare_memory()
        check_fits(shape, terrain)
        vertices, faces = shape.vertices, shape.faces
        if not is_simplified:
            vertices, faces = simplify(vertices, faces, cell_size)
        known[cell_size] = PreparedMesh(vertices, faces, features_of(vertices, faces), cell_size)
    return known[cell_size]


def link_mesh(description: Description, link: str, geometry: str, exclude: Iterable[str]) -> Mesh:
    """As `Mesh.from_urdf`, for a description that is read once and serves several links."""
    instance("link", link, str)
    if geometry not in GEOMETRIES:
        raise ValueError(f"geometry must be {' or '.join(GEOMETRIES)}, not {geometry!r}")
    if isinstance(exclude, str):
        raise TypeError(f"exclude must be a list of links, such as [{exclude!r}]")
    with blaming(description.name):
        triangles, source = assemble(description, link, geometry, list(exclude))
        mesh = Mesh(*welded(triangles))
    mesh.source = source
    return mesh


def _with_warnings(mesh: Mesh, link: str) -> Mesh:
    for warning in mesh.source.warnings if mesh.source else ():
        warnings.warn(f"link {link!r}: {warning}", stacklevel=3)
    return mesh


# The profile's points on one side of a prism. On the other side, each is 3 further on.
_JOINT, _BASE, _TEETH = range(3)


def _profile(joint: Iterable[float], base: Iterable[float], teeth: Iterable[float]) -> NDArray[np.float64]:
    return np.array([numbers("joint", joint, 3), numbers("base", base, 3), numbers("teeth", teeth, 3)])


def have_area(triangles: NDArray[np.float64], least_sine: float = _LEAST_SINE) -> NDArray[np.bool_]:
    first, second = (triangles[..., corner, :] - triangles[..., 0, :] for corner in (1, 2))
    lengths = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    return np.asarray(np.linalg.norm(np.cross(first, second), axis=-1) > least_sine * lengths + _LEAST_AREA)


def _extrude(profile: NDArray[np.float64], width: float) -> NDArray[np.float64]:
    if number("width", width) <= 0:
        raise ValueError(f"width must be more than 0, not {width}: the shape has no area")
    across = (
        np.cross(*(profile[1:] - profile[0]))
        if have_area(profile, _LEAST_BEND)
        else np.array([0.0, 1.0, 0.0])
    )
    half = across / np.linalg.norm(across) * width / 2
    return np.concatenate([profile + half, profile - half])


def _plate(start: int, end: int) -> list[tuple[int, int, int]]:
    return [(start, end + 3, end), (start, start + 3, end + 3)]
