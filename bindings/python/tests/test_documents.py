"""Files, history and recovery."""

import gc
import shutil
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest
from conftest import BOLT, REPOSITORY, STAND, fails, run

import pleach

CRASH = """
    import os, sys, pleach
    document = pleach.open(sys.argv[1])
    with document.transaction("Lift") as edit:
        edit.translate(document.find("/Base"), (0, 0, 5))
    os._exit(9)
"""


def test_a_script_on_a_real_assembly(as1):
    document = pleach.open(as1)
    bolt = next(i for i in document.parts() if i.node.name == "bolt")
    others = [own for own in bolt.node.instances if own != bolt]
    before, others_before = bolt.world_transform, document.world_transforms(others)
    assert before.shape == (4, 4) and len(others) == 5
    with document.transaction("Move") as edit:
        edit.translate([bolt], (0, 0, 5), scope="this_instance")
    assert bolt.world_transform[:3, 3] - before[:3, 3] == pytest.approx([0, 0, 5])
    assert (document.world_transforms(others) == others_before).all()
    document.save_as("as1.pleach")
    document.undo()
    assert (bolt.world_transform == before).all()
    assert pleach.render(document, size=(320, 200)).shape == (200, 320, 4)
    document.close()
    with pleach.open("as1.pleach") as saved:
        assert saved.undo_steps == ["Move"]


def test_an_exception_rolls_a_transaction_back(car):
    before = car.to_bytes()
    with pytest.raises(KeyError), car.transaction("Doomed") as edit:
        edit.delete(car.find("/Front axle"))
        assert len(car.root.children) == 2
        raise KeyError
    assert car.to_bytes() == before and car.undo_steps == [] and not edit.is_open


def test_a_failed_edit_leaves_its_transaction_open(car):
    with car.transaction("Rename") as edit:
        edit.rename(car.root, "Estate")
        with fails("refused"):
            edit.delete(car.root)
    assert (car.root.name, car.undo_steps) == ("Estate", ["Rename"])


def test_a_transaction_that_is_dropped_is_rolled_back_with_a_warning(car):
    with pytest.warns(RuntimeWarning, match="never committed"):
        car.transaction("Lost").rename(car.root, "Estate")
    assert car.root.name == "Car"


def test_history(car):
    for name in "ABC":
        with car.transaction(name) as edit:
            edit.rename(car.root, name)
    assert (car.undo(), car.undo_steps, car.redo_steps, car.is_modified) == ("C", ["B", "A"], ["C"], True)
    assert (car.redo(), car.redo()) == ("C", None)
    car.jump_to(1)
    copy = pleach.Document.from_bytes(car.to_bytes())
    assert (copy.root.name, copy.redo_steps) == ("A", ["B", "C"])
    assert pleach.Document.from_bytes(car.to_bytes(history=False)).undo_steps == []
    car.jump_to(3)
    car.limit_history(steps=1)
    assert car.undo_steps == ["C"]
    car.clear_history()
    assert (car.undo(), car.root.name) == (None, "C")


@pytest.mark.parametrize("name", ["stand.step", "stand.pleach"])
def test_a_crash_leaves_work_that_is_offered(name, stand):
    stand.export(name) if name.endswith("pleach") else shutil.copy(STAND, name)
    run(CRASH, name, status=9)
    assert len(pleach.abandoned()) == 1
    with pytest.raises(pleach.UnsavedWorkError, match="Lift") as offer:
        pleach.open(name)
    assert offer.value.steps == ["Lift"]
    assert pleach.open(name, copy=True).undo_steps == []

    # Work that was recovered is not lost by a script that just ends.
    run("import sys, pleach; document = pleach.open(sys.argv[1], recover=True)", name)
    with offer.value.recover() as document:
        assert document.undo_steps == ["Lift"] and document.is_modified
    assert pleach.abandoned() == []

    run(CRASH, name, status=9)
    with pleach.open(name, recover=False) as document:
        assert document.undo_steps == []
    assert pleach.abandoned() == []


def test_a_script_that_ends_keeps_only_the_work_on_a_document(stand):
    ending = CRASH.replace("os._exit(9)", "cycle = [document]; cycle.append(cycle)")
    run(ending, STAND)
    assert pleach.abandoned() == []
    stand.export("stand.pleach")
    run(ending, "stand.pleach")
    assert pleach.abandoned() == [Path("stand.pleach").resolve()] and not Path("stand.pleach.lock").exists()


def test_reading_a_model_writes_nothing(stand):
    stand.selection = stand.parts()
    assert not Path("state").exists()


