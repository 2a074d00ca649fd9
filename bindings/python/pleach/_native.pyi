# The docstrings here are copied from those in bindings/python/src by `./dev api`.

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Final, Literal, Self, TypeAlias, final, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._records import Annotation, Body, Camera, Changes, Light, MassProperties, Material, PartsRow, Reading
from ._tool import Tool
from ._types import (
    Backend,
    Button,
    Color,
    Floats,
    MeasureKind,
    Mode,
    Modifier,
    Pixels,
    Progress,
    Role,
    Scope,
    Side,
    Space,
    StrPath,
    SubshapeKind,
    Transform,
    Unit,
    UpAxis,
    Vector,
)

_Instances: TypeAlias = Instance | Iterable[Instance]
_Element: TypeAlias = Instance | Subshape
_Elements: TypeAlias = _Element | Iterable[_Element]
_Target: TypeAlias = Instance | Subshape | Node | Link | Document
_Targets: TypeAlias = _Target | Iterable[_Target]
_Bodies: TypeAlias = Mesh | Body | Iterable[Mesh | Body]

__all__ = [
    "VERSION",
    "Canvas",
    "Clash",
    "Context",
    "Document",
    "Drawing",
    "Edit",
    "Hit",
    "Hits",
    "Instance",
    "Link",
    "Mesh",
    "Node",
    "OpenGlRenderer",
    "Selection",
    "Subscription",
    "Subshape",
    "Texture",
    "View",
    "abandoned",
    "end_callbacks",
    "key_of_qt",
    "limit_threads",
    "open_file",
    "run_program",
    "sample",
]

VERSION: Final[str]

def abandoned() -> list[Path]:
    """The documents that a crash has left with unsaved work. `pleach.open` takes each path."""

def key_of_qt(key: int) -> str | None:
    """The name of the key that a `Qt.Key` stands for."""

def limit_threads(count: int) -> None:
    """Works on at most so many threads besides the calling one, in the whole process. The default is one for each
    core.
    """

def open_file(
    path: StrPath,
    recover: bool | None,
    is_copy: bool,
    unit: Unit | None,
    up: UpAxis | None,
    tolerance: float | None,
    angle_tolerance: float | None,
    folders: Sequence[StrPath],
    progress: Progress | None,
) -> Document:
    """Serves `pleach.open`."""

def end_callbacks() -> None:
    """Is called when Python begins to exit."""

def run_program(arguments: Sequence[str]) -> int:
    """Runs the `pleach` program, and returns its exit status."""

def sample() -> Document:
    """A new document with the sample car, whose four wheels are one wheel."""

