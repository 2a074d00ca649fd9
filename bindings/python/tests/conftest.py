import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

import pleach

REPOSITORY = Path(__file__).parents[3]
STAND = REPOSITORY / "tests/models/stand.step"
BOLT = "/Front axle/Right wheel/Bolt[2]"


def pytest_report_header():
    return f"pleach is in {Path(pleach.__file__).parent}"


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def car():
    with pleach.sample() as document:
        yield document


@pytest.fixture
def stand():
    with pleach.open(STAND) as document:
        yield document


@pytest.fixture
def as1():
    """The test assembly of the CAx-IF, which belongs to its authors and so is not in the repository."""
    if "PLEACH_MODELS" not in os.environ:
        pytest.skip("PLEACH_MODELS does not name the folder with as1-oc-214.stp")
    return next(Path(os.environ["PLEACH_MODELS"]).rglob("as1-oc-214.stp"))


def fails(code, match=None):
    return pytest.raises(pleach.Error, match=match, check=lambda error: error.code == code)


def start(script, *arguments):
    # A shell's background jobs inherit that Ctrl+C is ignored. The alarm ends a script that hangs.
    prologue = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); signal.alarm(120)\n"
    command = [sys.executable, "-u", "-c", prologue + textwrap.dedent(script), *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def run(script, *arguments, status=0):
    process = start(script, *arguments)
    output, _ = process.communicate(timeout=120)
    assert process.returncode == status
    return output


def xdotool(*arguments):
    return subprocess.run(
        ["xdotool", *map(str, arguments)], check=False, capture_output=True, text=True, timeout=60
    ).stdout.strip()


def wait_for(condition, meanwhile=lambda: None):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        meanwhile()
        time.sleep(0.01)
    return value


def click(view, pixel):
    view.pointer_down(pixel)
    view.pointer_up(pixel)
    view.tick()
