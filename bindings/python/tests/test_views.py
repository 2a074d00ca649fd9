"""Views, pictures, drawings and tools, without a window."""

from pathlib import Path

import numpy as np
import pytest
from conftest import BOLT, click, fails

import pleach


@pytest.fixture
def view(car):
    view = pleach.View(car, (400, 300))
    view.look_from("front")
    view.fit(car.find(BOLT).parent)
    return view


def pixel_of(view, instance):
    return view.project(instance.world_transform[:3, 3])


def count(pixels, color):
    return int((pixels[..., :3] == color).all(axis=-1).sum())


@pytest.mark.parametrize("backend", ["vulkan", "opengl", "wgpu"])
def test_a_picture_has_rows_from_the_top(backend):
    document = pleach.Document()
    with document.transaction("Build") as edit:
        for color, z in [("red", 1), ("blue", -1)]:
            edit.place(edit.add_part(color, pleach.Mesh.box((2, 2, 2)), pleach.Material(color, unlit=True)), (0, 0, z))
    pixels = pleach.render(
        document, "boxes.png", size=(90, 60), side="front", background="transparent", backend=backend
    )
    assert (pixels.shape, pixels.dtype) == ((60, 90, 4), np.uint8)
    assert (pixels[20, 45].tolist(), pixels[40, 45].tolist(), pixels[0, 0, 3]) == (
        [255, 0, 0, 255],
        [0, 0, 255, 255],
        0,
    )
    assert Path("boxes.png").read_bytes().startswith(b"\x89PNG")


def test_clicks_select_and_the_gizmo_drags(car, view):
    bolt = car.find(BOLT)
    before, (x, y) = bolt.world_transform, pixel_of(view, bolt)
    click(view, (x, y))
    assert list(car.selection) == [bolt] and view.hover.instance == bolt
    view.set_gizmo("translate", grid=5)
    view.pointer_down((x + 60, y))
    view.pointer_move((x + 100, y))
    view.pointer_up((x + 100, y))
    view.tick()
    moved = (bolt.world_transform - before)[:3, 3]
    assert moved[0] > 0 and moved[0] == pytest.approx(5 * round(moved[0] / 5)) and moved[1:] == pytest.approx([0, 0])
    assert len(car.undo_steps) == 1

    view.set_gizmo(None)
    view.set_modifiers("shift")
    click(view, pixel_of(view, car.find("/Front axle/Right wheel/Bolt[4]")))
    assert len(car.selection) == 2
    view.set_modifiers([])
    view.key_down("Escape")
    view.key_up("Escape")
    view.set_selecting("face")
    click(view, pixel_of(view, bolt))
    assert [own.instance for own in car.selection.subshapes] == [bolt]


def test_navigation_and_picks(car, view):
    bolt = car.find(BOLT)
    pixel = pixel_of(view, bolt)
    assert view.pick(pixel).instance == car.pick(*view.ray(pixel)).instance == bolt
    assert bolt in view.pick_region([np.subtract(pixel, 30), np.add(pixel, 30)], enclosed=True)
    assert len(view.pick_region([(0, 0), (400, 0), (400, 300), (0, 300)], through=True)) > len(
        view.pick_region([(0, 0), (400, 300)])
    )
    before = view.camera
    view.pointer_move((200, 150))
    view.wheel(3)
    assert view.needs_tick
    view.tick()
    assert np.linalg.norm(np.subtract(view.camera.eye, view.camera.target)) < np.linalg.norm(
        np.subtract(before.eye, before.target)
    )
    view.camera = before
    assert pixel_of(view, bolt) == pytest.approx(pixel)


def test_appearance_changes_the_picture_and_not_the_document(car, view):
    wheel, bolt = car.find(BOLT).parent, car.find(BOLT)
    plain, saved = view.picture(), car.to_bytes()
    changes = [
        lambda: view.hide(wheel),
        lambda: view.isolate(wheel, ghost=True),
        lambda: view.set_colors({wheel: "red"}),
        lambda: view.displace({wheel: (0, 0, 100)}),
        lambda: view.explode(0.5),
    ]
    for change in changes:
        change()
        assert (view.picture() != plain).any()
        view.reset_appearance()
        assert (view.picture() == plain).all()
    view.hide(wheel)
    view.hide(car.find("/Rear axle"))
    assert view.pick(pixel_of(view, bolt)).instance == bolt
    assert car.to_bytes() == saved


def test_overlays_sections_labels_and_saved_views(car, view):
    view.overlays = set()
    bare = view.screenshot()
    view.overlays |= {"view_cube"}
    assert view.overlays == {"view_cube"} and (view.screenshot() != bare).any()
    view.mode, view.background = "hidden_line", "white"
    view.set_sections([((0, 0, 0), (0, 1, 0))])
    with car.transaction("Keep") as edit:
        edit.save_view("Cut", view)
    other = pleach.View(car)
    other.restore("Cut")
    assert (other.mode, other.sections[0][1].tolist(), car.saved_views) == ("hidden_line", [0, 1, 0], ["Cut"])
    with fails("not_found"):
        other.restore("Uncut")

    view.set_sections([])
    view.set_labels({car.find(BOLT): "Torque <90 Nm"})
    view.look_from("front")
    drawing = view.drawing(paper="A3", title="Car", parts_list=True)
    assert "Torque &lt;90 Nm" in drawing.to_svg() and 'width="420mm"' in drawing.to_svg() and drawing.scale < 1
    drawing.save("car.pdf")
    assert Path("car.pdf").read_bytes().startswith(b"%PDF")


