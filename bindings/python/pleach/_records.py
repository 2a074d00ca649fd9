"""Plain values. The native module makes them by position, and reads them by name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ._types import ChangeKind, Color, Floats, Modifier, Vector

if TYPE_CHECKING:
    from ._native import Instance, Mesh, Subshape, Texture


@dataclass(frozen=True)
class Material:
    """How a surface looks, in the metallic-roughness model. A translucent colour makes it translucent.

    `two_sided` draws back faces, as sheets need. With `alpha_cutoff`, a texture cuts holes where its opacity is less.
    """

    color: Color = "#b8bdc6"
    metallic: float = 0.0
    roughness: float = 0.5
    name: str = ""
    emissive: Color = "black"
    two_sided: bool = False
    unlit: bool = False
    texture: Texture | None = None
    alpha_cutoff: float | None = None
    line_width: float = 1.5
    point_size: float = 4.0


@dataclass(frozen=True)
class Body:
    """One solid or sheet of a part. `face_materials` gives single faces a material, by their ids."""

    mesh: Mesh
    material: Material | Color | None = None
    name: str = ""
    id: int | None = None
    is_visible: bool = True
    face_materials: Mapping[int, Material | Color] = field(default_factory=dict)


@dataclass(frozen=True)
class Camera:
    """A camera. `field_of_view` is in degrees from bottom to top. An orthographic one shows the same height at its target."""

    eye: Vector
    target: Vector = (0.0, 0.0, 0.0)
    up: Vector = (0.0, 0.0, 1.0)
    projection: Literal["perspective", "orthographic"] = "perspective"
    field_of_view: float = 30.0


@dataclass(frozen=True)
class Light:
    """A light, which shines along the −z of its node. `cone` has the degrees between which a spot fades."""

    kind: Literal["directional", "point", "spot"] = "point"
    color: Color = "white"
    intensity: float = 1.0
    range: float | None = None
    cone: tuple[float, float] = (0.0, 45.0)


@dataclass(frozen=True, eq=False)
class Reading:
    """One fact of a measurement, in the document's unit, kilograms or degrees.

    It `is_approximate` if it comes from a mesh, for lack of exact geometry. `points` are the two between which it was taken.
    """

    name: str
    value: float
    text: str
    is_approximate: bool
    points: Floats | None = field(repr=False)

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class MassProperties:
    """A mass with its centre, and the 3×3 inertia about that."""

    mass: float
    center: Floats | None
    inertia: Floats
    is_approximate: bool


@dataclass(frozen=True)
class PartsRow:
    """A row of a parts list. `volume` and `mass` are those of one piece, and `instance` is the first of them."""

    item: int
    level: int
    quantity: int
    name: str
    number: str
    revision: str
    description: str
    material: str
    volume: float | None
    mass: float | None
    is_assembly: bool
    instance: Instance


@dataclass(frozen=True)
class Annotation:
    """A dimension, a note or a piece of PMI. `requirements` are the dimensions, tolerances and datums that it states."""

    id: tuple[int, int]
    name: str
    text: str
    is_hidden: bool
    requirements: list[dict[str, Any]]
    attached_to: list[Instance | Subshape]


@dataclass(frozen=True)
class Changes:
    """What has changed in a document, with the ids of the nodes and links that were added, changed or removed.

    With `everything`, anything may have changed, and no ids are listed.
    """

    kinds: frozenset[ChangeKind]
    node_ids: list[int]
    link_ids: list[int]
    everything: bool


@dataclass(frozen=True)
class Signal:
    """Input for a tool. After "cancel", any drag must be undone, and no release follows.

    The `source` of a press or a release is "left", "middle", "right", "wheel", or a key such as "KeyA". `value` has the notches
    of the wheel.
    """

    kind: Literal["move", "leave", "press", "release", "cancel"]
    source: str | None
    pixel: tuple[float, float] | None
    value: float
    modifiers: frozenset[Modifier]
