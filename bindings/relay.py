"""Edits one document in turn from Python, C++ and the editor, and undoes all three steps in each. `./dev relay` runs this."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pleach

CPP = Path(sys.argv[1]).resolve()


def state(file: str) -> tuple[list[str], list[tuple[str, list[list[float]]]]]:
    with pleach.open(file, copy=True) as document:
        return document.undo_steps, [(own.path, own.world_transform.tolist()) for own in document.walk()]


def until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def in_the_editor(file: str, keys: list[str], steps: int) -> None:
    def window(title: str) -> str:
        search = ["xdotool", "search", "--onlyvisible", "--name", title]
        return subprocess.run(search, check=False, capture_output=True, text=True).stdout.strip()

    editor = subprocess.Popen([sys.executable, "-m", "pleach", file])
    try:
        until(lambda: window(file))
        subprocess.run(
            ["xdotool", "windowfocus", "--sync", window(file), "key", "--delay", "200", *keys, "ctrl+s"], check=True
        )
        until(lambda: len(state(file)[0]) == steps)
        subprocess.run(["xdotool", "key", "ctrl+q"], check=True)
        assert editor.wait(60) == 0
    finally:
        editor.kill()


def main() -> None:
    with pleach.sample() as document:
        document.save_as("car.pleach")
        _, original = state("car.pleach")
        document.selection = document.find("/Front axle/Right wheel/Bolt[2]")
        with document.transaction("From Python") as edit:
            edit.translate(document.selection, (0, 0, 5))
        document.save()
    subprocess.run([CPP, "edit", "car.pleach"], check=True)
    in_the_editor("car.pleach", ["Delete"], steps=3)
    steps, edited = state("car.pleach")
    assert steps[1:] == ["From C++", "From Python"] and len(edited) == len(original) - 1

    files = [shutil.copy("car.pleach", f"{name}.pleach") for name in ["python", "cpp", "editor"]]
    with pleach.open(files[0]) as document:
        assert [document.undo() for _ in steps] == steps
        document.save()
    subprocess.run([CPP, "undo", files[1]], check=True)
    in_the_editor(files[2], ["ctrl+z"] * 3, steps=0)
    assert all(state(file) == ([], original) for file in files)
    print(f"relay: Python, C++ and the editor have each undone {steps}")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ.update(XDG_STATE_HOME=folder, XDG_CONFIG_HOME=folder)
    main()
