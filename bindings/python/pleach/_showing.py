"""Showing and rendering any model."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from . import _files, _open_cascade, _trimesh
from ._native import Document, Instance, Mesh, Selection, View
from ._types import Backend, Color, Mode, Pixels, Side, StrPath

if TYPE_CHECKING:
    from .notebook import Viewer


def to_document(model: object) -> Document:
    """A model as a document, with its names, colours, sharing and exact faces.

    It takes a path, an `Instance`, a `Mesh`, a mesh, scene or point cloud of trimesh, a shape, builder or assembly of build123d or
    CadQuery, or a list of those. A document is returned as it is.
    """
    if isinstance(model, Document):
        return model
    if isinstance(model, str | os.PathLike):
        return _files.open(model, copy=True)
    if isinstance(model, Selection | Iterator):
        model = list(model)
    each = model if isinstance(model, list | tuple) else [model]
    instances = [own for own in each if isinstance(own, Instance)]
    if each and len(instances) == len(each) and all(own.document is instances[0].document for own in instances):
        return instances[0].document.copy(instances)
    if "trimesh" in _libraries_of(model):
        document = _trimesh.convert(model)
    elif each and all(_libraries_of(own) & {"build123d", "cadquery", "OCP"} for own in each):
        document = _open_cascade.convert(model)
    elif isinstance(model, Mesh):
        document = Document()
        with document.transaction("Convert") as edit:
            edit.place(edit.add_part("Mesh", model))
    elif isinstance(model, list | tuple):
        parts = [to_document(own) for own in model]
        document = Document(unit=next((own.unit for own in parts if own.unit), None), up=parts[0].up if parts else "z")
        with document.transaction("Convert") as edit:
            for own in parts:
                edit.paste(own)
    else:
        raise TypeError(
            f"expected a document, a path, or a model of trimesh, build123d or CadQuery, not {type(model).__name__}"
        )
    document.clear_history()
    return document


def _libraries_of(model: object) -> set[str]:
    """A class of another library can only have come from that library, so none is imported to ask."""
    return {kind.__module__.partition(".")[0] for kind in type(model).__mro__}


def render(
    model: object,
    path: StrPath | None = None,
    *,
    size: tuple[int, int] = (800, 600),
    side: Side | None = None,
    mode: Mode = "shaded_with_edges",
    background: Color | None = None,
    backend: Backend | None = None,
) -> Pixels:
    """A picture of anything that `to_document` takes, as height×width×4 sRGB bytes. It needs no display.

    `path` also writes a PNG file. For another camera, sections or overlays, use a `View`.
    """
    view = View(to_document(model), size)
    view.mode = mode
    if side is not None:
        view.look_from(side)
    return view.picture(path, background=background, backend=backend)


def show(
    model: object,
    *,
    title: str | None = None,
    size: tuple[int, int] = (1024, 640),
    backend: Backend | None = None,
    window: bool = False,
) -> "Viewer | None":
    """Shows a `View`, or anything that `to_document` takes.

    In a notebook, it displays a `pleach.notebook.Viewer` and returns it. Elsewhere, or with `window`, it opens a window and returns
    when that is closed. The right button orbits, the middle one pans, the wheel zooms, and the left button selects.
    """
    if _is_in_notebook() and not window:
        from .notebook import Viewer

        viewer = Viewer(model if isinstance(model, View) else to_document(model), height=size[1])
        viewer.show()
        return viewer
    view = model if isinstance(model, View) else View(to_document(model), size)
    file = model if isinstance(model, str | os.PathLike) else view.document.path
    view.show(title or (Path(file).name if file else view.document.root.name or "Pleach"), backend=backend)
    return None


def mime_bundle(document: Document) -> object:
    """How a notebook shows a document that is the value of a cell."""
    if document.is_closed or not _is_in_notebook():
        return None
    try:
        from .notebook import Viewer
    except ImportError as error:
        return {"text/plain": f"{document!r}\n{error}"}
    return Viewer(document)._repr_mimebundle_()


def _is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