@final
class Document:
    """A scene with its undo history and its file.

    `Document()` is empty and untitled, and `pleach.open` reads a file. Leaving a `with` block closes the document.
    After an exception, the unsaved work of a .pleach file is offered when that is next opened.
    """

    def __new__(cls, *, unit: Unit | None = None, up: UpAxis = "z") -> Self: ...
    @staticmethod
    def from_bytes(data: bytes) -> Document:
        """An untitled document from the bytes of a .pleach file, with their history."""
    def __enter__(self) -> Self: ...
    def __exit__(
        self, kind: type[BaseException] | None, _exception: BaseException | None, _traceback: TracebackType | None, /
    ) -> None: ...
    @property
    def path(self) -> Path | None:
        """The document's .pleach file. An imported model has none until it is saved."""
    @property
    def warnings(self) -> list[str]:
        """What was left out or repaired when the file was read."""
    @property
    def journal_error(self) -> str | None:
        """Why the journal has stopped, as on a full disk. Unsaved work would then not outlast a crash."""
    @property
    def is_modified(self) -> bool:
        """Whether the document has unsaved changes."""
    @property
    def is_closed(self) -> bool:
        """Whether the document has been closed."""
    @property
    def unit(self) -> Unit | None:
        """The unit of length, if the document has one."""
    @property
    def up(self) -> UpAxis:
        """The axis that points up."""
    @property
    def root(self) -> Instance:
        """The instance that contains all others."""
    @property
    def attributes(self) -> Mapping[str, Any]:
        """The attributes of the document itself."""
    @property
    def saved_views(self) -> list[str]:
        """The names of the saved views."""
    @property
    def undo_steps(self) -> list[str]:
        """The names of the steps that can be undone, starting with the next."""
    @property
    def redo_steps(self) -> list[str]:
        """The names of the steps that can be redone, starting with the next."""
    @property
    def selection(self) -> Selection:
        """The selection. Assigning to this replaces it."""
    @selection.setter
    def selection(self, value: _Elements) -> None: ...
    def save(self) -> None:
        """Saves the document with its history, to its own file."""
    def save_as(self, path: StrPath) -> None:
        """Saves the document with its history to a .pleach file, which becomes its own."""
    def export(
        self,
        path: StrPath,
        instances: _Instances | None = None,
        *,
        unit: Unit | None = None,
        up: UpAxis | None = None,
        tolerance: float | None = None,
        text: bool = False,
        attributes: bool = False,
        progress: Progress | None = None,
    ) -> list[Path]:
        """Writes the model, or some instances, in the format of the path's extension. Returns the files that were
        written.

        The formats are STEP, glTF, GLB, 3MF, STL, OBJ, PLY and .pleach. No export has the history or anything that
        was deleted. `unit` and `up` convert the model, `tolerance` meshes its exact solids again, `text` writes STL
        or PLY as text, and `attributes` also writes your own attributes. What the format cannot hold gives a
        `ModelWarning`.
        """
    def to_bytes(self, *, history: bool = True) -> bytes:
        """The bytes of a .pleach file. Without `history`, they hold nothing that was deleted or is unused."""
    def copy(self, instances: _Instances) -> Document:
        """A new document with copies of these instances, where they are in the world."""
    def close(self) -> None:
        """Closes the document, and gives up its unsaved work and its journal. A second call does nothing."""
    def find(self, path: str) -> Instance:
        """The instance at a path, such as "/Front axle/Left wheel/Bolt[2]"."""
    def parts(self) -> list[Instance]:
        """The instances of all parts, in the order of the tree. Hidden parts count, and construction geometry does
        not.
        """
    def walk(self) -> list[Instance]:
        """All instances, each before its children."""
    def nodes(self) -> list[Node]:
        """All nodes, each once however often it is used."""
    def node(self, id: int) -> Node:
        """The node with this id."""
    def link(self, id: int) -> Link:
        """The link with this id."""
    def world_transforms(self, instances: _Instances) -> Floats:
        """The n×4×4 matrices that place these instances in the world."""
    def transaction(self, name: str) -> Edit:
        """Opens a transaction, whose edits become one undo step of this name.

        Use it in a `with` block, which commits it, or rolls it back on an exception.
        """
    def undo(self) -> str | None:
        """Undoes the last step and returns its name, or None if there is none."""
    def redo(self) -> str | None:
        """Redoes the last undone step and returns its name, or None if there is none."""
    def jump_to(self, undo_steps: int) -> None:
        """Undoes or redoes until so many steps can be undone."""
    def limit_history(self, *, steps: int | None = None, size: int | None = None) -> None:
        """Keeps at most so many steps, in so many bytes, from now on. The default is any number in 1 GiB."""
    def clear_history(self) -> None:
        """Drops the history, and with it all that was deleted. This cannot be undone."""
    def refine(self, tolerance: float, *, angle_tolerance: float | None = None) -> None:
        """Meshes the exact solids again, to this greatest distance from their surfaces. This adds no undo step."""
    def _repr_mimebundle_(self, **_options: object) -> object:
        """Gives a notebook the viewer of `pleach.notebook`."""
    def subscribe(self, callback: Callable[[Changes], object]) -> Subscription:
        """Calls `callback` with the `Changes` after each transaction, undo, drag or change of the selection.

        The callback runs on the thread that made the change, and may only read the document. Its exception is
        raised by the call that made the change, which stays.
        """
    def pick(self, origin: Vector, direction: Vector) -> Hit | None:
        """The nearest hit of a ray, or None. Hidden and unpickable parts are not hit."""
    def pick_all(self, origin: Vector, direction: Vector) -> list[Hit]:
        """All hits of a ray, nearest first."""
    def pick_many(self, origins: ArrayLike, directions: ArrayLike) -> Hits:
        """The nearest hit of each of n rays. Both arrays are n×3, or one of them is a single vector for all rays."""
    def measure(self, first: _Element, second: _Element | None = None) -> dict[str, Reading]:
        """The facts of one instance or subshape, or between two, by their names and with the chief one first.

        A hole has "diameter" and "depth", a part "size_x" and "volume", two parallel faces "gap", and any two
        "least_distance".
        """
    def clashes(
        self,
        instances: _Instances | None = None,
        *,
        against: _Instances | None = None,
        clearance: float = 0.0,
        tolerance: float | None = None,
        progress: Progress | None = None,
    ) -> list[Clash]:
        """The pairs of parts that interfere, touch, or are apart by less than `clearance`.

        It checks all parts, those in `instances`, or those against the parts in `against`. `tolerance` is the
        greatest gap or overlap that is a contact, and by default 0.001 mm.
        """
    def parts_list(self, *, indented: bool = False) -> list[PartsRow]:
        """The bill of materials. `indented` lists each assembly above its contents."""
    def export_parts_list(self, path: StrPath, *, indented: bool = False) -> None:
        """Writes the bill of materials as CSV."""
    def annotations(self) -> list[Annotation]:
        """The dimensions, notes and PMI."""

@final
class Subscription:
    """Lasts until it is cancelled or its document is closed, whether or not this object is kept."""

    def cancel(self) -> None:
        """Ends the subscription. A second call does nothing."""

@final
class Selection:
    """The selected instances of a document, in order. It is live, and changing it adds no undo step.

    Its methods take an instance, a face, an edge or a vertex, or any number of those.
    """

    @property
    def active(self) -> Instance | None:
        """The instance that was selected last."""
    @property
    def subshapes(self) -> list[Subshape]:
        """The selected faces, edges and vertices. Their parts are items of the selection."""
    def set(self, items: _Elements) -> None:
        """Selects only these."""
    def add(self, items: _Elements) -> None:
        """Selects these too."""
    def remove(self, items: _Elements) -> None:
        """Deselects these."""
    def toggle(self, items: _Elements) -> None:
        """Selects those that are not selected, and deselects the others."""
    def clear(self) -> None:
        """Deselects everything."""
    def invert(self) -> None:
        """Selects what is not selected."""
    def select_all_uses(self) -> None:
        """Selects all other instances of the selected nodes too."""
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Instance]: ...
    @overload
    def __getitem__(self, index: int, /) -> Instance: ...
    @overload
    def __getitem__(self, index: slice, /) -> list[Instance]: ...
    def __contains__(self, item: object, /) -> bool: ...

