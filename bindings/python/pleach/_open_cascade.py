"""Converts the shapes and assemblies of build123d and CadQuery, which both stand on Open CASCADE.

Each distinct shape goes through STEP by itself, which keeps its exact faces. The tree is walked here, because the libraries' own
exporters give all uses of a shared shape one name and one colour.
"""

import importlib
import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from . import _files
from ._errors import ArgumentError, ModelWarning
from ._native import Document, Edit, Node
from ._records import Material

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

Rgba = tuple[float, float, float, float]


@dataclass(frozen=True)
class Use:
    """A node in its parent."""

    node: Node
    name: str
    matrix: tuple[tuple[float, ...], ...]
    color: Rgba | None


def convert(model: Any) -> Document:
    document = Document(unit="mm")
    with document.transaction("Convert") as edit, tempfile.TemporaryDirectory() as folder, _quiet_in_millimetres():
        converter = Converter(edit, Path(folder) / "shape.step")
        use = converter.convert(model)
        if use is None:
            raise ArgumentError(f"the {type(model).__name__} is empty")
        converter.place(use, None)
        edit.rename(document.root, use.name)
    return document


class Converter:
    def __init__(self, edit: Edit, file: Path) -> None:
        self.edit = edit
        self.file = file
        self.parts: dict[int, list[tuple[Any, Node | None]]] = {}
        self.groups: dict[tuple[Use, ...], Node] = {}
        self.sheets: set[Node] = set()

    def convert(self, model: Any) -> Use | None:
        if hasattr(model, "loc") and hasattr(model, "children"):  # An assembly of CadQuery.
            return self._assembly(model)
        if hasattr(model, "vals"):  # A workplane or a sketch of CadQuery.
            uses = [use for shape in _shapes_of(model) if (use := self.convert(shape))]
            return uses[0] if len(uses) == 1 else self._group(type(model).__name__, uses, np.eye(4), None)
        if hasattr(model, "_obj"):  # A builder of build123d.
            return None if model._obj is None else self.convert(model._obj)
        if isinstance(model, list | tuple):
            return self._group("Shapes", [use for each in model if (use := self.convert(each))], np.eye(4), None)
        if getattr(model, "is_empty", False) is True:
            return None
        shape = getattr(model, "wrapped", model)
        if not hasattr(shape, "TShape"):
            raise TypeError(f"expected a shape or an assembly, not {type(model).__name__}")
        name, color = getattr(model, "label", ""), _rgba(getattr(model, "color", None))
        if children := getattr(model, "children", ()) or _shared_pieces(shape):
            uses = [use for child in children if (use := self.convert(child))]
            return self._group(name or "Assembly", uses, _matrix(shape.Location()), color)
        node = self._part(
            name or type(model).__name__.removeprefix("TopoDS_"), shape.Located(_ocp("TopLoc").TopLoc_Location())
        )
        return node and Use(node, name or node.name, _rows(_matrix(shape.Location())), color)

    def place(self, use: Use, parent: Node | None) -> None:
        link = self.edit.place(
            use.node, use.matrix, parent=parent, name=None if use.name == use.node.name else use.name
        )
        if use.color:
            self.edit.set_material(link, Material(use.color, two_sided=use.node in self.sheets))

    def _assembly(self, assembly: Any) -> Use | None:
        matrix, color = _matrix(assembly.loc.wrapped), _rgba(assembly.color)
        # CadQuery gives an unnamed assembly a UUID.
        name = ("Assembly" if assembly.children else "Part") if UUID.fullmatch(assembly.name) else assembly.name
        own = None
        if assembly.obj is not None:
            known = len(self.parts)
            own = self.convert(assembly.obj)
            if own and len(self.parts) > known:
                self.edit.rename(own.node, name)
        if own and not assembly.children:
            return Use(own.node, name, _rows(matrix @ own.matrix), color or own.color)
        uses = [replace(own, name=name)] if own else []
        uses += [use for child in assembly.children if (use := self.convert(child))]
        return self._group(name, uses, matrix, color)

    def _group(self, name: str, uses: list[Use], matrix: Any, color: Rgba | None) -> Use | None:
        if not uses:
            return None
        if (group := self.groups.get(tuple(uses))) is None:
            group = self.groups[tuple(uses)] = self.edit.add_group(name)
            for use in uses:
                self.place(use, group)
            if any(use.node in self.sheets for use in uses):
                self.sheets.add(group)
        return Use(group, name, _rows(matrix), color)

    def _part(self, name: str, shape: Any) -> Node | None:
        alike = self.parts.setdefault(hash(shape), [])
        if found := [node for known, node in alike if known.IsEqual(shape)]:
            return found[0]
        node = self._import(name, shape)
        alike.append((shape, node))
        return node

    def _import(self, name: str, shape: Any) -> Node | None:
        step = _ocp("STEPControl")
        writer = step.STEPControl_Writer()
        done = _ocp("IFSelect").IFSelect_ReturnStatus.IFSelect_RetDone
        if (
            writer.Transfer(shape, step.STEPControl_StepModelType.STEPControl_AsIs) != done
            or writer.Write(str(self.file)) != done
        ):
            warnings.warn(f"{name} is empty or cannot be written as STEP, and is left out", ModelWarning, stacklevel=2)
            return None
        with _files.open(self.file, copy=True) as imported:
            pieces = [(own.node.bodies, own.world_transform) for own in imported.walk() if own.node.kind == "part"]
            is_sheet = imported.root.volume == 0
        if not pieces:
            return None
        if all((matrix == np.eye(4)).all() for _, matrix in pieces):
            node = self.edit.add_part(
                name, [replace(body, id=None, name="") for bodies, _ in pieces for body in bodies]
            )
        else:
            node = self.edit.add_group(name)
            for bodies, matrix in pieces:
                self.edit.place(self.edit.add_part(name, bodies), matrix, parent=node)
        if is_sheet:
            self.sheets.add(node)
        return node


