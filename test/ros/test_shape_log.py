"""The running node says what each link's shape is made of."""

from samples import file_of
from soilsim.srv import AddBody, RemoveBody
from urdfs import SOLID, fixed, mesh_part, part, plates, robot, write


def test_the_log_has_the_geometry_and_what_is_missing_as_bodies_come_and_go(stack, tmp_path):
    others = fixed("lip", part('<box size="0.1 1 0.1"/>')) + fixed("camera", mesh_part("gone.stl"))
    file = str(write(tmp_path / "a.urdf", robot(SOLID + plates("visual"), others)))
    stack.start(parameters=file_of({"bodies": ["bucket"], "bucket.file": file}))
    stack.wait_until(lambda: "bucket: it lacks a mesh of fixed link 'camera'" in stack.output)
    assert "the visual geometry of bucket, lip\n" in stack.output
    assert stack.call(AddBody, "add_body", name="lip", file=file).success
    stack.wait_until(lambda: "the visual geometry of bucket\n" in stack.output)
    assert stack.call(RemoveBody, "remove_body", name="lip").success
    stack.wait_until(lambda: stack.output.count("the visual geometry of bucket, lip\n") == 2)
