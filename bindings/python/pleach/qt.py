"""A widget for PySide6 that shows a document."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from PySide6.QtCore import QEvent, QMetaObject, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QInputEvent, QKeyEvent, QMouseEvent, QSurfaceFormat, QWheelEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from ._errors import StateError
from ._native import Document, OpenGlRenderer, View, key_of_qt
from ._records import Changes
from ._types import Button, Modifier

__all__ = ["ViewWidget"]

_BUTTONS: dict[Qt.MouseButton, Button] = {
    Qt.MouseButton.LeftButton: "left",
    Qt.MouseButton.MiddleButton: "middle",
    Qt.MouseButton.RightButton: "right",
}
_MODIFIERS: dict[Qt.KeyboardModifier, tuple[Modifier, Qt.Key]] = {
    Qt.KeyboardModifier.ShiftModifier: ("shift", Qt.Key.Key_Shift),
    Qt.KeyboardModifier.ControlModifier: ("ctrl", Qt.Key.Key_Control),
    Qt.KeyboardModifier.AltModifier: ("alt", Qt.Key.Key_Alt),
    Qt.KeyboardModifier.MetaModifier: ("meta", Qt.Key.Key_Meta),
}
_TICK_MILLISECONDS = 16
_EIGHTHS_OF_A_DEGREE_PER_NOTCH = 120


# The stubs of PySide6 leave out the metaclass, which stubtest then misses here. Python still takes that of the base.
class ViewWidget(QOpenGLWidget, metaclass=type):  # noqa: UP050
    """Shows a document, and hands the mouse and the keys to its `view`. It draws only when something has changed.

    A view can be in one widget at a time, and a document in any number of views.

    `changed` is emitted with the `Changes` of the document, from the event loop, so a slot may edit. `failed` is emitted with any
    exception of the view or of a tool, which also goes to `sys.excepthook`.
    """

    staticMetaObject: ClassVar[QMetaObject]
    changed = Signal(Changes)
    failed = Signal(Exception)
    _notified = Signal(Changes)
    _woken = Signal(int)

    def __init__(self, model: Document | View, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._view = model if isinstance(model, View) else View(model)
        self._fits = not isinstance(model, View)
        self._renderer: OpenGlRenderer | None = None
        self._resolution: tuple[tuple[int, int], float] | None = None
        self._held_keys: dict[int, str] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._tick)
        self._notified.connect(self.changed, Qt.ConnectionType.QueuedConnection)
        self._woken.connect(self._timer.start)
        # The document and the view may outlive the widget, and must not keep it alive.
        itself = weakref.ref(self)

        def emit(signal: str, value: object) -> None:
            if (own := itself()) and isValid(own):
                getattr(own, signal).emit(value)

        self._view.set_waker(lambda: emit("_woken", 0))
        subscription = self._view.document.subscribe(lambda changes: emit("_notified", changes))
        weakref.finalize(self, subscription.cancel)

        wanted = QSurfaceFormat.defaultFormat()
        if wanted.renderableType() != QSurfaceFormat.RenderableType.OpenGLES and wanted.version() < (3, 3):
            wanted.setVersion(3, 3)
            wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
        self.setFormat(wanted)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleName("3D view")

    @property
    def view(self) -> View:
        """The view, for its camera, its overlays and its tools."""
        return self._view

    def initializeGL(self) -> None:
        with self._reporting():
            context = self.context()
            context.aboutToBeDestroyed.connect(self._free_renderer, Qt.ConnectionType.DirectConnection)
            self._renderer = OpenGlRenderer(lambda name: int(context.getProcAddress(name) or 0))

    def paintGL(self) -> None:
        with self._reporting():
            ratio = self.devicePixelRatioF()
            size = (max(1, int(self.width() * ratio + 0.5)), max(1, int(self.height() * ratio + 0.5)))
            if (size, ratio) != self._resolution:
                self._view.resize(size, ratio)
                self._resolution = (size, ratio)
            if self._fits:
                self._fits = False
                self._view.fit()
            if self._renderer:
                self._renderer.paint(self._view, self.defaultFramebufferObject())
                if self._view.needs_tick or self._view.needs_frame:
                    self._timer.start(0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        with self._input(event):
            if button := _BUTTONS.get(event.button()):
                self._view.pointer_down(_pixel(event), button)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        with self._input(event):
            if button := _BUTTONS.get(event.button()):
                self._view.pointer_up(_pixel(event), button)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        with self._input(event):
            self._view.pointer_move(_pixel(event))

    def wheelEvent(self, event: QWheelEvent) -> None:
        with self._input(event):
            self._view.pointer_move(_pixel(event))
            turn = event.angleDelta()
            self._view.wheel(turn.y() / _EIGHTHS_OF_A_DEGREE_PER_NOTCH, turn.x() / _EIGHTHS_OF_A_DEGREE_PER_NOTCH)

    def leaveEvent(self, event: QEvent) -> None:
        with self._input(None):
            self._view.pointer_leave()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        with self._input(event):
            if (key := key_of_qt(event.key())) and not event.isAutoRepeat():
                # Shift may change what Qt calls the key before it is released.
                self._held_keys[event.nativeScanCode() or event.key()] = key
                self._view.key_down(key)
            # A dialog gets the keys that the view does not know, and Esc when there is nothing to cancel.
            is_idle = not (QApplication.mouseButtons() or self._view.document.selection)
            event.setAccepted(key is not None and not (key == "Escape" and is_idle))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        with self._input(event):
            if not event.isAutoRepeat() and (key := self._held_keys.pop(event.nativeScanCode() or event.key(), None)):
                self._view.key_up(key)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        with self._input(None):
            self._view.focus_lost()

    @contextmanager
    def _input(self, event: QInputEvent | None) -> Iterator[None]:
        with self._reporting():
            if event is not None and not self._view.document.is_closed:
                self._view.set_modifiers(_modifiers(event))
            yield

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001, since no exception may pass through Qt
            # A widget may outlive its document for a moment.
            if not (isinstance(error, StateError) and error.code == "closed" and self._view.document.is_closed):
                self.failed.emit(error)
                sys.excepthook(type(error), error, error.__traceback__)

    def _tick(self) -> None:
        with self._reporting():
            try:
                self._view.tick()
            finally:
                if self._view.needs_frame:
                    self.update()
                elif self._view.needs_tick:
                    self._timer.start(_TICK_MILLISECONDS)

    def _free_renderer(self) -> None:
        if self._renderer:
            self.makeCurrent()
            self._renderer.close()
            self._renderer = None
            self.doneCurrent()


def _pixel(event: QMouseEvent | QWheelEvent) -> tuple[float, float]:
    return event.position().x(), event.position().y()


def _modifiers(event: QInputEvent) -> list[Modifier]:
    """An event of a modifier key itself has the state from before it on some systems."""
    own = event.key() if isinstance(event, QKeyEvent) else None
    is_press = event.type() == QEvent.Type.KeyPress
    return [name for flag, (name, key) in _MODIFIERS.items() if (is_press if key == own else event.modifiers() & flag)]
