"""The scenes that are made of tori: nested groups, one flat group, and one large mesh."""

from array import array
from math import cos, pi, sin, sqrt, tau

from model import Group, Mesh, Pose, Scene, Vector, add, with_length


def torus(around: int, across: int, tube: float, ripple: float) -> Mesh:
    """A torus that fits in the unit sphere."""
    positions = array("f")
    normals = array("f")
    indices = array("I")
    ring = 1 - tube * (1 + ripple)
    tube_angles = [tau * j / across for j in range(across)]
    for i in range(around):
        u = tau * i / around
        row = i * across
        next_row = (i + 1) % around * across
        for j, v in enumerate(tube_angles):
            thickness = tube * (1 + ripple * sin(23 * u) * cos(11 * v))
            outward = ring + thickness * cos(v)
            positions.extend((outward * cos(u), outward * sin(u), thickness * sin(v)))
            normals.extend((cos(v) * cos(u), cos(v) * sin(u), sin(v)))
            next_j = (j + 1) % across
            indices.extend((row + j, next_row + j, next_row + next_j, row + j, next_row + next_j, row + next_j))
    return Mesh(positions, normals, indices)


def part(number: int) -> Mesh:
    return torus(10, 5, 0.4 - 0.0015 * number, 0)


def turned(number: int, translation: Vector) -> Pose:
    """A pose whose rotation is arbitrary, but the same for the same number."""
    half_angle = (0.7 * number + 0.3) / 2
    axis = with_length((sin(number + 1), cos(2 * number + 1), 0.5), sin(half_angle))
    return Pose(translation, (*axis, cos(half_angle)))


def nested(depth: int) -> Scene:
    """Each level is a group with ten links to the level below."""
    node: Mesh | Group = part(0)
    first_part: Vector = (0, 0, 0)
    for level in range(1, depth + 1):
        group = Group()
        for index in range(10):
            z = (1 if index < 2 else 0.42) * (-1 if index % 2 else 1)
            direction = (sqrt(1 - z * z) * cos(index * pi / 4), sqrt(1 - z * z) * sin(index * pi / 4), z)
            group.links.append((node, turned(10 * level + index, with_length(direction, 1.9 * 2.9 ** (level - 1)))))
        first_part = group.links[0][1].apply(first_part)
        node = group
    return Scene(node, 2.9**depth, first_part, 30)


def flat() -> Scene:
    """A lattice of 50 by 50 by 40 parts in one group. Their order says nothing about where they are."""
    parts = [part(number) for number in range(100)]
    root = Group()
    for index in range(100_000):
        cell = index * 7919 % 100_000
        middle = (2.5 * (cell % 50 - 24.5), 2.5 * (cell // 50 % 50 - 24.5), 2.5 * (cell // 2500 - 19.5))
        jitter = (sin(3 * index), sin(5 * index), sin(7 * index))
        root.links.append((parts[index % len(parts)], turned(index, add(middle, jitter, 0.2))))
    return Scene(root, 102, (0, 0, 50), 30)


def scan() -> Scene:
    return Scene(torus(1000, 500, 0.35, 0.1), 1, (0.7, 0, 0.2), 0.6)
