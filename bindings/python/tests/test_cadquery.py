"""CadQuery and build123d need different versions of Open CASCADE, so this file runs in an environment of its own."""

import cadquery as cq
import pytest

import pleach


def test_an_assembly_keeps_its_names_colours_sharing_and_exact_faces():
    plate, pin = cq.Workplane().box(40, 20, 5).faces(">Z").hole(6), cq.Workplane().cylinder(12, 3)
    unit = cq.Assembly(plate, name="Plate", color=cq.Color(0.5, 0.25, 0.125))
    unit.add(pin, name="Left", color=cq.Color("red")).add(
        pin, name="Right", loc=cq.Location((50, 0, 0)), color=cq.Color("blue")
    )
    machine = (
        cq.Assembly(name="Machine")
        .add(unit, name="Front")
        .add(unit, name="Rear", loc=cq.Location((0, 100, 0), (0, 0, 1), 90))
    )

    document = pleach.to_document(machine)
    shown_plate, left, right = document.find("/Machine/Rear").children
    assert left.node == right.node == document.find("/Machine/Front/Left").node and left.node.name == "Left"
    assert right.world_transform[:3, 3] == pytest.approx([0, 150, 0]) and right.material.color == pytest.approx(
        (0, 0, 1, 1)
    )
    assert shown_plate.material.color[:3] == pytest.approx((0.5, 0.25, 0.125), abs=1e-3)
    assert [(face.diameter, face.is_approximate) for face in shown_plate.faces if face.is_concave] == [(6, False)]


def test_workplanes_shapes_and_sketches():
    cubes = cq.Workplane().pushPoints([(0, 0), (10, 0)]).box(2, 2, 2, combine=False)
    assert pleach.to_document(cubes).root.bounds.tolist() == [[-1, -1, -1], [11, 1, 1]]
    assert pleach.to_document(cq.Solid.makeBox(1, 2, 3)).root.volume == pytest.approx(6)
    assert pleach.to_document(cq.Sketch().rect(2, 3)).root.area == pytest.approx(6)
    assert pleach.to_document(cq.Workplane().box(1, 2, 3).faces(">Z").workplane()).root.volume == pytest.approx(6)
    assert pleach.to_document(cq.Workplane().placeSketch(cq.Sketch().rect(2, 3))).root.area == pytest.approx(6)
    assert pleach.to_document(cq.Assembly().add(cq.Solid.makeBox(1, 1, 1))).parts()[0].path == "/Assembly/Part"
    with pytest.raises(ValueError, match="empty"):
        pleach.to_document(cq.Workplane())
