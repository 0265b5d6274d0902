"""Choose a file's reader or writer by its name, and put that name on what goes wrong."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..._support.files import why_no_file
from ..coordinates.grid import Grid, Window
from ..gridding.points import grid_points
from ..gridding.raster import Floats, Pieces
from ..gridding.resample import resample
from ..gridding.tin import Tin, grid_tin
from ..options import Options
from .dxf import read_dxf
from .esri import is_esri, read_esri
from .geotiff_writer import write_geotiff
from .images import DRIVERS, open_image
from .landxml import read_landxml
from .las import read_las
from .npy import read_npy, write_npy
from .ply_pcd import read_pcd, read_ply
from .text.table import read_table

GEOTIFF = (".tif", ".tiff")
LAS = (".las", ".laz")
POINT_OR_TRIANGLE_READERS: dict[str, Callable[[Path, Options], tuple[Tin | Floats, str | None]]] = {
    ".xml": read_landxml,
    ".landxml": read_landxml,
    ".dxf": read_dxf,
    ".ply": read_ply,
    ".pcd": read_pcd,
}
TEXT = (".asc", ".grd", ".xyz", ".csv", ".tsv", ".txt", ".pts", ".dat")


@contextmanager
def open_site(path: Path, options: Options) -> Iterator[tuple[Grid, Pieces, str | None]]:
    """The site's grid, heights and coordinate system, in metres. Take the heights before the block ends."""
    if not path.is_file():
        raise FileNotFoundError(f"cannot load {path}: {why_no_file(path)}")
    suffix = path.suffix.lower()
    try:
        if suffix in DRIVERS:
            with open_image(path, options) as (raster, crs):
                yield *resample(raster, options.cell_size, options.bounds), crs
        elif suffix == ".npy" or (suffix in TEXT and is_esri(path)):
            raster, crs = (read_npy if suffix == ".npy" else read_esri)(path, options)
            yield *resample(raster, options.cell_size, options.bounds), crs
        elif suffix in LAS + TEXT:
            points, crs = (read_las if suffix in LAS else read_table)(path, options)
            yield *grid_points(points, options), crs
        elif suffix in POINT_OR_TRIANGLE_READERS:
            model, crs = POINT_OR_TRIANGLE_READERS[suffix](path, options)
            yield *(grid_tin(model, options) if isinstance(model, Tin) else grid_points(model, options)), crs
        else:
            suffixes = *DRIVERS, ".npy", *LAS, *POINT_OR_TRIANGLE_READERS, *TEXT
            raise ValueError(f"a site's name ends in one of {', '.join(suffixes)}")
    except ValueError as error:
        raise ValueError(f"cannot load {path}: {error}") from None


def write_site(path: Path, grid: Grid, read: Callable[[Window], Floats], crs: str | None) -> None:
    suffix = path.suffix.lower()
    if suffix not in (*GEOTIFF, ".npy"):
        raise ValueError(f"cannot write {path}: the name must end in .tif, .tiff or .npy")
    (write_npy if suffix == ".npy" else write_geotiff)(path, grid, read, crs)
