"""Building, editing and reading scenes."""

import dataclasses

import numpy as np
import pytest
from conftest import BOLT, fails

import pleach

CORNERS = np.array([[0, 0, 0], [30, 0, 0], [0, 30, 0], [0, 0, 30]], dtype=np.float32)
TRIANGLES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])


def srgb8(color):
    return [round(255 * component) for component in color]


def test_a_mesh_keeps_the_ids_of_its_faces_and_edges():
    mesh = pleach.Mesh(CORNERS, TRIANGLES, face_ids=[7, 2**63, 7, 104], edges={201: [0, 1]})
    assert (mesh.vertices == CORNERS).all()
    assert mesh.face_ids.tolist() == [7, 7, 2**63, 104] and (mesh.triangles == TRIANGLES[[0, 2, 1, 3]]).all()
    document = pleach.Document(unit="mm")
    with document.transaction("Build") as edit:
        [wedge] = edit.place(edit.add_part("Wedge", mesh, "#d02020"), (100, 0, 0)).instances
    hit = document.pick((105, 5, 100), (0, 0, -1))
    assert (hit.instance, hit.subshape, hit.distance) == (wedge, wedge.face(104), pytest.approx(80))
    assert wedge.edge(201).length == 30 and wedge.volume == pytest.approx(4500)
    assert srgb8(wedge.material.color) == [0xD0, 0x20, 0x20, 255]

    document.selection = [wedge.face(7), wedge.face(104)]
    with document.transaction("Regenerate") as edit:
        edit.replace_mesh(wedge, pleach.Mesh(CORNERS * 2, TRIANGLES, face_ids=[7, 8, 9, 10]))
    assert [own.id for own in document.selection.subshapes] == [7]


def test_arrays_of_any_layout_give_the_same_mesh():
    strided = np.asfortranarray(np.repeat(CORNERS, 2, axis=1))[:, ::2]
    for vertices, triangles in [(strided, TRIANGLES.astype(">u2")), (CORNERS.astype(">f8"), TRIANGLES.tolist())]:
        mesh = pleach.Mesh(vertices, triangles)
        assert (mesh.vertices == CORNERS).all() and (mesh.triangles == TRIANGLES).all()


def test_bulk_calls_agree_with_single_ones():
    document, places = pleach.Document(), np.arange(100)[:, None] * [3.0, 0, 0]
    with document.transaction("Build") as edit:
        cube = edit.add_part("Cube", pleach.Mesh.box((2, 2, 2)))
        ids = edit.place_many(cube, places)
    matrices = document.world_transforms(document.parts())
    assert (matrices[:, :3, 3] == places).all() and document.link(ids[5]).child == cube
    matrices[:, 2, 3] = np.arange(100)
    with document.transaction("Lift") as edit:
        edit.set_transforms(ids, matrices)

    origins = np.arange(200)[:, None] * [1.5, 0, 0] + [0, 0, 500]
    hits = document.pick_many(origins, (0, 0, -1))
    assert hits.is_hit.tolist() == [True, False] * 100 and len(hits) == 200
    assert hits.distances[::2] == pytest.approx(499 - np.arange(100)) and np.isinf(hits.distances[1::2]).all()
    assert (hits.normals[::2] == [0, 0, 1]).all() and np.isnan(hits.points[1]).all()
    assert hits.node_ids[:2].tolist() == [cube.id, 0] and hits.face_ids[0] == 5
    assert hits[4].instance == document.pick(origins[4], (0, 0, -1)).instance and hits[-1] is None
    assert len(document.pick_many(np.empty((0, 3)), (0, 0, 1)).points) == 0


def test_an_instance_stays_the_same_through_edits(car):
    bolt = car.find(BOLT)
    places = {own: own.world_transform for own in car.parts()}
    with car.transaction("Shuffle") as edit:
        edit.make_unique(bolt)
        group = edit.group(bolt, "Loose")
        edit.reparent(group, car.root)
    assert bolt.path == "/Loose/Bolt" and bolt == car.find("/Loose/Bolt") and bolt.parent == group
    for step in [lambda: None, car.undo, car.redo]:
        step()
        assert set(car.parts()) == set(places)
        assert all(np.allclose(places[own], own.world_transform) for own in car.parts())


