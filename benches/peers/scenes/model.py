"""The meshes and groups of a scene, before they are written to its file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]  # x, y, z, w


def add(a: Vector, b: Vector, factor: float = 1) -> Vector:
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def with_length(a: Vector, length: float) -> Vector:
    return add((0, 0, 0), a, length / math.hypot(*a))


@dataclass(frozen=True)
class Pose:
    """A rotation, followed by a translation."""

    translation: Vector = (0, 0, 0)
    rotation: Quaternion = (0, 0, 0, 1)

    def rotate(self, vector: Vector) -> Vector:
        axis = self.rotation[:3]
        return add(vector, cross(axis, add(cross(axis, vector), vector, self.rotation[3])), 2)

    def apply(self, point: Vector) -> Vector:
        return add(self.rotate(point), self.translation)


@dataclass(frozen=True, eq=False)
class Mesh:
    """Counter-clockwise triangles. Positions and normals have three numbers for each vertex."""

    positions: Sequence[float]
    normals: Sequence[float]
    indices: Sequence[int]
    kind: str = "Part"


@dataclass(eq=False)
class Group:
    links: "list[tuple[Mesh | Group, Pose]]" = field(default_factory=list)


@dataclass(frozen=True)
class Scene:
    root: Mesh | Group
    radius: float  # Of a sphere about the origin that holds everything.
    closeup_target: Vector
    closeup_distance: float