@final
class Instance:
    """One use of a node, as the user sees it: one of the twenty bolts of a car.

    It stays the same instance through every edit, and is dead while it is deleted. Instances can be compared and
    hashed.
    """

    @property
    def document(self) -> Document:
        """The document that the instance belongs to."""
    @property
    def node(self) -> Node:
        """What this is an instance of. An edit of this instance alone may give it another node."""
    @property
    def link(self) -> Link | None:
        """The link that places the instance in its parent. The root has none."""
    @property
    def parent(self) -> Instance | None:
        """The instance that contains this one. The root has none."""
    @property
    def children(self) -> list[Instance]:
        """The instances directly inside this one."""
    @property
    def name(self) -> str:
        """The name of its link or, if that has none, of its node."""
    @property
    def path(self) -> str:
        """The path that `Document.find` takes, such as "/Front axle/Left wheel/Bolt[2]"."""
    @property
    def is_alive(self) -> bool:
        """False while the instance is deleted, and after its document is closed."""
    @property
    def is_visible(self) -> bool:
        """Whether neither the instance nor an ancestor is hidden in the document."""
    @property
    def material(self) -> Material | None:
        """The material that the instance is drawn with, or None if it has several or none."""
    @property
    def transform(self) -> Floats:
        """The 4×4 matrix that places the instance in its parent."""
    @property
    def world_transform(self) -> Floats:
        """The 4×4 matrix that places the instance in the world."""
    @property
    def bounds(self) -> Floats | None:
        """The least and the greatest corner of the box around it in the world, without what is hidden in it. None
        if that leaves nothing.
        """
    @property
    def area(self) -> float:
        """The area of all its faces. It is exact for exact solids."""
    @property
    def volume(self) -> float:
        """The volume of its solids. It is exact for exact solids."""
    @property
    def attributes(self) -> Mapping[str, Any]:
        """The attributes of this instance alone. Its node and its link have their own."""
    @property
    def faces(self) -> list[Subshape]:
        """The faces of a part."""
    @property
    def edges(self) -> list[Subshape]:
        """The edges of a part."""
    @property
    def vertices(self) -> list[Subshape]:
        """The vertices of a part, which are the ends of its edges."""
    def face(self, id: int, body: int | None = None) -> Subshape:
        """The face with this id, in the body with the id `body` or in the first that has it."""
    def edge(self, id: int, body: int | None = None) -> Subshape:
        """The edge with this id, in the body with the id `body` or in the first that has it."""
    def vertex(self, id: int, body: int | None = None) -> Subshape:
        """The vertex with this id, in the body with the id `body` or in the first that has it."""
    def mass_properties(self, *, by_volume: bool = False) -> MassProperties:
        """The mass in kilograms, its centre and its inertia.

        Each solid needs the attribute "pleach:density" in kg/m³, and the document a unit. With `by_volume`, the
        density is one.
        """
    def parts(self) -> list[Instance]:
        """The instances of parts in this one, in the order of the tree. Hidden parts count, and construction
        geometry does not.
        """
    def walk(self) -> list[Instance]:
        """This instance and all inside it, each before its children."""
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, _memo: object, /) -> Self: ...

@final
class Node:
    """A definition that all its uses share: a group, a part, a camera or a light."""

    @property
    def id(self) -> int:
        """A number that is the same after undo and after saving. `Document.node` takes it."""
    @property
    def name(self) -> str:
        """The node's name."""
    @property
    def kind(self) -> Literal["group", "part", "camera", "light"]:
        """ "group", "part", "camera" or "light"."""
    @property
    def children(self) -> list[Link]:
        """The links from this group to its children."""
    @property
    def uses(self) -> list[Link]:
        """The links that place this node."""
    @property
    def instances(self) -> list[Instance]:
        """All instances of this node."""
    @property
    def instance_count(self) -> int:
        """The number of its instances, without listing them."""
    @property
    def bodies(self) -> list[Body]:
        """The bodies of a part, in its own coordinates."""
    @property
    def camera(self) -> Camera | None:
        """The camera of a camera node, in its own coordinates."""
    @property
    def light(self) -> Light | None:
        """The light of a light node."""
    @property
    def attributes(self) -> Mapping[str, Any]:
        """The node's attributes, such as "pleach:part_number"."""
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, _memo: object, /) -> Self: ...

@final
class Link:
    """Places a node in a group, with a transform."""

    @property
    def id(self) -> int:
        """A number that is the same after undo and after saving. `Document.link` takes it."""
    @property
    def name(self) -> str:
        """The link's own name, which may be empty."""
    @property
    def parent(self) -> Node:
        """The group that holds the link."""
    @property
    def child(self) -> Node:
        """The node that the link places."""
    @property
    def transform(self) -> Floats:
        """The 4×4 matrix that places the child in the parent."""
    @property
    def role(self) -> Role:
        """ "model", "construction" or "annotation"."""
    @property
    def layers(self) -> int:
        """A bit for each of the 64 layers that the link is in."""
    @property
    def instances(self) -> list[Instance]:
        """The instances that the link places: one for each instance of its parent."""
    @property
    def attributes(self) -> Mapping[str, Any]:
        """The link's attributes."""
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, _memo: object, /) -> Self: ...

