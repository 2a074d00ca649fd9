"""Real windows and real clicks, which need a display."""

import os
import signal
import sys

import numpy as np
import pytest
from conftest import BOLT, run, start, wait_for, xdotool
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QHBoxLayout, QWidget

import pleach
from pleach.qt import ViewWidget


@pytest.fixture(scope="module")
def application():
    return QApplication([])


def window_named(name):
    return xdotool("search", "--onlyvisible", "--name", name)


def test_show_opens_one_window_after_another():
    process = start(f"""
        import pleach
        class Reporter(pleach.Tool):
            def draw(self, canvas):
                print(*map(round, canvas.project(canvas.document.find({BOLT!r}).world_transform[:3, 3])))
                self.draw = lambda canvas: None
        car = pleach.sample()
        for title in ["First", "Second"]:
            view = pleach.View(car)
            view.look_from("front")
            view.add_tool(Reporter())
            car.selection.clear()
            try:
                pleach.show(view, title=title)
            except KeyboardInterrupt:
                print(car.selection[0].path)
            input()
    """)
    for title in ["First", "Second"]:
        x, y = process.stdout.readline().split()
        xdotool("mousemove", "--window", wait_for(lambda: window_named(title)), x, y, "click", 1)  # noqa: B023
        wait_for(lambda: window_named(f"{title}: .*Bolt"))  # noqa: B023
        os.kill(process.pid, signal.SIGINT)
        assert process.stdout.readline().strip() == BOLT
        wait_for(lambda: not window_named(title))  # noqa: B023
        print(file=process.stdin, flush=True)
    assert process.wait(60) == 0


def test_show_without_a_display_or_on_another_thread(monkeypatch):
    monkeypatch.delenv("DISPLAY")
    script = """
        import threading, pleach
        def attempt():
            try:
                pleach.show(pleach.sample())
            except pleach.RenderError as error:
                print(error)
        attempt()
        attempt()
        threading.Thread(target=attempt).start()
    """
    first, second, third = run(script).splitlines()
    assert first == second and "DISPLAY" in first and "main thread" in third


@pytest.mark.parametrize("model", ["car", "as1"])
def test_clicks_in_the_widget_select_a_bolt_drag_it_and_undo(application, model, request):
    document = pleach.sample() if model == "car" else pleach.open(request.getfixturevalue("as1"))
    bolts = [own for own in document.parts() if own.node.name.lower() == "bolt"]
    before = document.world_transforms(bolts)
    widget, failures, changes = ViewWidget(document), [], []
    widget.failed.connect(failures.append)
    widget.changed.connect(changes.append)
    QShortcut(QKeySequence.StandardKey.Undo, widget, document.undo)
    widget.resize(900, 600)
    widget.show()

    def until(condition):
        return wait_for(condition, application.processEvents)

    def move(pixel, *then):
        at = widget.mapToGlobal(QPoint(*map(round, pixel)))
        xdotool("mousemove", at.x(), at.y(), *then)

    until(lambda: widget.view.size == (900, 600))
    view = widget.view
    view.look_from("front" if model == "car" else "top")
    view.set_gizmo("translate")
    xdotool("windowfocus", int(widget.winId()))
    bolt, pixel = next(
        (own, at) for own in bolts if view.pick(at := view.project(own.bounds.mean(axis=0))).instance == own
    )
    until(lambda: widget.isActiveWindow() and not view.needs_frame)
    plain = widget.grabFramebuffer()

    move(pixel, "click", 1)
    until(lambda: list(document.selection) == [bolt] and not view.needs_frame and changes)
    assert widget.grabFramebuffer() != plain
    x, y = view.project(bolt.world_transform[:3, 3])
    move((x + 60, y), "mousedown", 1)
    move((x + 80, y))
    move((x + 110, y), "mouseup", 1)
    until(lambda: document.undo_steps)
    moved = (document.world_transforms(bolts) - before)[:, :3, 3]
    assert np.flatnonzero(np.abs(moved).max(axis=1) > 1e-9).tolist() == [bolts.index(bolt)]
    assert view.project(bolt.world_transform[:3, 3]) == pytest.approx((x + 50, y), abs=1.5)
    if folder := os.environ.get("PLEACH_SCREENSHOTS"):
        until(lambda: not view.needs_frame and not view.needs_tick)
        widget.grabFramebuffer().save(f"{folder}/pyside-{model}.png")

    # A change through a reference that was kept shows by itself.
    until(lambda: not view.needs_frame and not view.needs_tick)
    view.mode = "wireframe"
    until(lambda: not view.needs_frame)

    # So does an edit of a transaction that is still open.
    until(lambda: not view.needs_tick)
    preview = document.transaction("Preview")
    preview.set_visible(bolt, False)
    until(lambda: not view.needs_frame)
    preview.roll_back()

    xdotool("key", "ctrl+z")
    until(lambda: not document.undo_steps)
    assert (document.world_transforms(bolts) == before).all() and failures == []
    document.close()
    move((5, 5), "click", 1)
    widget.repaint()
    widget.close()
    application.processEvents()
    assert failures == []


def test_the_widget_reports_a_failing_tool_and_survives_a_new_parent(application, car, monkeypatch):
    class Failing(pleach.Tool):
        def draw(self, canvas):
            raise KeyError

    printed, failures, failing = [], [], Failing()
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: printed.append(kind))
    widget = ViewWidget(car)
    widget.failed.connect(failures.append)
    widget.view.add_tool(failing)
    widget.show()
    wait_for(lambda: failures, application.processEvents)
    assert set(printed) == {KeyError}

    widget.view.remove_tool(failing)
    widget.view.background = "#204060"
    window = QWidget()
    QHBoxLayout(window).addWidget(widget)
    window.resize(400, 300)
    window.show()
    wait_for(lambda: widget.grabFramebuffer().pixel(2, 2) == 0xFF204060, application.processEvents)
    window.close()


def test_a_window_ends_when_another_thread_closes_its_document():
    script = """
        import threading, pleach
        class Closer(pleach.Tool):
            def draw(self, canvas):
                threading.Thread(target=canvas.document.close).start()
        view = pleach.View(pleach.sample())
        view.add_tool(Closer())
        try:
            pleach.show(view)
        except pleach.StateError as error:
            print(error.code)
    """
    assert run(script) == "closed\n"


def test_escape_clears_the_selection_and_then_closes_a_dialog(application, car):
    dialog, widget = QDialog(), ViewWidget(car)
    QHBoxLayout(dialog).addWidget(widget)
    dialog.show()
    car.selection = car.find(BOLT)
    QTest.keyClick(widget, Qt.Key.Key_Escape)
    wait_for(lambda: not car.selection, application.processEvents)
    assert dialog.isVisible()
    QTest.keyClick(widget, Qt.Key.Key_Escape)
    assert not dialog.isVisible()
