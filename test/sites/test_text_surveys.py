"""Sites from text: tables of points, and ESRI's ASCII grid."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from rasterio import CRS

from soilsim_core import Terrain

BOUNDS = (512000, 5390000, 512001.5, 5390001)
HEIGHTS = [[1204.5, 1201.25], [1205, np.nan], [1206, 1203.125]]
POINTS = [
    {"x": 512000.25 + i / 2, "y": 5390000.25 + j / 2, "z": float(z), "p": 101 + 2 * i + j}
    for (i, j), z in np.ndenumerate(HEIGHTS)
]
GRID = """ncols 3
nrows 2
xllcorner 512000
yllcorner 5390000
cellsize 0.5
NODATA_value -1
1201.25 -1 1203.125
1204.5 1205 1206
"""


def table(row, head="", end="\n"):
    return head + "".join(row.format(**point) + end for point in POINTS)


def with_decimal_commas(text):
    return text.translate(str.maketrans(".,", ",."))


@pytest.fixture
def load(tmp_path):
    def load(text, name="site.txt", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return Terrain.load(tmp_path / name, **options)

    return load


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (table("{x} {y} {z}"), {}),
        (table("{x},{y},{z}", "0,1,2\n"), {}),
        (table("  {x:.10e}\t\t{y}   {z} ", "6\n"), {}),
        (table("{x}, {y}, {z},", "\ufeff", "\r\n"), {}),
        (table("{x} {y} {z} 255 128 0", "//X Y Z R G B\n"), {}),
        (table("{x} {y} {z} 255 128 0"), {}),
        (table("{x},{y},{z}", "Quarry, 2024\n\nX,Y,Z\n", "\n,,\n") + "End of survey\n", {}),
        (table("{x},{y},{z}", "x,y,z\n") * 2, {}),
        (table("{x},{y},{z}").replace("nan", "-9999"), {}),
        (table("{x}\t{y}\t{z}").replace("nan", ""), {}),
        (with_decimal_commas(table("{x};{y};{z}", "sep=;\nRechtswert;Hochwert;Höhe\n")), {}),
        (with_decimal_commas(table("{x:,};{y:,};{z:,}")), {}),
        (with_decimal_commas(table("{x} {y} {z}")), {}),
        (table('"{x:,}","{y:,}","{z:,}"'), {}),
        (table('{p},{y},{x},{z},"TOP, BANK"', "Point,Northing,Easting,Elevation,Description\n"), {}),
        (table("{p} {y} {x} {z}", "P N (m) E (m) H (m)\n"), {}),
        (table("{p},{x},{y},{z}", "n,POINT_X,POINT_Y,POINT_Z\n"), {}),
        (table("{p},{y},{x},{z},TOE 2"), {"columns": "PNEZD"}),
        (table("A{p} {x} {y} {z} top of bank"), {"columns": "PENZD"}),
        (table("{y},{x},{z}", "X,Y,Z\n"), {"columns": "yxz"}),
        (table("{x} {y} {z}", "Pressure units: inches of mercury\n"), {}),
        (table("{y},{x},{z}", "Northing\uff08m\uff09,Easting\uff08m\uff09,Elevation\uff08m\uff09\n"), {}),
        (table("{y},{x},{z}", "Local\N{EN DASH}Y,Local\N{EN DASH}X,Local\N{EN DASH}Z\n"), {}),
        (table("{x};{y};{z}", "Ost;Nord;Höhe\n"), {"encoding": "cp1252"}),
        (table("{x}\t\t{y}\t\t{z}"), {}),
        (table("{x} {y} {z}", "Quarry\n2024 03 12\n"), {}),
        (with_decimal_commas(table("{x};{y};{z}", "12;03;2024\n")), {}),
        (table("{x},{y},{z}", "Angle units: degrees\nX,Y,Z\nm,m,m\n"), {}),
        (table("{y},{x},{z}", "X (North),Y (East),Z\n"), {}),
        (table("{x};{y};{z}", "Y Rechtswert [m];X Hochwert [m];Z [m]\n"), {}),
        (table("{x},{y},{z}", "X (UTM 11 north),Y (UTM 11 north),Z (in NAVD88)\n"), {}),
        (table("{p} {x} {y} {z} 7", "Point No X Y Z\n"), {}),
        (table("{p} {y} {x} {z} top of bank", "Pt. ID Northing Easting Height Code\n"), {}),
        (table("{x} {y} {z}", "Pressure units: mm Hg\nUnit 5, heights in red\nAntenna height (ft)\n"), {}),
        (GRID, {}),
        (GRID.upper().replace("\n", "\r\n\r\n"), {"name": "site.asc"}),
        ("\ufeffQuarry\n" + with_decimal_commas(GRID), {}),
        (
            GRID.replace("corner 512000", "center 512000.25").replace("corner 5390000", "center 5390000.25"),
            {},
        ),
        (GRID.replace("NODATA_value -1\n", "").replace(" -1 ", "\n-9999\n"), {}),
    ],
)
def test_text_as_it_is_saved_loads_as_the_clean_file(load, text, options):
    terrain = load(text, **options)
    assert terrain.bounds == BOUNDS
    assert_array_equal(terrain.heights(), HEIGHTS)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no rows of three numbers"),
        (table("{x},{y}"), {}, "no rows of three numbers"),
        (table("{x} {y} {z}"), {"encoding": "utf-16"}, "save the file as UTF-8"),
        (table("{p},{y},{x},{z},TOE"), {}, "columns='PENZD', 'PNEZD'"),
        (table("A{p},{y},{x},{z}"), {}, "columns='PENZD', 'PNEZD'"),
        (table("{y},{x},{z}", "a,b,c\n"), {}, "does not name x, y and z"),
        (table("{x},{y},{z},2", "x,y,z,height\n"), {}, "does not name one each"),
        (table("{x},{y},{z}"), {"columns": "PNEZ"}, "does not fit line 1"),
        (table("{x},{y},{z}"), {"columns": "xy"}, "one each of"),
        (table("{x},{y},{z}", "x,y,z\n").replace(".", ","), {}, "line 2.*both columns and decimals"),
        (table("{x},{y},{z}").replace(".", ",").replace("nan", "0,0"), {}, "both columns and decimals"),
        (table("{x}, {y}, {z}").replace(".", ",").replace("nan", "0,0"), {}, "both columns and decimals"),
        (table("7.{p},{x},{y},{z}"), {}, "columns='PENZD', 'PNEZD'"),
        (table("{p},{x},{y}"), {}, "would be the points' numbers"),
        (table('"{p}" {x} {y} {z}', '"X" "Y" "Z"\n'), {}, "would be the points' numbers"),
        ("Units: m\n36.101 140.101 5\n36.102 140.101 5\n36.101 140.102 5\n", {}, "degrees.*EPSG:32654"),
        (table("{x} {y} {z}") * 4 + "0 0 0", {}, r"1 of the 21 points, such as \(0.0, 0.0, 0.0\), are far"),
        (table("{x},{y},{z}", "Horizontal units: feet\n"), {}, "pass height_unit"),
        (table("{x},{y},{z}").replace("1205.0", "12O5.0"), {}, "line 3.*'12O5.0' is not a number"),
        (table("{x},{y},{z}").replace("1204.5", "12O4.5"), {}, "line 1.*is not a number"),
        (table("{x},{y},{z}") + "512002.25,539", {}, "line 7.*too few columns"),
        (table("{x},{y},{z}") + "1.5;2.5;3.5", {}, "line 7"),
        (table("{x};{y};{z}").replace("1204.5", "1204,5"), {}, "line 1.*decimal mark"),
        ("1,000;2,000;5\n1,010;2,000;5\n1,000;2,010;6\n", {}, "decimals or thousands"),
        ("lat,lon,alt\n36.1,140.1,5\n36.2,140.1,5\n36.1,140.2,5\n", {}, "degrees.*EPSG:32654"),
        ("36.101 140.101 5\n36.102 140.101 5\n36.101 140.102 5\n", {}, "degrees.*EPSG:32654"),
        (GRID + "7\n", {}, "line 9 goes past the 6 values"),
        (GRID.replace(" 1206", ""), {}, "5 of the 6 values"),
        (GRID.replace("1205", "twelve"), {}, "line 8: 'twelve'"),
        (GRID.replace("cellsize 0.5\n", ""), {}, "no cellsize"),
        (GRID.replace("nrows 2", "nrows 2000000000"), {}, "more than the file holds"),
    ],
)
def test_ambiguous_or_damaged_text_is_refused_with_the_cause(load, text, options, message):
    with pytest.raises(ValueError, match=rf"site\.txt: .*{message}"):
        load(text, **options)


@pytest.mark.parametrize(
    ("head", "options"),
    [
        ("Easting (ft),Northing (ft),Elev. [feet]\n", {}),
        ("x_ft,y_ft,z_ft\n", {}),
        ("", {"unit": "ft"}),
        ("X,Y,Z\n[ft],[ft],[ft]\n", {}),
        ("Units: feet\nX,Y,Z\n", {}),
        ("# Linear unit,Foot,\n", {"columns": "xyz"}),
        ("Horizontal units = ft\nVertical units = ft\nUnits: m\n", {}),
        ("Units: m\n", {"unit": "ft"}),
        ("x (m),y (m),z (m)\n", {"unit": "ft"}),
        ("All coordinates are in feet\n", {}),
        ("Job: 12   Units: International Feet (NAD83)\n", {}),
        ("Horizontal unit: ft; elevations in feet above sea level\n", {}),
        ("X (East) (ft),Y (in feet),Z (ft NAVD88)\n", {}),
    ],
)
def test_feet_become_metres(load, head, options):
    terrain = load(table("{x},{y},{z}", head), **options)
    assert terrain.bounds == pytest.approx(np.multiply(BOUNDS, 0.3048), abs=1e-6)
    assert terrain.heights()[1, 0] == pytest.approx(1205 * 0.3048, abs=1e-4)


@pytest.mark.parametrize(
    ("unit", "metres"), [("U.S. Survey Feet", 1200 / 3937), ("yards", 0.9144), ("in", 0.0254), ("km", 1000)]
)
@pytest.mark.parametrize("head", ["Units: {0}\n", "x ({0}),y ({0}),z ({0})\n"])
def test_other_units_become_metres(load, head, unit, metres):
    terrain = load(head.format(unit) + "0,0,1\n0.1,0,1\n0,0.1,1\n0.1,0.1,1\n")
    assert terrain.cell_size == pytest.approx(0.1 * metres)
    assert terrain.heights() == pytest.approx(np.full((2, 2), metres), rel=1e-4)


def test_a_point_in_whole_numbers_is_no_date_among_its_like(load):
    rows = [f"{x},{y},5\n" for x in (2000, 2001) for y in (10, 11)]
    assert_array_equal(load("".join(rows)).heights(), np.full((2, 2), 5))


@pytest.mark.parametrize("start", ["0", "nan"])
def test_a_long_plain_start_does_not_settle_the_decimal_mark(load, start):
    rows = [f"{i};{j};{start if i < 29 else '1,125'}\n" for i in range(30) for j in range(30)]
    assert_array_equal(load("".join(rows)).heights()[29], np.full(30, 1.125))


def test_the_coordinate_system_comes_from_a_prj_file_or_the_caller(load, tmp_path):
    assert CRS.from_wkt(load(table("{x} {y} {z}"), crs="EPSG:32611").crs).to_epsg() == 32611
    (tmp_path / "site.prj").write_text(CRS.from_epsg(32611).to_wkt(version="WKT1_ESRI"))
    assert CRS.from_wkt(load(GRID).crs).to_epsg() == 32611


FOOT, US_FOOT = 0.3048, 1200 / 3937
COLORADO = "NAD83(2011) / Colorado Central (ftUS) + NAVD88 height (ftUS)"


@pytest.mark.parametrize(
    ("head", "label", "across", "up"),
    [
        ("x,y,z,CS name", COLORADO, US_FOOT, US_FOOT),
        ("", COLORADO, US_FOOT, US_FOOT),
        (f"# {COLORADO}\nx,y,z,code", "GS", US_FOOT, US_FOOT),
        ("x,y,z,CRS", "NAD83 / UTM zone 13N + NAVD88 height (ft)", 1, FOOT),
        ("x,y,z,CRS", "NAD83 / Arizona East (ft) + NAVD88 height (m)", FOOT, 1),
        ("x,y,z,Coordinate system", "Site grid in US survey feet + NAVD88 height (ftUS)", US_FOOT, US_FOOT),
        ("x,y,z,Units", "US survey feet", US_FOOT, US_FOOT),
        ("x,y,z,Elevation units", "ft", 1, FOOT),
        ("x,y,z,CS name", "WGS 84 / UTM zone 11N", 1, 1),
        ("x,y,z,Code", "FT", 1, 1),
        ("x,y,z,Antenna height units", "ft", 1, 1),
        ("x,y,z,Description", "fence height (ft) 6", 1, 1),
    ],
)
def test_units_may_be_named_beside_each_point(load, head, label, across, up):
    terrain = load(table("{x},{y},{z}," + label, head + "\n"))
    assert terrain.bounds == pytest.approx(np.multiply(BOUNDS, across), rel=1e-9)
    assert terrain.heights()[0, 0] == pytest.approx(1204.5 * up, abs=1e-3)


@pytest.mark.parametrize("head", ["", "x,y,z,UOM\n", "x,y,z,remark\n"])
def test_a_unit_that_is_spelled_out_counts_under_any_name(load, head):
    rows = "".join(f"{1000 + 10 * x},{2000 + 10 * y},300,feet\n" for x in range(4) for y in range(4))
    assert load(head + rows).heights() == pytest.approx(91.44)


def test_depths_that_may_be_heights_are_refused(load):
    rows = "".join(f"{1000 + x},{2000 + y},{x - 2.5}\n" for x in range(4) for y in range(4))
    with pytest.raises(ValueError, match="unclear which way is up"):
        load("x,y,depth\n" + rows)


def test_a_column_that_leaves_the_units_in_doubt_is_refused(load):
    with pytest.raises(ValueError, match="pass height_unit"):
        load(table("{x},{y},{z},NAD_1983_StatePlane_Colorado_Central_FIPS_0502_Feet", "x,y,z,note\n"))
    with pytest.raises(ValueError, match=r"different units, \['ft', 'm'\]"):
        load(table("{x},{y},{z},m", "x,y,z,unit\n") * 100 + table("{x},{y},{z},ft"))


@pytest.mark.parametrize("options", [{}, {"columns": "xyz"}])
@pytest.mark.parametrize("sign", ["", "-"])
def test_depths_are_below_the_datum_with_a_minus_or_without(load, sign, options):
    terrain = load(
        table("{x},{y}," + sign + "{z}", "Easting,Northing,Depth (m)\n").replace("-nan", "nan"), **options
    )
    assert_array_equal(terrain.heights(), np.negative(HEIGHTS))
