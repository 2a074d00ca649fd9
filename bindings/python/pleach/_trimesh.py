"""Converts the meshes, point clouds, paths and scenes of trimesh."""

import warnings
from collections import defaultdict
from typing import Any

import numpy as np

from ._errors import ModelWarning
from ._native import Document, Edit, Mesh, Node, Texture
from ._records import Body, Material
from ._types import Unit

CREASE_DEGREES = 30.0

UNITS: dict[Unit, tuple[str, ...]] = {
    "um": ("um", "microns"),
    "mm": ("mm", "millimeter", "millimeters"),
    "cm": ("cm", "centimeter", "centimeters"),
    "m": ("m", "meter", "meters"),
    "in": ("in", "inch", "inches"),
    "ft": ("ft", "foot", "feet"),
}


def convert(model: Any) -> Document:
    # trimesh keeps the axes of a file, and glTF has y up.
    all = model.geometry.values() if hasattr(model, "graph") else [model]
    is_gltf = any(
        getattr(each.source, "file_type", None) in ("glb", "gltf") for each in [model, *all] if hasattr(each, "source")
    )
    unit = next((unit for unit, names in UNITS.items() if str(model.units).lower() in names), None)
    document = Document(unit=unit, up="y" if is_gltf else "z")
    with document.transaction("Convert") as edit:
        if hasattr(model, "graph"):
            _add_scene(edit, document.root.node, model)
        elif part := _add_part(
            edit, str(model.metadata.get("name") or model.metadata.get("file_name") or "Mesh"), model
        ):
            edit.place(part)
    return document


def _add_scene(edit: Edit, root: Node, scene: Any) -> None:
    parts = {name: _add_part(edit, str(name), geometry) for name, geometry in scene.geometry.items()}
    children = defaultdict(list)
    for parent, child, edge in scene.graph.to_edgelist():
        children[parent].append((child, edge.get("matrix"), parts.get(edge.get("geometry"))))
    pending = [(scene.graph.base_frame, root)]
    while pending:
        frame, parent = pending.pop()
        for name, matrix, part in children.pop(frame, []):
            if name in children:
                group = edit.add_group(str(name))
                edit.place(group, matrix, parent=parent)
                pending.append((name, group))
                if part:
                    edit.place(part, parent=group)
            elif part:
                edit.place(part, matrix, parent=parent, name=str(name))


def _add_part(edit: Edit, name: str, geometry: Any) -> Node | None:
    if len(getattr(geometry, "faces", ())):
        return edit.add_part(name, _body(geometry))
    if len(getattr(geometry, "entities", ())):
        polylines = [entity.discrete(geometry.vertices) for entity in geometry.entities]
        ends = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in polylines])
        ends = np.pad(ends.reshape(-1, ends.shape[-1]), ((0, 0), (0, 3 - ends.shape[-1])))
        return edit.add_part(name, Mesh.of_lines(ends, np.arange(len(ends)).reshape(-1, 2)))
    if not hasattr(geometry, "faces") and len(getattr(geometry, "vertices", ())):
        colors = geometry.colors if len(geometry.colors) else None
        return edit.add_part(
            name, Mesh.of_points(geometry.vertices, colors=colors), None if colors is None else "white"
        )
    warnings.warn(f"{name} has no triangles, lines or points, and is left out", ModelWarning, stacklevel=2)
    return None


def _body(mesh: Any) -> Body:
    vertices, triangles, visual = mesh.vertices, mesh.faces, mesh.visual
    colors = uvs = None
    # trimesh shows both sides of an open mesh.
    settings: dict[str, Any] = {"two_sided": not mesh.is_watertight}
    if visual.kind is not None:
        settings["color"] = "white"
    if visual.kind == "texture":
        material = visual.material.to_pbr() if hasattr(visual.material, "to_pbr") else visual.material
        settings |= _settings_of(material, is_pbr=material is visual.material)
        if (image := getattr(material, "baseColorTexture", None)) is not None and visual.uv is not None:
            settings["texture"] = Texture(np.asarray(image.convert("RGBA")))
            uvs = visual.uv * (1, -1) + (0, 1)
    elif visual.kind in ("face", "vertex"):
        colors = visual.face_colors if visual.kind == "face" else visual.vertex_colors
        if (colors == colors[0]).all():
            settings["color"], colors = tuple(colors[0] / 255), None
        elif visual.kind == "face":
            colors = np.repeat(colors, 3, axis=0)
            vertices, triangles = mesh.triangles.reshape(-1, 3), np.arange(len(colors)).reshape(-1, 3)
    return Body(Mesh(vertices, triangles, colors=colors, uvs=uvs, crease_degrees=CREASE_DEGREES), Material(**settings))


def _settings_of(material: Any, is_pbr: bool) -> dict[str, Any]:
    settings: dict[str, Any] = {"name": material.name or ""}
    if getattr(material, "baseColorFactor", None) is not None:
        color = material.baseColorFactor / 255
        if is_pbr:
            # glTF has linear colours.
            color[:3] = np.where(color[:3] <= 0.0031308, 12.92 * color[:3], 1.055 * color[:3] ** (1 / 2.4) - 0.055)
        settings["color"] = tuple(color.clip(0, 1))
    for own, theirs in [("metallic", "metallicFactor"), ("roughness", "roughnessFactor")]:
        if is_pbr and getattr(material, theirs, None) is not None:
            settings[own] = getattr(material, theirs)
    return settings