def test_scopes(car):
    bolt = car.find(BOLT)
    for scope, left in [("this_instance", 19), ("all_uses", 16)]:
        node = bolt.node
        with car.transaction("Delete") as edit:
            edit.delete(bolt, scope=scope)
        assert node.instance_count == left and not bolt.is_alive
        car.undo()
        assert bolt.is_alive


def test_moves():
    document = pleach.Document()
    with document.transaction("Move") as edit:
        cube = edit.add_part("Cube", pleach.Mesh.box((2, 2, 2)))
        first, second = (edit.place(cube, (x, 0, 0)).instances[0] for x in (10, 50))
        edit.rotate(first, (0, 0, 1), 90)
        assert first.world_transform[:3, 3] == pytest.approx([0, 10, 0])
        edit.translate(first, (1, 0, 0), space="local")
        edit.scale(first, 2, center=(0, 11, 0))
        assert first.bounds == pytest.approx(np.array([[-2, 9, -2], [2, 13, 2]]))
        edit.set_pose(first, np.eye(4))
        edit.transform(first, (0, 0, 1))
        assert edit.mate(second.face(4), first.face(5), offset=3) == second
        assert second.bounds[0, 2] == pytest.approx(5)
        edit.move_vertices(first, range(len(cube.bodies[0].mesh.vertices)), (0, 0, 100))
        assert (first.bounds[0, 2], second.bounds[0, 2]) == pytest.approx((100, 5))


def test_structure(car, stand):
    with car.transaction("Restructure") as edit:
        [copy] = edit.duplicate(car.find("/Rear axle"))
        edit.rename(copy, "Third axle")
        edit.reorder(copy, car.root.children[0])
        assert car.root.children[0].name == "Third axle" and copy.node == car.find("/Rear axle").node
        assert [own.name for own in edit.ungroup(copy)] == [own.name for own in car.find("/Rear axle").children]
        assert edit.insert(stand).volume == pytest.approx(stand.root.volume)
        [pasted] = edit.paste(car.copy(car.find(BOLT)))
        assert np.allclose(pasted.world_transform, car.find(BOLT).world_transform)
        count = len(car.parts())
        edit.insert(car)
        assert len(car.parts()) == 2 * count
        spare = edit.add_group("Spare")
        edit.purge()
        assert spare not in car.nodes()


def test_looks(car):
    bolt, brass = car.find(BOLT), pleach.Material("#b5a642", metallic=1, name="Brass")
    with car.transaction("Paint") as edit:
        edit.set_material(bolt, brass)
        assert (bolt.material.name, car.find("/Rear axle/Left wheel/Bolt[2]").material.name != "Brass") == (
            "Brass",
            True,
        )
        edit.replace_material(bolt.material, (0, 0, 1, 0.5))
        assert srgb8(bolt.material.color) == [0, 0, 255, 128]
        edit.set_material(bolt, None)
        edit.set_material(bolt.faces[0], "red")
        assert srgb8(bolt.node.bodies[0].face_materials[bolt.faces[0].id].color) == [255, 0, 0, 255]
        edit.set_visible(bolt.parent, False)
        assert not bolt.is_visible and bolt.parent.parent.bounds[0, 1] > -900
        edit.show_all()
        assert bolt.is_visible
        origin = bolt.world_transform[:3, 3] - (0, 500, 0)
        edit.set_pickable(bolt, False)
        assert car.pick(origin, (0, 1, 0)).instance != bolt
        edit.set_role(bolt.link, "construction")
        edit.set_layers(bolt.link, 0b101)
        assert (
            (bolt.link.role, bolt.link.layers) == ("construction", 5) and bolt not in car.parts() and bolt in car.walk()
        )