def _shapes_of(model: Any) -> list[Any]:
    """The shapes and sketches of a sketch or a workplane of CadQuery. A workplane that has none shows its last solid."""
    if hasattr(model, "_faces"):
        return list(model)
    shapes = [own for own in model.vals() if hasattr(own, "_faces") or hasattr(getattr(own, "wrapped", None), "TShape")]
    if not shapes:
        with suppress(ValueError):
            return [model.findSolid()]
    return shapes


def _shared_pieces(shape: Any) -> list[Any]:
    """The pieces of a compound, if some are the same shape in other places. Any other compound is one part."""
    if shape.ShapeType() != _ocp("TopAbs").TopAbs_ShapeEnum.TopAbs_COMPOUND:
        return []
    pieces, iterator = [], _ocp("TopoDS").TopoDS_Iterator(shape, True, False)
    while iterator.More():
        pieces.append(iterator.Value())
        iterator.Next()
    nowhere = _ocp("TopLoc").TopLoc_Location()
    return pieces if len({hash(piece.Located(nowhere)) for piece in pieces}) < len(pieces) else []


def _ocp(module: str) -> Any:
    return importlib.import_module(f"OCP.{module}")


def _matrix(location: Any) -> Any:
    transform = location.Transformation()
    return np.array([[transform.Value(row, column) for column in range(1, 5)] for row in range(1, 4)] + [[0, 0, 0, 1]])


def _rows(matrix: Any) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, matrix.tolist()))


def _rgba(color: Any) -> Rgba | None:
    if color is None:
        return None
    linear = color.wrapped.GetRGB()
    encode = _ocp("Quantity").Quantity_Color.Convert_LinearRGB_To_sRGB_s
    red, green, blue = (min(1.0, encode(value)) for value in (linear.Red(), linear.Green(), linear.Blue()))
    return red, green, blue, color.wrapped.Alpha()


@contextmanager
def _quiet_in_millimetres() -> Iterator[None]:
    """Open CASCADE keeps its units and its chatter in global settings, which are put back afterward."""
    message, settings = _ocp("Message"), _ocp("Interface").Interface_Static
    _ocp("STEPControl").STEPControl_Controller.Init_s()
    units = {key: settings.CVal_s(key) for key in ("xstep.cascade.unit", "write.step.unit")}
    levels = [(printer, printer.GetTraceLevel()) for printer in message.Message.DefaultMessenger_s().Printers()]
    try:
        for key in units:
            settings.SetCVal_s(key, "MM")
        for printer, _ in levels:
            printer.SetTraceLevel(message.Message_Gravity.Message_Fail)
        yield
    finally:
        for key, unit in units.items():
            settings.SetCVal_s(key, unit)
        for printer, level in levels:
            printer.SetTraceLevel(level)
