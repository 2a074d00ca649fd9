"""Each bad use gives an error, and leaves the document as it was."""

import math
import os
import signal
import threading

import numpy as np
import pytest
from conftest import BOLT, click, fails, run, start

import pleach

NAN = math.nan
TRIANGLE = np.eye(3)


@pytest.fixture(autouse=True)
def stays_whole(car):
    def state():
        return [
            (own.path, own.node.id, own.transform.tolist(), own.material, dict(own.attributes)) for own in car.walk()
        ]

    before = state()
    yield
    if not car.is_closed:
        car.jump_to(0)
        assert state() == before and pleach.Document.from_bytes(car.to_bytes()).redo_steps == car.redo_steps


def test_a_dead_instance(car):
    bolt, view = car.find(BOLT), pleach.View(car)
    face = bolt.faces[0]
    with car.transaction("Delete") as edit:
        edit.delete(bolt)
        uses = [
            lambda: bolt.path,
            lambda: face.area,
            lambda: edit.translate(bolt, (1, 0, 0)),
            lambda: car.selection.add(bolt),
        ]
        for use in [
            *uses,
            lambda: car.measure(face),
            lambda: view.fit(bolt),
            lambda: edit.set_attribute(car, "a:b", bolt),
        ]:
            with fails("dead_instance"):
                use()
    assert "dead" in repr(bolt) and bolt not in car.selection


def test_objects_of_another_document(car):
    other = pleach.sample()
    bolt, view = other.find(BOLT), pleach.View(car)
    assert bolt != car.find(BOLT) and bolt.node != car.find(BOLT).node
    with car.transaction("Mix") as edit:
        for use in [
            lambda: edit.delete(bolt),
            lambda: edit.place(bolt.node),
            lambda: edit.rename(bolt.link, "Name"),
            lambda: edit.set_material(bolt.faces[0], "red"),
            lambda: edit.set_attribute(other, "a:b", 1),
            lambda: edit.set_attribute(car, "a:b", [bolt.node]),
            lambda: edit.save_view("View", pleach.View(other)),
            lambda: car.selection.set(bolt),
            lambda: car.clashes(bolt),
            lambda: view.hide(bolt),
            lambda: view.mark_clashes(other.clashes()[:1]),
        ]:
            with fails("foreign"):
                use()


def test_a_closed_document(car):
    bolt, view, selection, edit = car.find(BOLT), pleach.View(car), car.selection, car.transaction("Open")
    node, known = bolt.node, {bolt}
    car.close()
    car.close()
    for use in [
        car.parts,
        car.undo,
        car.save,
        edit.commit,
        edit.purge,
        view.tick,
        view.picture,
        selection.clear,
        lambda: bolt.name,
    ]:
        with fails("closed"):
            use()
    assert bolt in known and not bolt.is_alive and not edit.is_open
    assert all("pleach" in repr(own) for own in [car, bolt, node, selection])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"vertices": np.zeros((3, 2))}, r"vertices must have the shape \(n, 3\), not \(3, 2\)"),
        ({"vertices": [[0, 0, 0], [1, 1]]}, "vertices must be an array of numbers"),
        ({"vertices": TRIANGLE * 1j}, "array of numbers"),
        ({"vertices": None}, "array of numbers"),
        ({"vertices": TRIANGLE + [NAN, 0, 0]}, "vertices must be finite"),
        ({"vertices": TRIANGLE * 1e300}, "finite"),
        ({"triangles": [0, 1, 2]}, "shape"),
        ({"triangles": [[0, 1, 3]]}, "out of range"),
        ({"triangles": [[0, 1, -1]]}, "integers from 0"),
        ({"triangles": [[0, 1, 2**32 + 2]]}, "integers from 0"),
        ({"triangles": [[0, 1, 1.5]]}, "integers"),
        ({"triangles": []}, "empty"),
        ({"face_ids": [1, 2]}, "expected 1 face ids, found 2"),
        ({"normals": TRIANGLE[:2]}, "expected 3 normals"),
        ({"colors": TRIANGLE * 255.0}, "from 0 to 1"),
        ({"edges": {1: [0, 7]}}, "edge 1"),
        ({"crease_degrees": NAN}, "finite"),
    ],
)
def test_bad_meshes(arguments, message):
    with pytest.raises(ValueError, match=message):
        pleach.Mesh(**{"vertices": TRIANGLE, "triangles": [[0, 1, 2]]} | arguments)