@final
class Subshape:
    """A face, an edge or a vertex of one instance of a part. Its geometry is in world coordinates."""

    @property
    def instance(self) -> Instance:
        """The part that this belongs to."""
    @property
    def kind(self) -> SubshapeKind:
        """ "face", "edge" or "vertex"."""
    @property
    def id(self) -> int:
        """The id, which is unique among those of its kind in its body."""
    @property
    def body(self) -> int:
        """The id of its body."""
    @property
    def shape(self) -> Literal["plane", "cylinder", "cone", "sphere", "torus", "line", "circle", "point", "other"]:
        """ "plane", "cylinder", "cone", "sphere" or "torus"; "line" or "circle"; "point"; or "other"."""
    @property
    def area(self) -> float | None:
        """The area of a face."""
    @property
    def length(self) -> float | None:
        """The length of an edge."""
    @property
    def radius(self) -> float | None:
        """The radius of something round."""
    @property
    def diameter(self) -> float | None:
        """The diameter of something round."""
    @property
    def origin(self) -> Floats | None:
        """The centre, a point of the axis or of the plane, the start of a line, or the place of a vertex."""
    @property
    def direction(self) -> Floats | None:
        """The direction of the axis or of a line, or the outward normal of a plane."""
    @property
    def is_concave(self) -> bool:
        """Whether a round face is hollow, as a hole is."""
    @property
    def is_approximate(self) -> bool:
        """Whether the geometry was fitted to a mesh, for lack of exact geometry."""
    @property
    def attributes(self) -> Mapping[str, Any]:
        """The attributes that this has in all uses of its part."""
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, _memo: object, /) -> Self: ...

@final
class Mesh:
    """Triangles, lines or points, which cannot be changed. Any number of parts can share a mesh.

    `vertices` is n×3, and `triangles` is m×3 and counter-clockwise from outside. `face_ids` has the id of each
    triangle's face, which picks and the selection then report, and the mesh has its triangles sorted by face.
    `edges` maps the id of each edge to the indices of its polyline. Pleach traces the faces and edges that it is
    not given.

    `normals`, `colors` and `uvs` are for each vertex. Without normals, a mesh is shaded flat, unless
    `crease_degrees` is given. It is then smooth but for sharper creases, where vertices are split.
    """

    def __new__(
        cls,
        vertices: ArrayLike,
        triangles: ArrayLike,
        *,
        face_ids: ArrayLike | None = None,
        edges: Mapping[int, ArrayLike] | None = None,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        crease_degrees: float | None = None,
    ) -> Self: ...
    @staticmethod
    def of_lines(vertices: ArrayLike, lines: ArrayLike, *, colors: ArrayLike | None = None) -> Mesh:
        """A mesh of lines. `lines` is m×2 indices of vertices."""
    @staticmethod
    def of_points(vertices: ArrayLike, *, colors: ArrayLike | None = None) -> Mesh:
        """A point cloud."""
    @staticmethod
    def box(size: Vector) -> Mesh:
        """A box around the origin. Its faces 0 to 5 point along −x, +x, −y, +y, −z and +z."""
    @staticmethod
    def cylinder(radius: float, height: float, slices: int = 32) -> Mesh:
        """A cylinder about z, around the origin."""
    @staticmethod
    def cone(radius: float, height: float, slices: int = 32) -> Mesh:
        """A cone about z, with its base on the origin."""
    @staticmethod
    def sphere(radius: float, slices: int = 32) -> Mesh:
        """A sphere around the origin."""
    @staticmethod
    def torus(radius: float, tube_radius: float, slices: int = 32) -> Mesh:
        """A torus about z, around the origin."""
    @property
    def vertices(self) -> Floats:
        """A copy of the n×3 positions."""
    @property
    def triangles(self) -> NDArray[np.uint32]:
        """A copy of the m×3 indices. A mesh of lines or points has none."""
    @property
    def lines(self) -> NDArray[np.uint32]:
        """A copy of the m×2 indices. A mesh of triangles or points has none."""
    @property
    def face_ids(self) -> NDArray[np.uint64]:
        """The id of each triangle's face, as given or as traced. A triangle that has no face gives 2⁶⁴ − 1."""
    @property
    def normals(self) -> Floats | None:
        """A copy of the n×3 normals, if there are any."""
    @property
    def colors(self) -> Pixels | None:
        """A copy of the n×4 sRGB bytes of the vertices, if they have colours."""
    @property
    def bounds(self) -> Floats | None:
        """The least and the greatest corner of the bounding box."""
    @property
    def is_exact(self) -> bool:
        """Whether the mesh has the exact geometry of a solid, as one from STEP does."""
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, _memo: object, /) -> Self: ...

@final
class Texture:
    """The image of a material, from h×w×4 or h×w×3 sRGB bytes. The texture coordinate (0, 0) is its top left
    corner.
    """

    def __new__(cls, pixels: ArrayLike) -> Self: ...
    @property
    def pixels(self) -> Pixels:
        """A copy of the h×w×4 bytes."""
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, _memo: object, /) -> Self: ...

