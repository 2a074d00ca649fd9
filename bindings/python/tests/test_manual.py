"""The manual's code, the docstrings and the stubs."""

import inspect
import re
import shutil
import subprocess
import sys
from pathlib import Path

from conftest import REPOSITORY, STAND

import pleach


def test_the_code_of_the_manual_runs_and_has_the_right_types():
    shutil.copy(STAND, ".")
    for page in ["README.md", "docs/languages/python.md"]:
        blocks = re.findall(r"^```python\n(.*?)^```", (REPOSITORY / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
        assert blocks
        Path("page.py").write_text("\n".join(blocks), "utf-8")
        # Nobody is there to close a window, so each ends at its first look for signals after a frame.
        closing = """
import os, signal, pleach
from PySide6.QtWidgets import QApplication
class Closer(pleach.Tool):
    def draw(self, canvas):
        raise InterruptedError
def show(model, real=pleach.show):
    view = model if isinstance(model, pleach.View) else pleach.View(pleach.to_document(model))
    view.add_tool(closer := Closer())
    try:
        real(view)
    except InterruptedError:
        view.remove_tool(closer)
pleach.show, QApplication.exec = show, lambda self: self.processEvents()
exec(compile(open("page.py", encoding="utf-8").read(), "page.py", "exec"))
"""
        subprocess.run([sys.executable, "-W", "error::pleach.ModelWarning", "-c", closing], check=True, timeout=300)
        subprocess.run([sys.executable, "-m", "mypy", "--strict", "--allow-redefinition", "page.py"], check=True)


def test_everything_public_has_a_docstring():
    named = [(name, getattr(pleach, name)) for name in pleach.__all__]
    members = [
        (f"{name}.{own}", member)
        for name, kind in named
        if inspect.isclass(kind)
        for own, member in vars(kind).items()
        if own[0] != "_"
    ]
    members = [(name, member) for name, member in members if callable(member) or inspect.isgetsetdescriptor(member)]
    assert len(members) > 200 and [name for name, member in named + members if not inspect.getdoc(member)] == []


def test_the_stubs_match_the_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "pleach"], check=True)
    subprocess.run([sys.executable, "-m", "mypy", "--strict", "--package", "pleach"], check=True)


def test_no_other_library_is_imported():
    script = "import sys, pleach; pleach.render(pleach.sample(), size=(8, 8)); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout.split()
    assert "numpy" in modules and not {"trimesh", "build123d", "cadquery", "OCP", "PySide6"} & set(modules)