def test_bad_values(car):
    bolt, view, itself = car.find(BOLT), pleach.View(car), []
    itself.append(itself)
    transposed = bolt.world_transform.T
    with car.transaction("Bad") as edit:
        for message, use in [
            ("offset must be finite", lambda: edit.translate(bolt, (0, NAN, 0))),
            ("shape", lambda: edit.translate(bolt, (0, 0))),
            ("last row", lambda: edit.transform(bolt, transposed)),
            ("zero", lambda: edit.rotate(bolt, (0, 0, 0), 90)),
            ("finite", lambda: edit.rotate(bolt, (0, 0, 1), math.inf)),
            ("zero", lambda: edit.scale(bolt, 0)),
            ('"this_instance", "all_uses"', lambda: edit.delete(bolt, scope="all")),
            ("finite", lambda: edit.place_many(bolt.node, [np.eye(4), np.eye(4) * NAN])),
            ("2 nodes and 3", lambda: edit.place_many([bolt.node] * 2, TRIANGLE)),
            ("not a group", lambda: edit.place(bolt.node, parent=bolt.node)),
            ("namespace", lambda: edit.set_attribute(car, "key", 1)),
            ("itself", lambda: edit.set_attribute(car, "a:b", itself)),
            ("colour", lambda: edit.set_material(bolt, "mauve")),
            ("from 0 to 1", lambda: edit.set_material(bolt, (255, 0, 0))),
            ("rough", lambda: edit.set_material(bolt, pleach.Material(roughness=NAN))),
            ("direction", lambda: car.pick((0, 0, 0), (0, 0, 0))),
            ("direction", lambda: car.pick_many(TRIANGLE, TRIANGLE * [1, 1, 0])),
            ("3 origins and 2", lambda: car.pick_many(TRIANGLE, TRIANGLE[:2])),
            ("clearance", lambda: car.clashes(clearance=-1)),
            ("tolerance", lambda: car.clashes(tolerance=NAN)),
            ("from 1 to", lambda: pleach.render(car, size=(0, 10))),
            ("png", lambda: pleach.render(car, "car.jpg", size=(8, 8))),
            ("finite", lambda: view.pointer_move((NAN, 0))),
            ("finite", lambda: view.wheel(NAN)),
            ("no key", lambda: view.key_down("a")),
            ("from 0 to 1", lambda: view.explode(NAN)),
            ("at most 6", lambda: view.set_sections([((0, 0, 0), (1, 0, 0))] * 7)),
            ("positive", lambda: view.set_gizmo("translate", grid=NAN)),
            ("0.01", lambda: view.resize((9, 9), NAN)),
            ("", lambda: setattr(view, "camera", pleach.Camera((0, 0, 0)))),
            ("", lambda: pleach.Mesh.cylinder(NAN, 1)),
            ("", lambda: pleach.Mesh.sphere(1, 2**31)),
            ("", lambda: pleach.Texture(np.zeros((0, 0, 4), np.uint8))),
        ]:
            with fails("invalid_argument", message or None):
                use()
        for use in [
            lambda: edit.delete(BOLT),
            lambda: edit.delete([bolt, None]),
            lambda: edit.add_part("Part", [1]),
            lambda: pleach.show(3),
        ]:
            with pytest.raises(TypeError, match="expected"):
                use()
        for use in [
            lambda: car.find("/Absent"),
            lambda: car.node(0),
            lambda: car.link(10**9),
            lambda: bolt.face(10**9),
        ]:
            with fails("not_found"):
                use()
        with fails("refused", "cycle"):
            edit.place(car.find("/Front axle").node, parent=bolt.parent.node)
        with fails("not_found"):
            edit.set_transforms([bolt.link.id, 10**9], TRIANGLE[:2])
    assert car.undo_steps == []


def test_what_an_open_transaction_refuses(car):
    with car.transaction("Open") as edit:
        edit.rename(car.root, "Estate")
        for use in [car.undo, lambda: car.save_as("car.pleach"), lambda: car.transaction("Inner"), car.clear_history]:
            with fails("transaction_open"):
                use()
    for use in [edit.commit, edit.purge]:
        with fails("transaction_over"):
            use()
    assert car.undo_steps == ["Open"]


