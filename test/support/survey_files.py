"""Writes small images and LAS clouds."""

import numpy as np
import pytest
import rasterio
from rasterio import CRS, Affine

NAN = np.nan
NORTH_UP = Affine(0.5, 0, 512000, 0, -0.5, 5390001)
ROWS = np.array([[1, 2, 3], [4, 5, 6]], np.float32)
HEIGHTS = np.array([[4.0, 1], [5, 2], [6, 3]])
US_FOOT = 1200 / 3937
VERTICAL_SYSTEMS = [
    (
        'VERTCS["NAVD88",VERT_DATUM["NAVD88",2005],UNIT["US survey foot",1.0],AUTHORITY["EPSG","5703"]]',
        US_FOOT,
    ),
    (
        'VERT_CS["NAVD88",VERT_DATUM["NAVD88",2005],UNIT["US survey foot",0.3048006096012192],AXIS["Up",UP]]',
        US_FOOT,
    ),
    (
        'VERTCS["NAVD88 [ft",VDATUM["NAVD88"],PARAMETER["Direction",1.0],UNIT["Foot_US",0.3048006096012192]]',
        US_FOOT,
    ),
    ('VERTCS["Chart",VDATUM["Chart"],PARAMETER["Direction",-1.0],UNIT["Foot",0.3048]]', -0.3048),
]


def utm_around(vertical):
    return f"{CRS.from_epsg(26913).to_wkt()[:-1]},\n  {vertical}]"


def image(path, rows, transform=NORTH_UP, crs="EPSG:32611", nodata=None, **attributes):
    bands = rows if rows.ndim == 3 else rows[None]
    driver, place = "GTiff", {"transform": transform, "crs": crs}
    if path.suffix != ".tif":
        driver, place = path.suffix[1:].upper(), {}
    with rasterio.open(
        path, "w", driver, *bands.shape[::-1], dtype=bands.dtype, nodata=nodata, **place
    ) as file:
        file.write(bands)
        for name, value in attributes.items():
            setattr(file, name, (value,))
    return path


def cloud(path, layers, corner=(512000, 5390000), side=10.0, keys=None, wkt=None):
    """`layers` are level sheets of points: height, class and whether it is withheld."""
    laspy = pytest.importorskip("laspy")
    pytest.importorskip("lazrs")
    header = laspy.LasHeader(point_format=6 if wkt else 1, version="1.4" if wkt else "1.2")
    header.scales, header.offsets = (side / 1e5, side / 1e5, 0.001), (*corner, 0)
    if wkt:
        header.vlrs.append(
            laspy.vlrs.known.WktCoordinateSystemVlr(wkt if "[" in wkt else CRS.from_string(wkt).to_wkt())
        )
    if keys:
        entries = [(1, 1, 0, len(keys)), *((key, 0, 1, code) for key, code in keys.items())]
        header.vlrs.append(laspy.VLR("LASF_Projection", 34735, "", np.array(entries, "<u2").tobytes()))
    data = laspy.LasData(header)
    data.x, data.y = (np.random.default_rng(0).uniform(0, side, (500 * len(layers), 2)) + corner).T
    data.z, data.classification, data.withheld = np.repeat(layers, 500, 0).T
    data.write(path)
    return path
