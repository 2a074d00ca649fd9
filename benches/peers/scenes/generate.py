"""Usage: generate.py SCENE FILE. Writes the file from which every peer reads that scene and its rays.

The file is a sequence of little-endian arrays. Each starts with its length in bytes as a u64, and is padded to a
multiple of 8 bytes. A ray is an origin and a unit direction.

    f64  The radius, the close-up's target (3) and distance, the edit's offset along z, the counts of meshes and groups
    f32  The timed rays
    f32  The rays of the warm-up
    f32  Two probes: rays at the edited part in its first place, and in its moved place
    f32  One ray at each mesh
    For each mesh:   f32 positions; f32 normals; u32 indices
    For each group:  u32 children; f64 poses, each a quaternion (x, y, z, w) and a translation

Children are numbered through the meshes and on through the groups. A group comes after its children, and the last
node is the root. The edit moves link 0 of group 0.
"""

import math
import struct
import sys
from array import array
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import BinaryIO

import tori
from model import Group, Mesh, Pose, Scene, add, cross, with_length
from plant import plant

SCENES: dict[str, Callable[[], Scene]] = {
    "nested-5": lambda: tori.nested(5),
    "nested-6": lambda: tori.nested(6),
    "nested-9": lambda: tori.nested(9),
    "flat": tori.flat,
    "plant": plant,
    "scan": tori.scan,
}
GRID = 128
PROBE_DISTANCE = 0.01


def grid_rays(radius: float, frame: int) -> list[float]:
    """Rays through the central square of the overview, in an order whose every prefix is spread over the square."""
    turn = 0.6 + 0.02 * frame
    back = (math.cos(0.4) * math.cos(turn), math.cos(0.4) * math.sin(turn), math.sin(0.4))
    right = (-math.sin(turn), math.cos(turn), 0)
    rays: list[float] = []
    for number in range(GRID**2):
        cell = divmod(number * 9441 % GRID**2, GRID)
        y, x = (((2 * step + 1) / GRID - 1) * math.tan(math.radians(20)) for step in cell)
        direction = add(add(with_length(back, -1), right, x), cross(back, right), y)
        rays += *with_length(back, 3 * radius), *with_length(direction, 1)
    return rays


def probe(mesh: Mesh, path: list[Pose]) -> list[float]:
    """A ray that starts just above the middle of one triangle. The path's poses go from the part upward."""
    points = mesh.positions
    first = len(mesh.indices) // 6 * 3
    a, b, c = ((points[3 * i], points[3 * i + 1], points[3 * i + 2]) for i in mesh.indices[first : first + 3])
    direction = with_length(cross(add(b, a, -1), add(c, a, -1)), -1)
    origin = add(add((0, 0, 0), add(add(a, b), c), 1 / 3), direction, -PROBE_DISTANCE)
    for pose in path:
        origin = pose.apply(origin)
        direction = pose.rotate(direction)
    return [*origin, *direction]


def first_paths(root: Mesh | Group) -> dict[Mesh | Group, list[Pose]]:
    """The path to the first instance of each node. Children come before their groups."""
    paths: dict[Mesh | Group, list[Pose]] = {}

    def visit(node: Mesh | Group, path: list[Pose]) -> None:
        for child, pose in node.links if isinstance(node, Group) else ():
            if child not in paths:
                visit(child, [pose, *path])
        paths[node] = path

    visit(root, [])
    return paths


def write_array(file: BinaryIO, kind: str, numbers: Iterable[float]) -> None:
    data = array(kind, numbers).tobytes()
    file.write(struct.pack("<Q", len(data)) + data + bytes(-len(data) % 8))


def write(scene: Scene, file: BinaryIO) -> None:
    paths = first_paths(scene.root)
    meshes = [node for node in paths if isinstance(node, Mesh)]
    groups = [node for node in paths if isinstance(node, Group)]
    numbers = {node: number for number, node in enumerate([*meshes, *groups])}
    offset = -scene.radius  # Far enough to leave the bounding sphere of every ancestor.
    if groups:
        part, pose = groups[0].links[0]
        assert isinstance(part, Mesh)
        moved = replace(pose, translation=add(pose.translation, (0, 0, offset)))
        probes = probe(part, [pose, *paths[groups[0]]]) + probe(part, [moved, *paths[groups[0]]])
    else:
        probes = probe(meshes[0], []) * 2

    closeup = (*scene.closeup_target, scene.closeup_distance)
    write_array(file, "d", (scene.radius, *closeup, offset, len(meshes), len(groups)))
    write_array(file, "f", grid_rays(scene.radius, 0))
    write_array(file, "f", grid_rays(scene.radius, 50))
    write_array(file, "f", probes)
    write_array(file, "f", (number for mesh in meshes for number in probe(mesh, paths[mesh])))
    for mesh in meshes:
        write_array(file, "f", mesh.positions)
        write_array(file, "f", mesh.normals)
        write_array(file, "I", mesh.indices)
    for group in groups:
        write_array(file, "I", (numbers[child] for child, _ in group.links))
        write_array(file, "d", (number for _, pose in group.links for number in (*pose.rotation, *pose.translation)))


if __name__ == "__main__":
    with open(sys.argv[2], "wb") as output:
        write(SCENES[sys.argv[1]](), output)