def test_callbacks_that_call_back_in(car):
    view, other, codes = pleach.View(car, (40, 30)), pleach.View(car), []

    def attempt(*uses):
        for use in uses:
            with pytest.raises(pleach.StateError) as caught:
                use()
            codes.append(caught.value.code)
        # Reading is allowed, also where that is a long call.
        assert len(car.parts()) > 20 and car.root.volume > 0

    def edit():
        car.transaction("Inner")

    class Caller(pleach.Tool):
        def draw(self, canvas):
            attempt(edit, car.undo, car.close, car.selection.clear, view.screenshot, view.tick, other.tick, view.show)

        def handle(self, signal, context):
            if signal.kind == "press":
                attempt(
                    car.close,
                    view.tick,
                    other.tick,
                    view.screenshot,
                    lambda: view.camera,
                    lambda: view.remove_tool(self),
                )

    view.add_tool(Caller())
    view.screenshot()
    click(view, (1, 1))
    subscription = car.subscribe(lambda changes: attempt(edit, car.undo, car.close, car.selection.clear, view.tick))
    car.selection = car.find(BOLT)
    subscription.cancel()
    assert codes == ["reentered"] * 19


def test_callbacks_that_raise(car):
    class Failing(pleach.Tool):
        def draw(self, canvas):
            raise KeyError("draw")

    view, failing, heard = pleach.View(car, (40, 30)), Failing(), []
    view.add_tool(failing)
    with pytest.raises(KeyError, match="draw"):
        view.screenshot()
    view.remove_tool(failing)
    assert view.screenshot().shape == (30, 40, 4)

    first, second = car.subscribe(lambda changes: 1 / 0), car.subscribe(heard.append)
    with pytest.raises(ZeroDivisionError), car.transaction("Rename") as edit:
        edit.rename(car.root, "Estate")
    assert car.undo_steps == ["Rename"] and len(heard) == 1
    first.cancel()
    second.cancel()
    with pytest.raises(ZeroDivisionError):
        car.clashes(progress=lambda fraction: 1 / 0)


def test_proxies_that_are_kept(car):
    class Keeper(pleach.Tool):
        def draw(self, canvas):
            self.canvas = canvas

        def handle(self, signal, context):
            self.context = context

    view, keeper = pleach.View(car, (40, 30)), Keeper()
    view.add_tool(keeper)
    click(view, (1, 1))
    view.screenshot()
    canvas, context = keeper.canvas, keeper.context
    for use in [
        lambda: canvas.text("Late", (0, 0)),
        lambda: canvas.hover,
        lambda: context.pick((1, 1)),
        context.request_frame,
    ]:
        with fails("expired"):
            use()


def test_threads_take_turns_also_with_callbacks(car):
    class Reader(pleach.Tool):
        def draw(self, canvas):
            canvas.document.parts()

    def move(axle):
        for _ in range(30):
            try:
                with car.transaction("Move") as edit:
                    edit.translate(axle, (1, 0, 0))
            except pleach.StateError as error:
                assert error.code == "transaction_open"

    view, heard = pleach.View(car, (40, 30)), []
    view.add_tool(Reader())
    car.subscribe(lambda changes: heard.append(car.root.bounds))
    work = [lambda axle=axle: move(axle) for axle in car.root.children[:2]] + [
        lambda: [view.screenshot() for _ in range(5)],
        car.clashes,
    ]
    threads = [threading.Thread(target=own) for own in work]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(heard) == len(car.undo_steps) >= 30


def test_a_long_call_releases_the_gil_and_heeds_ctrl_c():
    # Each ray grazes a thousand parts, so the call would take minutes. Another thread says that it has begun.
    process = start("""
        import threading, time, numpy as np, pleach
        document = pleach.Document()
        with document.transaction("Build") as edit:
            edit.place_many(edit.add_part("Ring", pleach.Mesh.torus(2, 1)), np.arange(10000)[:, None] * [0, 0, 3.0])
        origins = np.zeros((2_000_000, 3))
        threading.Timer(1, print, ["running"]).start()
        try:
            document.pick_many(origins, (0, 0, 1))
        except KeyboardInterrupt:
            print("interrupted", len(document.parts()))
    """)
    assert process.stdout.readline() == "running\n"
    os.kill(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60)[0] == "interrupted 10000\n"


def test_a_forked_child_can_work():
    script = """
        import multiprocessing, pleach
        def count(_):
            return len(pleach.sample().clashes())
        with multiprocessing.get_context("fork").Pool(2) as pool:
            before = count(0)
            with multiprocessing.get_context("fork").Pool(2) as later:
                print(pool.map(count, [0, 1]) == later.map(count, [0, 1]) == [before] * 2)
    """
    assert run(script) == "True\n"