@final
class Edit:
    """An open transaction, from `Document.transaction`. Its edits show at once, and each is made whole or not at
    all.

    A method that takes `instances` takes one or any number. Where an instance lies in a shared node,
    `scope="this_instance"` changes it alone, and `scope="all_uses"` changes it in every use of that node. A
    transform is a 4×4 matrix or a translation.
    """

    def __enter__(self) -> Self: ...
    def __exit__(
        self, kind: type[BaseException] | None, _exception: BaseException | None, _traceback: TracebackType | None, /
    ) -> None: ...
    @property
    def is_open(self) -> bool:
        """Whether the transaction has not ended yet."""
    def commit(self) -> None:
        """Makes the edits one undo step."""
    def roll_back(self) -> None:
        """Undoes the edits, and adds no step. It does nothing if the transaction has ended."""
    def add_part(self, name: str, bodies: _Bodies, material: Material | Color | None = None) -> Node:
        """Makes a part from a `Mesh` or a `Body`, or from several. Like every new node, it appears once it is
        placed.

        `material` is a `Material` or a colour, for the bodies that have none.
        """
    def add_group(self, name: str) -> Node:
        """Makes an empty group."""
    def add_camera(self, name: str, camera: Camera) -> Node:
        """Makes a camera node."""
    def add_light(self, name: str, light: Light) -> Node:
        """Makes a light node."""
    def set_camera(self, node: Node, camera: Camera) -> None:
        """Replaces the camera of a camera node."""
    def set_light(self, node: Node, light: Light) -> None:
        """Replaces the light of a light node."""
    def place(
        self,
        node: Node,
        transform: Transform | None = None,
        *,
        parent: Node | Instance | None = None,
        name: str | None = None,
    ) -> Link:
        """Places a node in all uses of a group, in one instance of a group, or else in the root. Placing a node
        again shares it.
        """
    def place_many(
        self, nodes: Node | Iterable[Node], transforms: ArrayLike, *, parent: Node | Instance | None = None
    ) -> NDArray[np.uint64]:
        """Places a node n times, or each of n nodes, by n×4×4 matrices or n×3 translations. Returns the ids of the
        links.
        """
    def replace_mesh(
        self, part: Instance, mesh: Mesh, *, body: int | None = None, scope: Scope = "this_instance"
    ) -> None:
        """Replaces the mesh of a part's first body, or of the body with this id. Selected faces stay selected if
        their ids do.
        """
    def set_bodies(self, part: Node, bodies: _Bodies) -> None:
        """Replaces all bodies of a part, in all its uses."""
    def move_vertices(
        self,
        part: Instance,
        indices: ArrayLike,
        transform: Transform,
        *,
        body: int | None = None,
        space: Space = "world",
        scope: Scope = "this_instance",
    ) -> None:
        """Deforms a part's mesh, by moving the vertices with these indices. This drops its exact geometry."""
    def translate(
        self, instances: _Instances, offset: Vector, *, space: Space = "world", scope: Scope = "this_instance"
    ) -> None:
        """Moves instances by an offset, along the axes of the "world", of their "parent" or their "local" ones."""
    def rotate(
        self,
        instances: _Instances,
        axis: Vector,
        degrees: float,
        *,
        center: Vector | None = None,
        space: Space = "world",
        scope: Scope = "this_instance",
    ) -> None:
        """Turns instances about an axis through `center`, or else through the origin of `space`."""
    def scale(
        self,
        instances: _Instances,
        factor: float | Vector,
        *,
        center: Vector | None = None,
        space: Space = "world",
        scope: Scope = "this_instance",
    ) -> None:
        """Scales instances by one factor or three, about `center` or else the origin of `space`."""
    def transform(
        self, instances: _Instances, transform: Transform, *, space: Space = "world", scope: Scope = "this_instance"
    ) -> None:
        """Applies a transform to instances, on top of where they are."""
    def set_pose(
        self, instances: _Instances, pose: Transform, *, space: Space = "world", scope: Scope = "this_instance"
    ) -> None:
        """Puts instances at a pose, wherever they are."""
    def set_transforms(self, link_ids: ArrayLike, transforms: ArrayLike) -> None:
        """Sets the transforms of n links by their ids, as `place_many` returns them."""
    def mate(
        self,
        moving: Subshape,
        fixed: Subshape,
        *,
        offset: float = 0.0,
        flip: bool = False,
        scope: Scope = "this_instance",
    ) -> Instance:
        """Moves the part of `moving` onto `fixed`: face to face, or on one axis or centre. Returns the instance
        that has moved.
        """
    def delete(self, instances: _Instances, *, scope: Scope = "this_instance") -> None:
        """Deletes instances, and each node that loses its last use."""
    def duplicate(self, instances: _Instances, *, copy: bool = False, scope: Scope = "this_instance") -> list[Instance]:
        """Adds another use of each instance's node, in the same place. With `copy`, it adds a copy of the node."""
    def group(self, instances: _Instances, name: str, *, scope: Scope = "this_instance") -> Instance:
        """Puts instances into a new group, and returns that. Nothing moves."""
    def ungroup(self, groups: _Instances, *, scope: Scope = "this_instance") -> list[Instance]:
        """Replaces groups by their children, and returns those. Nothing moves."""
    def reparent(self, instances: _Instances, parent: Instance, *, scope: Scope = "this_instance") -> None:
        """Puts instances into another group. Nothing moves."""
    def reorder(self, instances: _Instances, before: Instance | None = None, *, scope: Scope = "this_instance") -> None:
        """Puts instances before a sibling, or else last."""
    def make_unique(self, instances: _Instances) -> None:
        """Gives each instance a node of its own, so that edits of `instance.node` change it alone. Meshes stay
        shared.
        """
    def insert(self, source: Document, parent: Instance | None = None, *, scope: Scope = "this_instance") -> Instance:
        """Adds all of another document as one new group, converted to this document's unit and up axis."""
    def paste(
        self, source: Document, parent: Instance | None = None, *, scope: Scope = "this_instance"
    ) -> list[Instance]:
        """Adds the top-level instances of another document, such as one from `Document.copy`."""
    def purge(self) -> None:
        """Removes the nodes that are not placed, and the materials that are not used."""
    def rename(self, target: Instance | Node | Link, name: str, *, scope: Scope = "this_instance") -> None:
        """Renames a node, a link or an instance. An instance is renamed by its link, with this scope."""
    def set_visible(self, targets: _Targets, visible: bool) -> None:
        """Shows or hides instances, or all uses of nodes or links."""
    def show_all(self) -> None:
        """Shows all that is hidden."""
    def set_pickable(self, targets: _Targets, pickable: bool) -> None:
        """Sets whether picks can hit instances, nodes or links."""
    def set_material(self, targets: _Targets, material: Material | Color | None) -> None:
        """Gives a `Material` or a colour to instances, nodes, links or faces. None takes it away again.

        A face gets it in all uses of its part.
        """
    def replace_material(self, old: Material | Color, new: Material | Color) -> None:
        """Replaces a material wherever it is used."""
    def set_role(self, links: Link | Iterable[Link], role: Role) -> None:
        """Sets the role of links. Only "model" links are counted, measured and exported."""
    def set_layers(self, links: Link | Iterable[Link], layers: int) -> None:
        """Sets the layers of links, as a bit for each of 64."""
    def set_attribute(self, targets: _Targets, key: str, value: object) -> None:
        """Stores a value under a key such as "acme:thread", on the document or on instances, nodes, links or
        subshapes.

        A value is None, a number, text, bytes, a list or a dict of those, or a node, an instance or a subshape of
        this document.
        """
    def remove_attribute(self, targets: _Targets, key: str) -> None:
        """Removes an attribute, where there is one."""
    def set_unit(self, unit: Unit | None) -> None:
        """Corrects what the document's numbers measure. The numbers stay."""
    def set_up(self, up: UpAxis) -> None:
        """Corrects which axis points up. The coordinates stay."""
    def add_dimension(self, first: _Element, second: _Element | None = None) -> tuple[int, int]:
        """Adds the dimension that an engineer would draw for one subshape, or between two. Returns its id."""
    def add_note(self, text: str, on: _Element, at: Vector | None = None) -> tuple[int, int]:
        """Adds a text with a leader to an instance or a subshape, or to a point of it in the world. Returns its id."""
    def remove_annotation(self, id: tuple[int, int]) -> None:
        """Removes the annotation with this id."""
    def save_view(self, name: str, view: View) -> None:
        """Saves all that a view shows under a name, in place of any saved view of that name."""
    def remove_saved_view(self, name: str) -> None:
        """Removes the saved view of this name."""

