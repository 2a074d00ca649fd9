"""The browser's viewer as a widget for Jupyter. It needs the extra `notebook`."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

try:
    import anywidget
    import traitlets
    from IPython.core.getipython import get_ipython
    from IPython.display import display
except ModuleNotFoundError:
    raise ImportError("the viewer for notebooks needs anywidget: run `pip install anywidget`") from None

from ._errors import Error
from ._native import Document, Instance, Selection, Subshape, View
from ._records import Changes

_FOLDER = Path(__file__).parent / "_web"
if not _FOLDER.is_dir():
    raise ImportError("this build of Pleach has no viewer for notebooks: run `./dev web` before `pip install .`")
_WASM = (_FOLDER / "pleach.wasm.gzipped").read_bytes()
# IPython does not annotate it.
_display: Callable[..., object] = display


# ipywidgets has no types, so the second base tells type checkers what the first one is.
class Viewer(anywidget.AnyWidget, traitlets.HasTraits):
    """Shows a document, and follows its edits after each cell. The selection is the document's, in both directions.

    Of a `View`, it takes the document, the camera, the mode and the sections.
    """

    _esm = (_FOLDER / "widget.js").read_text("utf-8")
    _wasm = traitlets.Bytes(_WASM).tag(sync=True)
    _model = traitlets.Bytes().tag(sync=True)
    _name = traitlets.Unicode().tag(sync=True)
    _height = traitlets.Int().tag(sync=True)
    _look: Any = traitlets.Any().tag(sync=True)
    _selected: Any = traitlets.Any().tag(sync=True)

    def __init__(self, shown: Document | View, *, height: int = 480) -> None:
        document = shown.document if isinstance(shown, View) else shown
        super().__init__(
            _model=document.to_bytes(history=False),
            _name=f"{document.path.stem if document.path else document.root.name or 'Model'}.pleach",
            _height=height,
            _look=_look_of(shown) if isinstance(shown, View) else None,
            _selected=_listed(document.selection),
        )
        self.document = document
        self._is_model_stale = self._is_selection_stale = False
        self._shown_in_cell: int | None = None
        self._subscription = document.subscribe(self._note)
        self._shell = get_ipython()
        if self._shell:
            self._shell.events.register("post_execute", self._follow)
        self.observe(self._select, "_selected")

    @property
    def selection(self) -> Selection:
        """The document's selection."""
        return self.document.selection

    def show(self) -> None:
        """Displays the viewer. As the value of the same cell, it is not displayed again."""
        _display(self)
        self._shown_in_cell = self._shell.execution_count if self._shell else None

    def close(self) -> None:
        """Removes the viewer, and leaves its document open."""
        if self.comm is not None and hasattr(self, "_shell"):
            self._subscription.cancel()
            if self._shell:
                self._shell.events.unregister("post_execute", self._follow)
        super().close()

    def _ipython_display_(self) -> None:
        if not self._shell or self._shown_in_cell != self._shell.execution_count:
            data, metadata = self._repr_mimebundle_() or ({}, {})
            _display(data, metadata=metadata, raw=True)

    def __repr__(self) -> str:
        return repr(self.document)

    def _note(self, changes: Changes) -> None:
        self._is_model_stale |= bool(changes.kinds - {"selection"})
        self._is_selection_stale = True

    def _follow(self) -> None:
        if self.document.is_closed or not self._is_selection_stale:
            return
        with self.hold_sync():
            if self._is_model_stale:
                self._model = self.document.to_bytes(history=False)
            self._selected = _listed(self.selection)
        self._is_model_stale = self._is_selection_stale = False

    def _select(self, _: object) -> None:
        # The document may have changed or been closed since the browser got it.
        with suppress(Error):
            if not self._is_model_stale and self._selected != _listed(self.selection):
                self.selection.set([self._item_of(*entry) for entry in self._selected])

    def _item_of(self, path: str, kind: str = "", body: str = "", id: str = "") -> Instance | Subshape:
        instance = self.document.find(path)
        if not kind:
            return instance
        return {"face": instance.face, "edge": instance.edge, "vertex": instance.vertex}[kind](int(id), int(body))


def _listed(selection: Selection) -> list[list[str]]:
    """Ids are text, since a number of JavaScript has 53 bits."""
    subshapes = [[own.instance.path, own.kind, str(own.body), str(own.id)] for own in selection.subshapes]
    partial = {entry[0] for entry in subshapes}
    return [[own.path] for own in selection if own.path not in partial] + subshapes


def _look_of(view: View) -> dict[str, Any]:
    camera = view.camera
    points = {"eye": camera.eye, "target": camera.target, "up": camera.up}
    return {
        "camera": {**points, "projection": camera.projection, "fieldOfView": camera.field_of_view},
        "mode": view.mode,
        "sections": [{"point": point.tolist(), "normal": normal.tolist()} for point, normal in view.sections],
    }
