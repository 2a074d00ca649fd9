import copy

import build123d as bd
import numpy as np
import pytest

import pleach


def test_an_assembly_keeps_its_names_colours_sharing_and_exact_faces(capfd):
    plate = bd.Box(40, 20, 5) - bd.Cylinder(3, 5)
    plate.label, plate.color = "Plate", bd.Color(0.5, 0.25, 0.125)
    pin = bd.Cylinder(3, 12)
    pins = [copy.copy(pin).move(bd.Pos(x, 0, 0)) for x in (0, 50)]
    for own, label, color in zip(pins, ["Left pin", "Größe 螺栓"], ["red", "blue"], strict=True):
        own.label, own.color = label, bd.Color(color)
    unit = bd.Compound(label="Unit", children=[plate, *pins])
    second = copy.copy(unit).move(bd.Pos(0, 100, 0) * bd.Rot(0, 0, 90))
    machine = bd.Compound(label="Machine", children=[unit, second])

    document = pleach.to_document(machine)
    first, second = document.find("/Machine").children
    assert first.node == second.node and [own.name for own in second.children] == ["Plate", "Left pin", "Größe 螺栓"]
    shown_plate, left, right = second.children
    assert left.node == right.node and right.world_transform[:3, 3] == pytest.approx([0, 150, 0])
    colors = np.array([own.material.color[:3] for own in second.children])
    assert colors == pytest.approx(np.array([[0.5, 0.25, 0.125], [1, 0, 0], [0, 0, 1]]), abs=1e-3)
    assert [(face.diameter, face.is_approximate) for face in shown_plate.faces if face.is_concave] == [(6, False)]
    assert shown_plate.volume == pytest.approx(plate.volume, rel=1e-9) and document.unit == "mm"
    box = machine.bounding_box()
    assert document.root.bounds == pytest.approx(np.array([tuple(box.min), tuple(box.max)]), abs=0.05)
    assert capfd.readouterr() == ("", "")


def test_builders_sketches_curves_and_several_solids():
    with bd.BuildPart() as builder:
        bd.Box(1, 2, 3)
    assert pleach.to_document(builder).root.volume == pytest.approx(6)
    assert pleach.to_document(bd.Pos(0, 0, 7) * bd.Circle(2)).root.area == pytest.approx(4 * np.pi)
    assert pleach.to_document(bd.Line((0, 0), (3, 4))).root.bounds.tolist() == [[0, 0, 0], [3, 4, 0]]
    apart = bd.Compound([bd.Pos(x, 0, 0) * bd.Box(2, 2, 2) for x in (0, 10)])
    assert pleach.to_document(apart).root.bounds.tolist() == [[-1, -1, -1], [11, 1, 1]]
    assert pleach.to_document(builder.faces()).root.area == pytest.approx(22)
    with pytest.raises(ValueError, match="empty"):
        pleach.to_document(bd.Part())


def test_its_vectors_are_points(car):
    assert car.pick(bd.Vector(0, 0, 5000), bd.Vector(0, 0, -1)).normal[2] > 0.9


def test_lists_and_compounds_share_their_shapes():
    boxes = bd.GridLocations(3, 3, 4, 5) * bd.Box(1, 1, 1)
    for model in [[*boxes, bd.Part()], iter(boxes), bd.Pos(0, 0, 0) * bd.Compound(list(boxes))]:
        document = pleach.to_document(model)
        assert document.parts()[0].node.instance_count == 20
        assert document.root.bounds.tolist() == [[-5, -6.5, -0.5], [5, 6.5, 0.5]]