@final
class Hit:
    """Where a pick has met a part."""

    @property
    def instance(self) -> Instance:
        """The instance of the part."""
    @property
    def subshape(self) -> Subshape | None:
        """The edge or vertex that was picked, or else the face that was hit."""
    @property
    def point(self) -> Floats:
        """The point, in the world."""
    @property
    def normal(self) -> Floats:
        """The surface's normal there."""
    @property
    def distance(self) -> float:
        """The distance along the ray."""
    @property
    def triangle(self) -> int | None:
        """The index of the triangle in the mesh of its body."""
    def wall_thickness(self) -> Reading | None:
        """The thickness of the solid's wall here, along the normal. None if this is no solid."""

@final
class Hits:
    """The nearest hit of each of many rays, as arrays. `hits[i]` is the `Hit` of one ray, or None."""

    @property
    def is_hit(self) -> NDArray[np.bool_]:
        """Whether each ray has hit."""
    @property
    def distances(self) -> Floats:
        """The distance along each ray, which is infinite for a miss."""
    @property
    def points(self) -> Floats:
        """The n×3 points, which are NaN for a miss."""
    @property
    def normals(self) -> Floats:
        """The n×3 normals, which are NaN for a miss."""
    @property
    def node_ids(self) -> NDArray[np.uint64]:
        """The id of each part's node, which is 0 for a miss."""
    @property
    def face_ids(self) -> NDArray[np.uint64]:
        """The id of each face. It is 2⁶⁴ − 1 for a miss, and for a mesh that was given no face ids."""
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Hit | None: ...

@final
class Clash:
    """Two parts that interfere, touch or come too close."""

    @property
    def kind(self) -> Literal["interference", "contact", "clearance"]:
        """ "interference", "contact" or "clearance"."""
    @property
    def parts(self) -> tuple[Instance, Instance]:
        """The two parts."""
    @property
    def distance(self) -> float:
        """The least distance, which is 0 unless the kind is "clearance"."""
    @property
    def points(self) -> Floats:
        """The closest point of each part. For an interference, both are one point inside the overlap."""
    @property
    def is_approximate(self) -> bool:
        """Whether a mesh without exact geometry decided the result."""