def test_bodies_cameras_and_lights():
    document, texture = pleach.Document(), pleach.Texture(np.full((2, 3, 3), 200, np.uint8))
    assert texture.pixels.shape == (2, 3, 4)
    cloud = pleach.Mesh.of_points(CORNERS, colors=np.eye(4)[:, :3])
    assert cloud.colors[1].tolist() == [0, 255, 0, 255] and len(cloud.triangles) == 0
    bodies = [
        pleach.Body(pleach.Mesh.sphere(1), pleach.Material(texture=texture), "Ball", id=9),
        pleach.Mesh.of_lines(CORNERS, [[0, 1]]),
    ]
    with document.transaction("Build") as edit:
        part = edit.add_part("Part", bodies)
        assert (part.bodies[0].name, part.bodies[0].id, part.bodies[0].material.texture) == ("Ball", 9, texture)
        edit.set_bodies(part, part.bodies[1:])
        assert [own.mesh.lines.tolist() for own in part.bodies] == [[[0, 1]]]
        camera, light = (
            edit.add_camera("Eye", pleach.Camera((0, -4, 0))),
            edit.add_light("Spot", pleach.Light("spot", cone=(10, 20))),
        )
        assert camera.camera.eye == pytest.approx((0, -4, 0)) and light.light.cone == pytest.approx((10, 20))
        edit.set_camera(camera, pleach.Camera((1, 1, 1), projection="orthographic"))
        edit.set_light(light, pleach.Light("directional"))
        edit.set_unit("in")
        edit.set_up("y")
    assert (camera.camera.projection, light.light.kind, document.unit, document.up) == (
        "orthographic",
        "directional",
        "in",
        "y",
    )
    assert [own.kind for own in document.nodes()] == ["group", "part", "camera", "light"]


def test_attributes_are_plain_values(car):
    bolt = car.find(BOLT)
    value = {
        "text": "Größe 螺栓",
        "numbers": [1, -(2**63), 0.5, True, None],
        "bytes": b"\0\xff",
        "to": [bolt, bolt.node, bolt.faces[0]],
    }
    for target in [car, bolt, bolt.node, bolt.link, bolt.faces[0]]:
        with car.transaction("Set") as edit:
            edit.set_attribute(target, "acme:data", value)
            edit.set_attribute(target, "acme:array", np.eye(2))
        assert (target.attributes["acme:data"], target.attributes["acme:array"]) == (value, [[1, 0], [0, 1]])
    assert pleach.Document.from_bytes(car.to_bytes()).attributes["acme:data"]["to"][0].path == BOLT
    with pytest.raises(TypeError):
        car.attributes["acme:data"] = 1
    with car.transaction("Delete") as edit:
        edit.remove_attribute(car, "acme:array")
        edit.delete(bolt)
    assert list(car.attributes) == ["acme:data"] and car.attributes["acme:data"]["to"][0] is None


def test_selection(car):
    bolt, axle, selection = car.find(BOLT), car.find("/Rear axle"), car.selection
    car.selection = [bolt, axle]
    assert (list(selection), selection[-1], selection.active, bolt in selection, 3 in selection) == (
        [bolt, axle],
        axle,
        axle,
        True,
        False,
    )
    selection.toggle(axle)
    selection.select_all_uses()
    assert len(selection) == 20
    selection.remove(bolt)
    selection.add(bolt.faces[0])
    assert selection.subshapes == [bolt.faces[0]] and bolt.faces[1] not in selection
    selection.clear()
    selection.invert()
    assert list(selection) == car.root.children and car.undo_steps == []


