"""Usage: glb.py PARTS FILE. Writes the plant with that many parts as binary glTF, with y up."""

import json
import struct
import sys
from array import array
from collections.abc import Sequence
from typing import Any

from model import Group, Mesh, Pose
from plant import plant_of

Json = dict[str, Any]

COLORS = {
    "Pipe": (0.1, 0.5, 0.2),
    "Beam": (0.8, 0.6, 0.1),
    "Plate": (0.4, 0.4, 0.45),
    "Vessel": (0.2, 0.3, 0.7),
    "Floor": (0.3, 0.3, 0.3),
    "Wall": (0.7, 0.7, 0.6),
    "Bolt": (0.1, 0.1, 0.1),
    "Flange": (0.5, 0.5, 0.5),
    "Valve": (0.7, 0.1, 0.1),
}
FLOAT = 5126
UNSIGNED_SHORT = 5123


class Writer:
    def __init__(self) -> None:
        self.vertices = bytearray()
        self.indices = bytearray()
        self.accessors: list[Json] = []
        self.meshes: list[Json] = []
        self.nodes: list[Json] = []
        self.mesh_numbers: dict[Mesh, int] = {}

    def add_vectors(self, numbers: Sequence[float], **more: list[float]) -> int:
        place = {"bufferView": 0, "byteOffset": len(self.vertices)}
        self.accessors.append({**place, "count": len(numbers) // 3, "componentType": FLOAT, "type": "VEC3", **more})
        self.vertices += array("f", numbers).tobytes()
        return len(self.accessors) - 1

    def add_indices(self, indices: Sequence[int]) -> int:
        place = {"bufferView": 1, "byteOffset": len(self.indices)}
        self.accessors.append({**place, "count": len(indices), "componentType": UNSIGNED_SHORT, "type": "SCALAR"})
        self.indices += array("H", indices).tobytes()
        return len(self.accessors) - 1

    def mesh_number(self, mesh: Mesh) -> int:
        if mesh not in self.mesh_numbers:
            axes = [mesh.positions[axis::3] for axis in range(3)]
            positions = self.add_vectors(mesh.positions, min=list(map(min, axes)), max=list(map(max, axes)))
            attributes = {"POSITION": positions, "NORMAL": self.add_vectors(mesh.normals)}
            material = list(COLORS).index(mesh.kind)
            primitive = {"attributes": attributes, "indices": self.add_indices(mesh.indices), "material": material}
            self.mesh_numbers[mesh] = len(self.meshes)
            self.meshes.append({"primitives": [primitive]})
        return self.mesh_numbers[mesh]

    def add_node(self, child: Mesh | Group, pose: Pose) -> int:
        number = len(self.nodes)
        node: Json = {"translation": pose.translation, "rotation": pose.rotation}
        self.nodes.append(node)
        if isinstance(child, Mesh):
            node |= {"name": f"{child.kind} {number}", "mesh": self.mesh_number(child)}
        else:
            node |= {"name": f"Group {number}", "children": [self.add_node(*link) for link in child.links]}
        return number

    def to_bytes(self) -> bytes:
        data = self.vertices + self.indices
        description = {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": self.nodes,
            "meshes": self.meshes,
            "materials": [
                {"name": name, "pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": 0}}
                for name, color in COLORS.items()
            ],
            "accessors": self.accessors,
            "bufferViews": [
                {"buffer": 0, "byteLength": len(self.vertices), "byteStride": 12},
                {"buffer": 0, "byteOffset": len(self.vertices), "byteLength": len(self.indices)},
            ],
            "buffers": [{"byteLength": len(data)}],
        }
        text = json.dumps(description, separators=(",", ":")).encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(data) + bytes(-len(data) % 4))]
        body = b"".join(struct.pack("<I4s", len(chunk), tag) + chunk for tag, chunk in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


if __name__ == "__main__":
    writer = Writer()
    writer.add_node(plant_of(int(sys.argv[1]), lambda along, across: Pose((along, 0, across))), Pose())
    with open(sys.argv[2], "wb") as output:
        output.write(writer.to_bytes())