@final
class View:
    """A camera on a document, with input, picking and overlays. It needs no window.

    `size` is in device pixels. All other pixels are logical ones, from the top left.
    """

    def __new__(cls, document: Document, size: tuple[int, int] = ...) -> Self: ...
    @property
    def document(self) -> Document:
        """The document that the view shows."""
    @property
    def size(self) -> tuple[int, int]:
        """The width and the height in device pixels."""
    @property
    def camera(self) -> Camera:
        """The camera."""
    @camera.setter
    def camera(self, value: Camera) -> None: ...
    @property
    def mode(self) -> Mode:
        """The display mode."""
    @mode.setter
    def mode(self, value: Mode) -> None: ...
    @property
    def background(self) -> tuple[float, float, float, float]:
        """The colour of the background. It can also be set to the theme "dark" or "light"."""
    @background.setter
    def background(self, value: Color) -> None: ...
    @property
    def scene_lights(self) -> bool:
        """Whether the document's light nodes light the model, in place of the view's own lights."""
    @scene_lights.setter
    def scene_lights(self, value: bool) -> None: ...
    @property
    def overlays(self) -> frozenset[str]:
        """The built-in overlays that are shown. Change them as in `view.overlays |= {"balloons"}`."""
    @overlays.setter
    def overlays(self, value: Iterable[str]) -> None: ...
    @property
    def sections(self) -> list[tuple[Floats, Floats]]:
        """The point and the normal of each section plane, where the user may have dragged it."""
    @property
    def measurements(self) -> list[Reading]:
        """The measurements that the user has taken."""
    @property
    def hover(self) -> Hit | None:
        """What is under the pointer."""
    @property
    def needs_tick(self) -> bool:
        """Whether input is queued, or something is still moving or loading."""
    @property
    def needs_frame(self) -> bool:
        """Whether the picture has changed since it was last drawn."""
    def resize(self, size: tuple[int, int], scale_factor: float = 1.0) -> None:
        """Sets the size in device pixels, and how many of those make a logical pixel."""
    def look_from(self, side: Side) -> None:
        """Looks from a side, and fits the whole model. Only "iso" is in perspective."""
    def fit(self, instances: _Instances | None = None) -> None:
        """Fits instances, or else the whole model, into the picture without turning the camera."""
    def restore(self, name: str) -> None:
        """Shows the document's saved view of this name."""
    def project(self, point: Vector) -> tuple[float, float] | None:
        """The pixel of a point in the world, or None if that is behind the camera."""
    def ray(self, pixel: Vector) -> tuple[Floats, Floats]:
        """The origin and the direction of the ray through a pixel."""
    def pick(self, pixel: Vector, subshapes: SubshapeKind | Iterable[SubshapeKind] | None = None) -> Hit | None:
        """What the picture shows at a pixel. With "edge" or "vertex" among `subshapes`, one of those near the pixel
        wins.
        """
    def pick_region(self, pixels: ArrayLike, *, enclosed: bool = False, through: bool = False) -> list[Instance]:
        """The parts in the box between two pixels, or in the polygon of more. `enclosed` takes only those wholly
        inside, and `through` also those that others hide.
        """
    def hide(self, instances: _Instances) -> None:
        """Hides these instances in this view, in place of any others."""
    def isolate(self, instances: _Instances | None, *, ghost: bool = False) -> None:
        """Shows only these instances, or with `ghost` draws the rest faintly. None ends that."""
    def set_colors(self, colors: Mapping[Instance, Color]) -> None:
        """Gives instances a colour in this view, in place of any others."""
    def color_by(self, key: str | None) -> None:
        """Colours parts by the value of an attribute. None ends that."""
    def displace(self, transforms: Mapping[Instance, Transform]) -> None:
        """Moves instances in this view, by transforms in the world, in place of any others."""
    def explode(self, amount: float = 1.0) -> None:
        """Takes the assembly apart, from 0, assembled, to 1, fully apart."""
    def reset_appearance(self) -> None:
        """Ends all hiding, isolating, colouring, displacing and exploding."""
    def set_sections(self, planes: Iterable[tuple[Vector, Vector]], *, handles: bool = True) -> None:
        """Cuts the model with up to six planes, each a point and a normal. A plane keeps the side to which its
        normal points.
        """
    def set_labels(self, labels: Mapping[Instance, str] | Mapping[Subshape, str] | Mapping[_Element, str]) -> None:
        """Labels instances or subshapes with texts, in place of any others."""
    def mark_clashes(self, clashes: Clash | Iterable[Clash]) -> None:
        """Marks clashes on the model, in place of any others."""
    def set_gizmo(
        self,
        kind: Literal["translate", "rotate", "scale"] | None,
        *,
        scope: Scope = "this_instance",
        orientation: Literal["world", "local"] = "world",
        grid: float | None = None,
        degrees: float | None = None,
    ) -> None:
        """Gives the selection a gizmo, or with None takes it away. Each drag is one undo step. `grid` and `degrees`
        are steps to snap to.
        """
    def set_mating(self, scope: Scope | None) -> None:
        """Lets the user mate two parts by two clicks, with this scope. None ends that."""
    def set_measuring(self, kind: MeasureKind | None) -> None:
        """Lets the user take this kind of measurement by clicks. None ends that, and removes the measurements."""
    def set_selecting(self, kinds: Literal["part"] | SubshapeKind | Iterable[SubshapeKind] | None) -> None:
        """Sets what clicks select: "part", any of "face", "edge" and "vertex", or with None nothing."""
    def set_mouse(self, preset: Literal["default", "blender", "fusion", "onshape", "solidworks"]) -> None:
        """Makes the mouse navigate as in another program. By default, the right button orbits and the middle one
        pans.
        """
    def add_tool(self, tool: Tool) -> None:
        """Adds a `Tool`, which draws over the built-in overlays and gets input before them."""
    def remove_tool(self, tool: Tool) -> None:
        """Cancels any drag, and removes a tool."""
    def request_frame(self) -> None:
        """Asks for a frame, because a tool would now draw something else."""
    def pointer_move(self, pixel: Vector) -> None:
        """Queues a move of the pointer. Like all input, it is handled by the next `tick`."""
    def pointer_down(self, pixel: Vector, button: Button = "left") -> None:
        """Queues a press of a button."""
    def pointer_up(self, pixel: Vector, button: Button = "left") -> None:
        """Queues a release of a button."""
    def pointer_leave(self) -> None:
        """Queues that the pointer has left the view."""
    def wheel(self, notches: float, sideways: float = 0.0) -> None:
        """Queues a turn of the wheel by some notches. Positive is away from the user."""
    def key_down(self, key: str) -> None:
        """Queues a press of a key, by its name in the web's `KeyboardEvent.code`, such as "KeyA"."""
    def key_up(self, key: str) -> None:
        """Queues a release of a key."""
    def set_modifiers(self, modifiers: Modifier | Iterable[Modifier]) -> None:
        """Queues which of "shift", "ctrl", "alt" and "meta" are held."""
    def focus_lost(self) -> None:
        """Queues the loss of the keyboard's focus, which releases all keys and cancels any drag."""
    def set_waker(self, waker: Callable[[], object] | None) -> None:
        """Calls `waker` whenever input or a change of the view or the document needs a tick or a frame, for a
        widget of your own.
        """
    def tick(self) -> None:
        """Handles the queued input, and moves animations on."""
    def screenshot(self, path: StrPath | None = None, *, backend: Backend | None = None) -> Pixels:
        """All that the view shows, with its overlays, as h×w×4 sRGB bytes. It needs no display. `path` also writes
        a PNG file.
        """
    def picture(
        self,
        path: StrPath | None = None,
        *,
        size: tuple[int, int] | None = None,
        background: Color | None = None,
        backend: Backend | None = None,
    ) -> Pixels:
        """A picture for a report, of any size and without the grid, gizmos or the highlight, as h×w×4 sRGB bytes."""
    def drawing(
        self,
        *,
        paper: str | tuple[float, float] | None = None,
        scale: float | None = None,
        title: str = "",
        hidden_lines: bool = True,
        parts_list: bool = False,
    ) -> Drawing:
        """A vector drawing along the view's line of sight.

        `paper` is a name from "A4" to "A0", "Letter" or "Tabloid", or a size in millimetres. `scale` is by default
        the largest round one that fits.
        """
    def show(self, title: str = "Pleach", *, backend: Backend | None = None) -> None:
        """Shows the view in a window, and returns when that is closed. Other threads can use the document
        meanwhile.
        """

