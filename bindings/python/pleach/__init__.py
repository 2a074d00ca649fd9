"""The scene and document core for CAD-style applications.

    import pleach
    document = pleach.open("gearbox.step")
    with document.transaction("Move") as edit:
        edit.translate(document.find("/Cover"), (0, 0, 50))
    pleach.show(document)

`Document` holds a model with its undo history, `Edit` changes it, and `View` shows it. `pleach.qt` has a widget for PySide6,
and `pleach.notebook` one for Jupyter.
"""

import atexit

from . import _native
from ._errors import (
    ArgumentError,
    Error,
    FileError,
    MissingFileError,
    ModelWarning,
    NotFoundError,
    RenderError,
    StateError,
    UnsavedWorkError,
)
from ._files import open
from ._native import (
    Canvas,
    Clash,
    Context,
    Document,
    Drawing,
    Edit,
    Hit,
    Hits,
    Instance,
    Link,
    Mesh,
    Node,
    Selection,
    Subscription,
    Subshape,
    Texture,
    View,
    abandoned,
    limit_threads,
    sample,
)
from ._records import Annotation, Body, Camera, Changes, Light, MassProperties, Material, PartsRow, Reading, Signal
from ._showing import render, show, to_document
from ._tool import Tool

__version__: str = _native.VERSION

__all__ = [
    "Annotation",
    "ArgumentError",
    "Body",
    "Camera",
    "Canvas",
    "Changes",
    "Clash",
    "Context",
    "Document",
    "Drawing",
    "Edit",
    "Error",
    "FileError",
    "Hit",
    "Hits",
    "Instance",
    "Light",
    "Link",
    "MassProperties",
    "Material",
    "Mesh",
    "MissingFileError",
    "ModelWarning",
    "Node",
    "NotFoundError",
    "PartsRow",
    "Reading",
    "RenderError",
    "Selection",
    "Signal",
    "StateError",
    "Subscription",
    "Subshape",
    "Texture",
    "Tool",
    "UnsavedWorkError",
    "View",
    "abandoned",
    "limit_threads",
    "open",
    "render",
    "sample",
    "show",
    "to_document",
]

atexit.register(_native.end_callbacks)