def test_measuring_by_clicks(stand):
    view = pleach.View(stand)
    view.isolate(stand.find("/Base"))
    view.look_from("bottom")
    view.set_measuring("diameter")
    rim = min((edge for edge in stand.find("/Base").edges if edge.shape == "circle"), key=lambda edge: edge.origin[2])
    click(view, view.project(rim.origin + (0, 3, 0)))
    assert [own.value for own in view.measurements] == [pytest.approx(6)]


def test_a_tool_draws(car, view):
    class Marker(pleach.Tool):
        def draw(self, canvas):
            self.size, self.kinds = canvas.size, canvas.changes.kinds
            for item in canvas.document.selection:
                at = canvas.world_transform(item)[:3, 3]
                canvas.circle(canvas.project(at), 10, "#ff00ff")
                canvas.text(item.name, (200, 10), "white")
                canvas.line([(0, 5.5), (50, 5.5)], "#00ffff", 3)
                canvas.polygon([(0, 20), (20, 20), (20, 40), (0, 40)], "yellow")
                canvas.polyline([at + (50, 0, 0), at + (200, 0, 0)], "#00ff00", 4, on_top=True)
                canvas.mesh(
                    pleach.Mesh.box((40, 40, 40)), pleach.Material("blue", unlit=True), at - (90, 0, 0), on_top=True
                )
                canvas.outline(item.parent, "red")

    marker, bolt = Marker(), car.find(BOLT)
    view.overlays = []
    view.add_tool(marker)
    assert count(view.screenshot(), (255, 0, 255)) == 0
    car.selection = bolt
    view.displace({bolt: (0, 0, 50)})
    pixels = view.screenshot()
    x, y = view.project(bolt.world_transform[:3, 3] + (0, 0, 50))
    assert (
        pixels[round(y), round(x)].tolist() == [255, 0, 255, 255]
        and marker.size == (400, 300)
        and "selection" in marker.kinds
    )
    assert count(pixels, (255, 255, 0)) == 400
    assert all(count(pixels, color) > 30 for color in [(0, 255, 255), (0, 255, 0), (0, 0, 255), (255, 0, 0)])
    view.remove_tool(marker)
    assert count(view.screenshot(), (255, 0, 255)) == 0


class Lifter(pleach.Tool):
    """Drags a part up, as one step."""

    edit = None

    def handle(self, signal, context):
        if signal.kind == "press" and signal.source == "left" and (hit := context.pick(signal.pixel)):
            self.edit, self.part = context.document.transaction("Lift"), hit.instance
        elif not self.edit:
            return False
        elif signal.kind == "move":
            self.edit.translate(self.part, (0, 0, 1 / signal.pixel[0]))
        elif signal.kind in ("release", "cancel"):
            self.edit.commit() if signal.kind == "release" else self.edit.roll_back()
            self.edit = None
        return True


def test_a_tool_edits_through_a_drag(car, view):
    bolt, heard = car.find(BOLT), []
    before, pixel = bolt.world_transform, pixel_of(view, bolt)
    view.add_tool(Lifter())
    car.subscribe(heard.append)
    view.pointer_down(pixel)
    view.pointer_move((0.5, 0))
    view.tick()
    assert bolt.world_transform[2, 3] == pytest.approx(before[2, 3] + 2) and car.undo_steps == [] and len(heard) == 1
    view.pointer_up((0.5, 0))
    view.tick()
    assert car.undo() == "Lift" and not car.selection

    view.pointer_down(pixel)
    view.pointer_move((0.5, 0))
    view.focus_lost()
    view.tick()
    assert (bolt.world_transform == before).all() and car.redo_steps == ["Lift"]


def test_a_tool_that_raises_loses_its_transaction(car, view):
    bolt = car.find(BOLT)
    before = car.to_bytes()
    view.add_tool(Lifter())
    view.pointer_down(pixel_of(view, bolt))
    view.pointer_move((0.5, 0))
    view.tick()
    view.pointer_move((0, 0))
    with pytest.raises(ZeroDivisionError):
        view.tick()
    assert car.undo() is None and car.to_bytes() == before


def test_a_drag_ends_with_its_view_or_its_tool(car):
    class Failing(pleach.Tool):
        def handle(self, signal, context):
            raise KeyError(signal.kind)

    view, lifter, failing = pleach.View(car), Lifter(), Failing()
    view.add_tool(failing)
    with pytest.raises(KeyError, match="cancel"):
        view.remove_tool(failing)
    view.add_tool(lifter)
    view.pointer_down((400, 300))
    view.tick()
    assert lifter.edit.is_open
    del view
    assert not lifter.edit.is_open and car.undo() is None
