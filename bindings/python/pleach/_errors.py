"""The exceptions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._native import Document


class Error(Exception):
    """Any error of Pleach. The call has changed nothing.

    `code` names the kind, such as "dead_instance", and stays the same in every release.
    """

    code: str = "internal"


class ArgumentError(Error, ValueError):
    """An argument is not finite, has the wrong shape, is out of its range, or belongs to another document."""


class NotFoundError(Error, LookupError):
    """Nothing has this id, name or path, or the instance was deleted."""


class StateError(Error, RuntimeError):
    """The call is not possible now, as on a closed document, or inside a transaction or a callback."""


class FileError(Error, OSError):
    """A file cannot be read or written, is damaged, or is open elsewhere."""


class MissingFileError(FileError, FileNotFoundError):
    """The file or its folder does not exist."""


class UnsavedWorkError(FileError):
    """A crash has left work on this file that was never saved. It stays until it is recovered or discarded.

    `steps` has the names of its undo steps, starting with the last.
    """

    steps: list[str]
    _open: Callable[[bool], Document]

    def recover(self) -> Document:
        """Opens the work. The file changes only at the next save."""
        return self._open(True)

    def discard(self) -> Document:
        """Gives up the work, and opens the file."""
        return self._open(False)


class RenderError(Error, RuntimeError):
    """There is no driver or no display, or drawing has failed."""


class ModelWarning(UserWarning):
    """Something was left out or repaired when a model was read, written or converted."""


_CODES: dict[type[Error], str] = {
    ArgumentError: "invalid_argument foreign",
    NotFoundError: "not_found dead_instance",
    StateError: "closed reentered expired transaction_open transaction_over",
    FileError: "io damaged unsupported locked file_changed untitled",
    MissingFileError: "no_such_file",
    UnsavedWorkError: "unsaved_work",
    RenderError: "unavailable render device_lost",
}


def error_of(code: str, message: str) -> Error:
    error = next((kind for kind, codes in _CODES.items() if code in codes.split()), Error)(message)
    error.code = code
    return error
