"""Sites from surfaces of triangles: LandXML and DXF."""

import tracemalloc

import numpy as np
import pytest
from landxml_writing import DITCH, METRIC, landxml, pad, surface
from numpy.testing import assert_allclose, assert_array_equal
from site_refusals import assert_refused

from soilsim_core import Terrain
from soilsim_core._sites.gridding import tin

US_FOOT = 1200 / 3937


def volume(terrain):
    """Under height 0."""
    return -np.nansum(terrain.heights()) * terrain.cell_size**2


@pytest.fixture
def xml(tmp_path):
    return tmp_path / "job.xml"


class TestLandXml:
    def test_north_is_first_and_the_faces_are_kept(self, xml):
        terrain = Terrain.load(landxml(xml, surface("ditch", *DITCH)))
        assert (terrain.bounds, terrain.cell_size) == ((-9, -1.5, 9, 1.5), 0.05)
        assert_allclose(terrain.heights()[77], np.maximum(np.abs(terrain.y) - 1.5, -1), atol=1e-4)
        assert volume(terrain) == pytest.approx(36, abs=0.005)

    def test_an_encoding_that_xml_parsers_lack_is_refused_with_the_remedy(self, xml):
        xml.write_bytes(
            '<?xml version="1.0" encoding="Shift_JIS"?><LandXML name="設計"/>'.encode("shift_jis")
        )
        with pytest.raises(ValueError, match="save it as UTF-8"):
            Terrain.load(xml)

    def test_cells_whose_middles_are_on_an_edge_count_for_one_side(self, xml):
        landxml(xml, surface("pad", *pad(-1, 4, 3)))
        assert volume(Terrain.load(xml, cell_size=1, bounds=(-5.5, -5.5, 5.5, 5.5))) == 48

    @pytest.mark.parametrize(
        ("head", "options", "metres"),
        [
            ('<Units><Imperial linearUnit="USSurveyFoot" elevationUnit="feet"/></Units>', {}, US_FOOT),
            ('<Units><Imperial linearUnit="foot"/></Units>', {}, 0.3048),
            ('<Units><Imperial linearUnit="foot"/></Units><CoordinateSystem epsgCode="2227"/>', {}, US_FOOT),
            ('<Units><Imperial linearUnit="foot"/></Units>', {"unit": "m"}, 1),
            (METRIC + '<CoordinateSystem epsgCode="2227"/>', {"unit": "m"}, 1),
            (METRIC + '<CoordinateSystem epsgCode="0" name="site"/>', {}, 1),
            ("", {}, 1),
        ],
    )
    def test_units_become_metres(self, xml, head, options, metres):
        (points, faces), middle = pad(0, 40, 30), (6e6, 2e6, 300)
        landxml(xml, surface("pad", np.add(points, middle), faces), head=head)
        terrain = Terrain.load(xml, origin="center", **options)
        assert_allclose(terrain.origin, np.multiply(middle, metres), rtol=0, atol=1e-3)
        assert (terrain.crs is not None) == ("2227" in head)

    def test_hidden_faces_are_holes(self, xml):
        points, faces = DITCH
        terrain = Terrain.load(landxml(xml, surface("ditch", points, faces[:2] + faces[4:], faces[2:4])))
        assert_array_equal(np.isnan(terrain.heights()).all(axis=0), np.abs(terrain.y) < 0.5)

    def test_one_of_several_surfaces_must_be_chosen(self, xml):
        landxml(
            xml, surface("EG, 2024", *pad(-1, 2, 2)), surface("FG", *DITCH), surface("FG", *pad(-2, 1, 1))
        )
        assert_refused(xml, r"pass surface as one of \['EG, 2024', 'FG', 'FG \(2\)'\]")
        assert_refused(xml, r"'fg' is not among its surfaces, which are \['EG", surface="fg")
        volumes = [volume(Terrain.load(xml, surface=name)) for name in ("EG, 2024", "FG", "FG (2)")]
        assert volumes == pytest.approx([16, 36, 8], abs=0.01)

    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
    def test_it_is_read_in_the_encoding_that_it_declares(self, xml, encoding):
        text = landxml(xml, surface("Böschung", *pad(-1, 2, 2))).read_text(encoding="utf-8")
        xml.write_text(f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>{text}', encoding)
        assert volume(Terrain.load(xml, surface="Böschung")) == pytest.approx(16)

    @pytest.mark.parametrize(
        ("old", "new", "message"),
        [
            ("</LandXML>", "", "damaged"),
            ("LandXML", "robot", "not LandXML"),
            ("Surfaces>", "Parcels>", "no <Surface>"),
            ("<F>", '<F i="1">', "no visible faces"),
            ("<F>5 15", "<F>6 15", "the face '6 15 25'"),
            ('id="15"', 'id="5"', "two points with the id '5'"),
            ("-1.5 9 0", "-1,5 9 0", "point 15 .* not a northing"),
            ("-1.5 9 0", "-1.5 9", "point 15 .* not a northing"),
            ("-1.5 9 0", "-1.5 inf 0", "not a finite number"),
            ('"meter"', '"chain"', "pass unit"),
            ('"meter"', '"foot" elevationUnit="meter"', "as height_unit"),
            ("</Units>", '</Units><CoordinateSystem epsgCode="2227"/>', "pass the right one as unit"),
            ("<LandXML ", '<!DOCTYPE LandXML [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><LandXML ', "entities"),
        ],
    )
    def test_damage_and_doubt_are_refused(self, xml, old, new, message):
        xml.write_text(landxml(xml, surface("ditch", *DITCH)).read_text().replace(old, new))
        assert_refused(xml, message)

    def test_long_slivers_leave_no_gap_and_take_little_memory(self, xml, monkeypatch):
        points = [(x, y + x / 2, x / 10) for y in np.linspace(0, 40, 2001) for x in (0, 40)]
        landxml(xml, surface("road", points, [(n, n + 1, n + 2) for n in range(4000)]))
        tracemalloc.start()
        terrain = Terrain.load(xml, cell_size=0.1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 40e6
        assert np.isfinite(terrain.heights()).sum() == 400 * 400
        assert np.nanmax(np.abs(terrain.heights() - terrain.x[:, None] / 10)) < 1e-4
        monkeypatch.setattr(tin, "MAX_FACE_LINES", 10**6)
        assert_refused(xml, "1,600,000 lines of cells.*larger cell_size", cell_size=0.1)


class TestDxf:
    @pytest.fixture
    def drawing(self, tmp_path):
        return pytest.importorskip("ezdxf").new()

    @pytest.fixture
    def load(self, drawing, tmp_path):
        def load(fmt="asc", **options):
            drawing.saveas(tmp_path / "job.dxf", fmt=fmt)
            return Terrain.load(tmp_path / "job.dxf", **options)

        return load

    @pytest.mark.parametrize("fmt", ["asc", "bin"])
    @pytest.mark.parametrize("kind", ["render_3dfaces", "render_polyface", "render_mesh"])
    def test_faces_and_meshes_are_kept(self, drawing, load, kind, fmt):
        mesh = pytest.importorskip("ezdxf.render").MeshBuilder()
        mesh.add_mesh(*DITCH)
        getattr(mesh, kind)(drawing.modelspace())
        drawing.modelspace().add_polyline3d([(0, 0, 0), (99, 9, 9)], dxfattribs={"layer": "fence"})
        terrain = load(fmt)
        assert terrain.bounds == (-9, -1.5, 9, 1.5)
        assert volume(terrain) == pytest.approx(36, abs=0.005)

    def test_an_invisible_face_is_left_out_but_not_one_with_invisible_edges(self, tmp_path):
        pytest.importorskip("ezdxf")
        face = "0 3DFACE 8 0 {} 1 10 0 20 0 30 -1 11 {} 21 0 31 -1 12 0 22 4 32 -1"
        tags = f"0 SECTION 2 ENTITIES {face.format(70, 4)} {face.format(60, 9)} 0 ENDSEC 0 EOF "
        (path := tmp_path / "job.dxf").write_text(tags.replace(" ", "\n"))
        assert volume(Terrain.load(path, cell_size=0.01)) == pytest.approx(8, rel=0.01)

    @pytest.mark.parametrize("first", range(4))
    def test_a_concave_quad_keeps_its_outline(self, drawing, load, first):
        drawing.modelspace().add_3dface(
            np.roll([(0, 0, -1), (8, 0, -1), (2, 2, -1), (0, 8, -1)], first, axis=0)
        )
        assert volume(load()) == pytest.approx(16, rel=0.01)

    @pytest.mark.parametrize(
        ("code", "unit", "metres"),
        [
            (0, None, 1),
            (2, None, 0.3048),
            (21, None, US_FOOT),
            (4, None, 1e-3),
            (4, "m", 1),
            (1, "in", 0.0254),
        ],
    )
    def test_units_become_metres(self, drawing, load, code, unit, metres):
        drawing.units = code
        drawing.modelspace().add_3dface(np.add(pad(-0.15, 4, 3)[0], (2e6, 1e6, 0)) / metres)
        terrain = load(unit=unit)
        assert terrain.bounds == pytest.approx((2e6 - 4, 1e6 - 3, 2e6 + 4, 1e6 + 3), abs=1e-3)
        assert volume(terrain) == pytest.approx(7.2, rel=1e-3)

    @pytest.mark.parametrize(
        ("code", "message"), [(4, "only 0.08 m across"), (1, "says inches"), (18, "no unit of surveys")]
    )
    def test_an_unlikely_unit_is_refused(self, drawing, load, code, message):
        drawing.units = code
        drawing.modelspace().add_3dface(pad(-1, 40, 30)[0])
        with pytest.raises(ValueError, match=message):
            load()

    def test_blocks_are_placed_and_take_the_layer_of_their_insert(self, drawing, load):
        drawing.blocks.new("pit", base_point=(-1, 0, 0)).add_3dface(pad(-1, 1, 0.5)[0])
        drawing.blocks.new("row").add_blockref("pit", (0, 0, 0)).grid((1, 3), (0, 4))
        placed = {"layer": "Pits", "rotation": 90, "yscale": 2, "zscale": 0.5}
        drawing.modelspace().add_blockref("row", (100, 50, -1), dxfattribs=placed)
        terrain = load(surface="Pits")
        assert terrain.bounds == pytest.approx((99, 50, 101, 60))
        assert volume(terrain) == pytest.approx(3 * 4 * 1.5)

    def test_layers_are_the_choice(self, drawing, load):
        for layer, x in (("pad", 0), ("PAD", 2), ("ramp", 4), ("trees", 9)):
            drawing.modelspace().add_3dface(np.add(pad(-1, 1, 1)[0], (x, 0, 0)), dxfattribs={"layer": layer})
        with pytest.raises(ValueError, match=r"pass surface as one of \['pad', 'ramp', 'trees'\]"):
            load()
        assert [volume(load(surface=name)) for name in ("pad", "pad, ramp")] == pytest.approx([8, 12])

    @pytest.mark.parametrize("fmt", ["asc", "bin"])
    @pytest.mark.parametrize("version", ["R12", "R2018"])
    def test_faces_in_a_row_keep_their_own_layers_and_spaces(self, tmp_path, version, fmt):
        drawing = pytest.importorskip("ezdxf").new(version)
        for n in range(12):
            corners = np.add(pad(-1, 1, 1)[0], (2 * n, 0, 0))[: 3 + n % 2]
            drawing.modelspace().add_3dface(corners, dxfattribs={"layer": ("half", "Böschung")[n % 2]})
            drawing.layout().add_3dface(corners - 5, dxfattribs={"layer": "half"})
        drawing.saveas(path := tmp_path / "job.dxf", fmt=fmt)
        volumes = [volume(Terrain.load(path, surface=name, cell_size=0.01)) for name in ("half", "Böschung")]
        assert volumes == pytest.approx([12, 24], rel=0.01)

    @pytest.mark.parametrize(("old", "new"), [(" 21\n-3.0\n", ""), ("\n-3.0\n", "\nthree\n")])
    def test_a_damaged_face_is_refused(self, drawing, tmp_path, old, new):
        drawing.modelspace().add_3dface(pad(-1, 4, 3)[0])
        drawing.saveas(path := tmp_path / "job.dxf")
        path.write_text(path.read_text().replace(old, new))
        assert_refused(path, "damaged")

    def test_two_surfaces_on_one_layer_are_refused_unless_it_is_named(self, drawing, load):
        drawing.modelspace().add_3dface(pad(-1, 2, 2)[0])
        drawing.modelspace().add_3dface(pad(-2, 2, 1)[0])
        with pytest.raises(ValueError, match=r"over one another on 50%.*surface='0'"):
            load()
        assert volume(load(surface="0")) == pytest.approx(16)

    @pytest.mark.parametrize(
        ("inner", "message"),
        [("a", "inside itself"), ("b", "over 5,000,000 faces"), ("c", "does not define")],
    )
    def test_blocks_that_cannot_be_placed_are_refused(self, drawing, load, inner, message):
        drawing.blocks.new("b").add_3dface(pad(-1, 1, 1)[0])
        drawing.blocks.new("a").add_blockref(inner, (0, 0, 0)).grid((30000, 30000), (2, 2))
        drawing.modelspace().add_blockref("a", (0, 0, 0))
        with pytest.raises(ValueError, match=message):
            load()

    def test_a_drawing_with_no_faces_or_cut_short_is_refused(self, drawing, load, tmp_path):
        drawing.modelspace().add_line((0, 0), (1, 1))
        with pytest.raises(ValueError, match=r"no 3DFACE or mesh, only \['LINE'\]"):
            load()
        path = tmp_path / "job.dxf"
        path.write_bytes(path.read_bytes()[:-500])
        assert_refused(path, "damaged")