def test_errors_of_files(car):
    with pytest.raises(FileNotFoundError, match="absent.step"):
        pleach.open("absent.step")
    with fails("no_such_file"):
        pleach.open("absent.pleach")
    Path("bad.stl").write_text("solid x\nfacet normal 0 0 0\nouter loop\nvertex 1 2")
    with fails("damaged", "bad.stl"):
        pleach.open("bad.stl")
    with fails("unsupported"):
        pleach.Document.from_bytes(b"This is not a document of any kind.")
    with fails("untitled"):
        car.save()
    with fails("invalid_argument", "export"):
        car.save_as("car.step")
    car.save_as("car.pleach")
    with fails("locked"):
        pleach.open("car.pleach")
    assert car.path == Path("car.pleach").resolve() and car.journal_error is None


@pytest.mark.filterwarnings("ignore::pleach.ModelWarning")
@pytest.mark.parametrize("extension", ["step", "glb", "3mf", "stl", "obj", "ply", "pleach"])
def test_an_export_can_be_opened(stand, extension):
    base, fractions = stand.find("/Base"), []
    assert stand.export(f"base.{extension}", base, progress=fractions.append)[0].name == f"base.{extension}"
    with pleach.open(f"base.{extension}", unit="mm") as read:
        volume = read.root.volume * (1e9 if read.unit == "m" else 1)
    assert volume == pytest.approx(base.volume, rel=1e-3) and fractions[-1] == 1


def test_what_an_export_leaves_out_is_a_warning(car):
    with car.transaction("View") as edit:
        edit.save_view("Front", pleach.View(car))
    with pytest.warns(pleach.ModelWarning, match="view"):
        car.export("car.stl")


def test_tolerances(stand):
    def triangles(document):
        return len(document.find("/Base").node.bodies[0].mesh.triangles)

    coarse = triangles(stand)
    assert triangles(pleach.open(STAND, tolerance=0.001)) > coarse
    stand.refine(0.001)
    assert triangles(stand) > coarse and stand.undo_steps == []


def test_subscribers_hear_of_each_finished_change(car):
    heard, bolt = [], car.find(BOLT)
    subscription = car.subscribe(heard.append)
    with car.transaction("Move") as edit:
        edit.translate(bolt, (1, 0, 0), scope="all_uses")
        assert heard == []
    car.selection = bolt
    car.undo()
    subscription.cancel()
    car.redo()
    assert [own.kinds for own in heard] == [{"transform"}, {"selection"}, {"transform", "selection"}]
    assert heard[0].link_ids == [bolt.link.id] and heard[0].node_ids == []


def test_callbacks_that_refer_to_their_owners_are_collected():
    class Holder(pleach.Tool):
        pass

    holder, document = Holder(), pleach.sample()
    holder.view, holder.bolt = pleach.View(document), document.find(BOLT)
    holder.view.add_tool(holder)
    document.subscribe(lambda changes, holder=holder: None)
    alive = weakref.ref(document)
    del holder, document
    gc.collect()
    assert alive() is None


def test_documents_of_the_first_release_open():
    with pleach.open(REPOSITORY / "tests/documents/stand-version-1.pleach", copy=True) as document:
        assert np.isfinite(document.root.bounds).all() and len(document.parts()) > 1


def test_the_wheel_has_the_program():
    program = Path(sys.executable).with_name("pleach")
    assert (
        '"unit":"mm"'
        in subprocess.run([program, "info", STAND, "--json"], check=True, capture_output=True, text=True).stdout
    )
    assert subprocess.run([program, "info", "absent.step"], check=False, capture_output=True).returncode == 1
    assert subprocess.run([sys.executable, "-m", "pleach", "--what"], check=False, capture_output=True).returncode == 2


def test_an_exception_in_a_with_block_keeps_the_work(car):
    car.export("car.pleach")
    with pytest.raises(KeyboardInterrupt), pleach.open("car.pleach") as document:
        with document.transaction("Rename") as edit:
            edit.rename(document.root, "Estate")
        raise KeyboardInterrupt
    with pytest.raises(pleach.UnsavedWorkError) as offer:
        pleach.open("car.pleach")
    assert document.is_closed and offer.value.discard().root.name == "Car"


def test_python_exits_cleanly_from_callbacks_on_other_threads_and_saves_at_exit():
    run("""
        import atexit, threading, time
        atexit.register(lambda: saved.save_as("saved.pleach"))
        import pleach
        saved, car, is_inside = pleach.sample(), pleach.sample(), threading.Event()
        car.subscribe(lambda changes: (is_inside.set(), time.sleep(0.01)))
        def toggle(part=car.parts()[0]):
            while True:
                car.selection.toggle(part)
        threading.Thread(target=toggle, daemon=True).start()
        is_inside.wait()
    """)
    assert sorted(own.name for own in Path().glob("saved*")) == ["saved.pleach"]
