"""A process plant in metres. With 100,000 parts it has 40,132 meshes.

An area has 4 decks, and a deck has a floor, 4 walls and 25 skids. Of a skid's 100 parts, 40 have a mesh of their own
(pipes, beams, plates and a vessel, of 12 to 480 triangles), and 60 are bolts, flanges and valves that share 12 meshes.
Inside an area y is up.
"""

import math
import random
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count, cycle, islice, pairwise
from operator import mul

from model import Group, Mesh, Pose, Quaternion, Scene

Link = tuple[Mesh, Pose]
Outline = Sequence[tuple[float, float]]

PARTS = 100_000
SKID_SIDE = 6.0
SKIDS_IN_ROW = 5
DECK_SIDE = SKIDS_IN_ROW * SKID_SIDE
DECK_HEIGHT = 4.0
DECKS = 4
AREA_PITCH = DECK_SIDE + 4
PARTS_IN_AREA = 10_000
HALF = math.sqrt(0.5)
FROM_Z_TO_AXIS: list[Quaternion] = [(0, HALF, 0, HALF), (-HALF, 0, 0, HALF), (0, 0, 0, 1)]
FROM_Y_TO_Z: Quaternion = (HALF, 0, 0, HALF)


def lathe(profile: Outline, sides: int, is_round: bool = True) -> Mesh:
    """Turns (radius, z) pairs about z. The first and the last lie on the axis, so the solid is closed."""
    positions: list[float] = []
    normals: list[float] = []
    indices: list[int] = []
    for (r0, z0), (r1, z1) in pairwise(profile):
        first = len(positions) // 3
        length = math.hypot(r1 - r0, z1 - z0)
        outward = (z1 - z0) / length
        for side in range(sides):
            facing = (side + (0.5 if is_round else 1)) * math.tau / sides
            for corner in (side,) if is_round else (side, (side + 1) % sides):
                angle = (corner + 0.5) * math.tau / sides
                positions += r0 * math.cos(angle), r0 * math.sin(angle), z0
                positions += r1 * math.cos(angle), r1 * math.sin(angle), z1
                normals += (outward * math.cos(facing), outward * math.sin(facing), (r0 - r1) / length) * 2
            a, b = (2 * side, 2 * ((side + 1) % sides)) if is_round else (4 * side, 4 * side + 2)
            indices += (first + index for index in [a, b, b + 1] * (r0 > 0) + [a, b + 1, a + 1] * (r1 > 0))
    return Mesh(positions, array("f", normals), array("I", indices))