@final
class Drawing:
    """A vector drawing, from `View.drawing`."""

    @property
    def scale(self) -> float:
        """A length on the page, divided by that in the model."""
    def to_svg(self) -> str:
        """The text of an SVG file."""
    def to_pdf(self) -> bytes:
        """The bytes of a PDF file."""
    def save(self, path: StrPath) -> None:
        """Writes a .svg or a .pdf file."""

@final
class Canvas:
    """What `Tool.draw` draws on. It can be used only until that call returns.

    Pixels are logical ones from the top left, and points are in the world.
    """

    @property
    def document(self) -> Document:
        """The document, which can be read here and not changed."""
    @property
    def size(self) -> tuple[float, float]:
        """The width and the height of the picture."""
    @property
    def hover(self) -> Hit | None:
        """What is under the pointer."""
    @property
    def changes(self) -> Changes:
        """The changes to the document since the tool last drew."""
    def project(self, point: Vector) -> tuple[float, float] | None:
        """The pixel of a point, or None if that is behind the camera."""
    def world_transform(self, instance: Instance) -> Floats:
        """Where the view shows an instance, which it may have exploded or displaced."""
    def line(self, pixels: ArrayLike, color: Color, width: float = 1.5) -> None:
        """Draws a line through n×2 pixels."""
    def polygon(self, pixels: ArrayLike, color: Color) -> None:
        """Fills a convex polygon of n×2 pixels."""
    def circle(self, center: Vector, radius: float, color: Color, width: float | None = None) -> None:
        """Draws a circle around a pixel with a line of this width, or else fills it."""
    def text(
        self,
        text: str,
        pixel: Vector,
        color: Color | None = None,
        *,
        size: float | None = None,
        align: tuple[float, float] = ...,
    ) -> None:
        """Writes text. `align` is its point that lies at the pixel, from (0, 0) at its top left to (1, 1)."""
    def polyline(self, points: ArrayLike, color: Color, width: float = 1.5, *, on_top: bool = False) -> None:
        """Draws a line through n×3 points, in the scene or on top of it."""
    def mesh(
        self, mesh: Mesh, material: Material | Color, transform: Transform | None = None, *, on_top: bool = False
    ) -> None:
        """Draws a mesh with a `Material` or a colour, in the scene or on top of it."""
    def outline(self, instances: _Instances, color: Color) -> None:
        """Outlines instances, as the highlight does."""

@final
class Context:
    """What `Tool.handle` knows of its view. It can be used only until that call returns."""

    @property
    def document(self) -> Document:
        """The document, which can be changed here. A transaction may stay open from a press to its release."""
    @property
    def camera(self) -> Camera:
        """The view's camera. A new one takes effect when the call returns."""
    @camera.setter
    def camera(self, value: Camera) -> None: ...
    def pick(self, pixel: Vector) -> Hit | None:
        """What a click at a pixel would hit."""
    def project(self, point: Vector) -> tuple[float, float] | None:
        """The pixel of a point, or None if that is behind the camera."""
    def ray(self, pixel: Vector) -> tuple[Floats, Floats]:
        """The origin and the direction of the ray through a pixel."""
    def request_frame(self) -> None:
        """Asks for a frame, because the tool would now draw something else. Claiming a signal does so too."""

@final
class OpenGlRenderer:
    """Draws in the current OpenGL context, for `pleach.qt`. Unless it is closed, it leaves its objects to that
    context.
    """

    def __new__(cls, address_of: Callable[[bytes], int]) -> Self: ...
    def paint(self, view: View, framebuffer: int) -> None:
        """Draws a frame if one is due, and shows the last one in a framebuffer."""
    def close(self) -> None:
        """Frees the renderer's objects."""
