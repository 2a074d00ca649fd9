"""Opening files."""

import os
import warnings
from collections.abc import Iterable

from . import _native
from ._errors import ModelWarning, UnsavedWorkError
from ._native import Document
from ._types import Progress, StrPath, Unit, UpAxis


def open(
    path: StrPath,
    *,
    recover: bool | None = None,
    copy: bool = False,
    unit: Unit | None = None,
    up: UpAxis | None = None,
    tolerance: float | None = None,
    angle_tolerance: float | None = None,
    allow_folders: StrPath | Iterable[StrPath] = (),
    progress: Progress | None = None,
) -> Document:
    """Opens a .pleach document, or imports STEP, glTF, GLB, 3MF, STL, OBJ or PLY as an untitled one.

    If a crash has left unsaved work, this raises `UnsavedWorkError`, unless `recover` says to take that work or to give it up.
    `copy` reads the file as it was saved into an untitled document, with no lock and no journal.

    The other options are for imports. `unit` and `up` say what a file does not. `tolerance` is how far the triangles of exact
    solids may be from their surfaces, and `angle_tolerance` by how many degrees their curves may turn from point to point. A model
    may refer to files in its own folder and in `allow_folders`. `progress` is called with the finished fraction.
    """
    folders = [allow_folders] if isinstance(allow_folders, str | os.PathLike) else list(allow_folders)

    def open_it(recover: bool | None) -> Document:
        document = _native.open_file(path, recover, copy, unit, up, tolerance, angle_tolerance, folders, progress)
        for warning in document.warnings:
            warnings.warn(f"{path}: {warning}", ModelWarning, stacklevel=3)
        return document

    try:
        return open_it(recover)
    except UnsavedWorkError as error:
        error._open = open_it
        error.add_note("Open it with recover=True to take that work, or with recover=False to give it up.")
        raise