def prism(outline: Outline, cap: Sequence[tuple[int, ...]]) -> Mesh:
    """Extrudes a counter-clockwise outline from z = 0 to 1. `cap` cuts the outline into convex polygons."""
    faces = [([(*outline[i], 1.0) for i in polygon], (0.0, 0.0, 1.0)) for polygon in cap]
    faces += [([(*outline[i], 0.0) for i in reversed(polygon)], (0.0, 0.0, -1.0)) for polygon in cap]
    for a, b in pairwise([*outline, outline[0]]):
        normal = ((b[1] - a[1]) / math.dist(a, b), (a[0] - b[0]) / math.dist(a, b), 0.0)
        faces.append(([(*a, 0.0), (*b, 0.0), (*b, 1.0), (*a, 1.0)], normal))
    positions: list[float] = []
    normals: list[float] = []
    indices: list[int] = []
    for corners, normal in faces:
        indices += (len(positions) // 3 + i for last in range(2, len(corners)) for i in (0, last - 1, last))
        positions += (number for corner in corners for number in corner)
        normals += normal * len(corners)
    return Mesh(positions, array("f", normals), array("I", indices))


BOX = prism([(0, 0), (1, 0), (1, 1), (0, 1)], [(0, 1, 2, 3)])
HALF_BEAM = [(-0.5, -0.5), (0.5, -0.5), (0.5, -0.4), (0.05, -0.4), (0.05, 0.4), (0.5, 0.4)]
BEAM = prism(HALF_BEAM + [(-x, -y) for x, y in HALF_BEAM], [(0, 1, 2, 3, 10, 11), (3, 4, 9, 10), (6, 7, 8, 9, 4, 5)])
PIPES = [lathe([(0, 0), (1, 0), (1, 1), (0, 1)], sides) for sides in (12, 16, 24, 32)]
HEAD = [(math.sin(step * math.pi / 10), 0.5 - 0.5 * math.cos(step * math.pi / 10)) for step in range(6)]
VESSELS = [lathe(HEAD + [(r, height - z) for r, z in reversed(HEAD)], 24) for height in (3, 4, 5)]
BOLT = lathe([(0, -0.5), (0.08, -0.5), (0.08, 0.2), (0.16, 0.2), (0.16, 0.35), (0, 0.35)], 6, is_round=False)
FLANGE = lathe([(0, -0.2), (2, -0.2), (2, 0.2), (1.2, 0.2), (1.1, 0.8), (0, 0.8)], 24)
VALVE = lathe([(0, -4), (2, -4), (2, -3.6), (1.1, -3.6), (1.7, -2), (1.1, -0.6), (2, -0.6), (2, -0.2), (0, -0.2)], 24)


def scaled(kind: str, shape: Mesh, *size: float) -> Mesh:
    return Mesh(array("f", map(mul, shape.positions, cycle(size))), shape.normals, shape.indices, kind)


@cache
def shared(kind: str, shape: Mesh, size: float) -> Mesh:
    return scaled(kind, shape, size)


def place(at: Sequence[float], axis: int = 2) -> Pose:
    return Pose((round(at[0], 4), round(at[1], 4), round(at[2], 4)), FROM_Z_TO_AXIS[axis])


def skid_links(rng: random.Random) -> Iterator[Link]:
    size = rng.uniform(0.3, 0.65)
    yield scaled("Vessel", rng.choice(VESSELS), size), place((rng.uniform(1, 4), 0, rng.uniform(1, 4)), 1)
    for _ in range(6):
        radius = rng.choice((0.025, 0.04, 0.05, 0.08))
        at = [rng.uniform(0.3, 1), rng.uniform(0.3, 0.8), rng.uniform(0.3, 1)]
        yield shared("Valve", VALVE, radius), place(at)
        yield shared("Flange", FLANGE, radius), place(at)
        for angle in (bolt * math.tau / 8 for bolt in range(8)):
            hole = (at[0] + 1.6 * radius * math.cos(angle), at[1] + 1.6 * radius * math.sin(angle), at[2])
            yield shared("Bolt", BOLT, radius), place(hole)
        for axis, max_length in (2, 2.4), (1, 3.0), (0, 4.9), (2, 2.4):
            length = rng.uniform(0.2, max_length)
            yield scaled("Pipe", rng.choice(PIPES), radius, radius, length), place(at, axis)
            at[axis] += length
    for axis in [0, 1, 2] * 3 + [1]:
        at = [rng.uniform(0, SKID_SIDE), rng.uniform(0, 3.5), rng.uniform(0, SKID_SIDE)]
        at[axis] = 0
        width = rng.uniform(0.08, 0.25)
        length = rng.uniform(0.7, 0.95) * (DECK_HEIGHT if axis == 1 else SKID_SIDE)
        yield scaled("Beam", BEAM, width, width, length), place(at, axis)
    for _ in range(5):
        plate = scaled("Plate", BOX, rng.uniform(0.2, 2), 0.01, rng.uniform(0.2, 2))
        yield plate, place((rng.uniform(0, 4), rng.uniform(0, 3), rng.uniform(0, 4)))


def floor_and_wall_links(has_roof: bool) -> Iterator[Link]:
    for y in (-0.1, DECK_HEIGHT - 0.1) if has_roof else (-0.1,):
        yield scaled("Floor", BOX, DECK_SIDE, 0.1, DECK_SIDE), place((0, y, 0))
    for at, height in (-0.1, DECK_HEIGHT - 0.1), (DECK_SIDE, 1.1):  # Two walls are parapets, to see in over.
        yield scaled("Wall", BOX, 0.1, height, DECK_SIDE), place((at, 0, 0))
        yield scaled("Wall", BOX, DECK_SIDE, height, 0.1), place((0, 0, at))


def add_group(parent: Group, pose: Pose) -> Group:
    group = Group()
    parent.links.append((group, pose))
    return group


def part_links(root: Group, pose_of_area: Callable[[int], Pose]) -> Iterator[tuple[Group, Link]]:
    """Yields parts without end, each with its group. A group is added to the plant when its first part comes."""
    rng = random.Random(1)
    for number in count():
        area = add_group(root, pose_of_area(number))
        for level in range(DECKS):
            deck = add_group(area, Pose((0, level * DECK_HEIGHT, 0)))
            yield from ((deck, link) for link in floor_and_wall_links(has_roof=level == DECKS - 1))
            for index in range(SKIDS_IN_ROW**2):
                skid = add_group(deck, Pose((index % SKIDS_IN_ROW * SKID_SIDE, 0, index // SKIDS_IN_ROW * SKID_SIDE)))
                yield from ((skid, link) for link in skid_links(rng))


def plant_of(parts: int, pose_at: Callable[[float, float], Pose]) -> Group:
    """The areas lie on a square grid. `pose_at` places one by its distances along and across the rows."""
    areas_in_row = math.ceil(math.sqrt(parts / PARTS_IN_AREA))

    def pose_of_area(number: int) -> Pose:
        row, column = divmod(number, areas_in_row)
        return pose_at(column * AREA_PITCH, row * AREA_PITCH)

    root = Group()
    for group, link in islice(part_links(root, pose_of_area), parts):
        group.links.append(link)
    return root


def plant() -> Scene:
    """With z up, and its middle at the origin."""
    root = plant_of(PARTS, lambda along, across: Pose((along - 66, 49 - across, -8), FROM_Y_TO_Z))
    # The close-up stands on the top deck of an area in the middle row, and looks across the plant.
    return Scene(root, 84, (20, 3, 4.7), 6)
