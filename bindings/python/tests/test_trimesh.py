import numpy as np
import PIL.Image
import pytest
import trimesh
from trimesh.transformations import translation_matrix

import pleach


def test_a_scene_keeps_its_names_colours_and_sharing():
    bolt = trimesh.creation.cylinder(2, 10)
    bolt.visual.face_colors = [208, 32, 32, 255]
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.creation.box((40, 20, 5)), node_name="Plate", geom_name="Plate")
    scene.graph.update("Fasteners", matrix=translation_matrix((0, 0, 9)))
    scene.add_geometry(
        bolt, node_name="Left", geom_name="Bolt", parent_node_name="Fasteners", transform=translation_matrix((-9, 0, 0))
    )
    scene.graph.update("Right", "Fasteners", matrix=translation_matrix((9, 0, 0)), geometry="Bolt")
    scene.units = "mm"

    document = pleach.to_document(scene)
    left, right = document.find("/Fasteners/Left"), document.find("/Fasteners/Right")
    assert left.node == right.node and left.node.name == "Bolt" and right.world_transform[:3, 3].tolist() == [9, 0, 9]
    assert np.round(np.multiply(left.material.color, 255)).tolist() == [208, 32, 32, 255]
    assert document.root.bounds == pytest.approx(scene.bounds) and left.volume == pytest.approx(bolt.volume)
    assert (document.unit, document.undo_steps) == ("mm", [])


def test_colours_of_faces_and_textures_show():
    square = trimesh.Trimesh([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2], [0, 2, 3]])
    square.visual.face_colors = [[0, 0, 255, 255], [255, 0, 0, 255]]
    textured = square.copy()
    red_above_blue = PIL.Image.fromarray(np.repeat(np.uint8([[[255, 0, 0]], [[0, 0, 255]]]), 8, axis=0))
    textured.visual = trimesh.visual.TextureVisuals(square.vertices[:, :2], image=red_above_blue)
    for mesh in [square, textured]:
        pixels = pleach.render(mesh, size=(60, 60), side="top")
        assert (pixels[17, 22, :3].argmax(), pixels[43, 38, :3].argmax()) == (0, 2)


def test_a_glb_file_looks_as_it_does_in_pleach(car):
    car.export("car.glb")
    direct, converted = pleach.open("car.glb"), pleach.to_document(trimesh.load("car.glb"))
    assert (converted.unit, converted.up) == ("m", "y") and converted.root.bounds == pytest.approx(
        direct.root.bounds, abs=1e-5
    )
    assert (
        np.abs(pleach.render(direct, size=(200, 150)).astype(int) - pleach.render(converted, size=(200, 150))).mean()
        < 1
    )


def test_point_clouds_paths_and_lists():
    cloud, path = trimesh.PointCloud(np.eye(3), colors=[255, 0, 0]), trimesh.path.creation.rectangle([[0, 0], [5, 4]])
    document = pleach.to_document([cloud, path, pleach.Mesh.box((1, 1, 1))])
    assert len(document.parts()) == 3 and document.root.bounds[1].tolist() == [5, 4, 1]
    with pytest.warns(pleach.ModelWarning, match="left out"):
        assert pleach.to_document(trimesh.Trimesh()).parts() == []