def test_measures(stand):
    base = stand.find("/Base")
    [hole] = [face for face in base.faces if face.is_concave]
    assert (hole.shape, hole.diameter, hole.is_approximate, abs(hole.direction[2])) == ("cylinder", 6, False, 1)
    assert [(name, str(own)) for name, own in stand.measure(hole).items()][:3] == [
        ("diameter", "6 mm"),
        ("radius", "3 mm"),
        ("depth", "5 mm"),
    ]
    top, bottom, side = sorted((face for face in base.faces if face.shape == "plane"), key=lambda face: -face.area)[:3]
    assert float(stand.measure(top, bottom)["gap"]) == 5 and stand.measure(top, side)["angle"].value == pytest.approx(
        90
    )
    assert stand.measure(base)["size_x"].value == pytest.approx(40)
    assert {edge.shape for edge in base.edges} == {"line", "circle"} and base.vertices[0].origin.shape == (3,)
    assert stand.pick(base.bounds[0] + (1, 1, -9), (0, 0, 1)).wall_thickness().value == pytest.approx(5)

    volume = (800 - 9 * np.pi) * 5
    assert base.volume == pytest.approx(volume) == base.mass_properties(by_volume=True).mass
    with fails("refused", "density"):
        base.mass_properties()
    with stand.transaction("Steel") as edit:
        edit.set_attribute(base.node, "pleach:density", 7850)
        dimension = edit.add_dimension(hole)
        edit.add_note("Deburr", top)
    assert base.mass_properties().mass == pytest.approx(volume * 7.85e-6)
    assert {own.text: own.attached_to for own in stand.annotations()} == {"⌀6 mm": [hole], "Deburr": [top]}
    with stand.transaction("Remove") as edit:
        edit.remove_annotation(dimension)
    assert len(stand.annotations()) == 1 and list(stand.root.attributes) == ["pleach:part_number"]


def test_clashes():
    document = pleach.Document(unit="mm")
    with document.transaction("Build") as edit:
        edit.place_many(
            edit.add_part("Block", pleach.Mesh.box((10, 10, 10))), [(0, 0, 0), (10, 0, 0), (20.5, 0, 0), (25, 0, 0)]
        )
    blocks = document.parts()
    found = {own.kind: (own.parts, own.distance) for own in document.clashes(clearance=1)}
    assert found == {
        "contact": (tuple(blocks[:2]), 0),
        "clearance": (tuple(blocks[1:3]), 0.5),
        "interference": (tuple(blocks[2:]), 0),
    }
    assert [own.kind for own in document.clashes(blocks[0], against=blocks[1:])] == ["contact"]


def test_parts_list(car, tmp_path):
    bolts = next(row for row in car.parts_list() if row.name == "Bolt")
    assert (bolts.quantity, bolts.instance.node, bolts.volume) == (
        20,
        car.find(BOLT).node,
        pytest.approx(car.find(BOLT).volume),
    )
    assert any(row.is_assembly for row in car.parts_list(indented=True))
    car.export_parts_list("car.csv")
    assert "Bolt" in (tmp_path / "car.csv").read_text("utf-8-sig")


def test_paths_and_indices_follow_edits(car):
    wheel = car.find(BOLT).parent
    bolts = [own for own in wheel.children if own.name == "Bolt"]
    car.selection = bolts
    assert [car.find(own.path) for own in bolts] == bolts == list(reversed(car.selection))[::-1] and car.selection[
        1:3
    ] == bolts[1:3]
    with car.transaction("Change") as edit:
        edit.delete(bolts[0])
        assert bolts[1].path.endswith("Bolt[1]") and car.find(bolts[1].path) == car.selection[0] == bolts[1]
        [spare] = edit.place(bolts[1].node, parent=wheel).instances
    assert spare.path.endswith("Right wheel/Bolt[5]") and spare.node.instance_count == 20


def test_colours_mean_the_same_everywhere_and_records_become_dicts(car):
    for colors in [[(1, 0, 0)], np.uint8([(255, 0, 0)])]:
        assert pleach.Mesh.of_points([(0, 0, 0)], colors=colors).colors.tolist() == [[255, 0, 0, 255]]
        with car.transaction("Paint") as edit:
            edit.set_material(car.find(BOLT), colors[0])
        assert car.find(BOLT).material.color == (1, 0, 0, 1)
    row = car.parts_list()[0]
    assert dataclasses.asdict(row)["instance"] == row.instance
