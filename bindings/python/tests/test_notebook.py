"""The viewer in a real JupyterLab, in headless Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import REPOSITORY, STAND, wait_for
from playwright.sync_api import expect, sync_playwright

FLAGS = [
    "--disable-quic",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
CELLS = [
    "import pleach\ndocument = pleach.open('stand.step')\ndocument",
    "print('selected:', [own.path for own in document.selection])",
    (
        "with document.transaction('Rename') as edit:\n    edit.rename(document.find('/Base'), 'Foot')\n"
        "document.selection = document.find('/Foot').faces[0]"
    ),
    "pleach.show(pleach.sample(), size=(400, 200))",
]


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook with the cells."""
    shutil.copy(STAND, ".")
    cells = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None, "source": own} for own in CELLS
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    Path("test.ipynb").write_text(json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}))
    token = secrets.token_hex()
    folders = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ["CONFIG", "DATA", "RUNTIME"]}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}"]
    offline = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    environment = os.environ | folders | {"PATH": path, "IPYTHONDIR": str(tmp_path / "ipython")}
    server = subprocess.Popen([sys.executable, "-m", "jupyterlab", *options, *offline], env=environment)
    try:
        text = wait_for(lambda: "".join(own.read_text() for own in (tmp_path / "RUNTIME").glob("jpserver-*.json")))
        yield f"{json.loads(text)['url']}lab/tree/test.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(60)


def test_a_notebook_shows_documents_and_shares_their_selection(lab):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 900, "height": 1200})
        page.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        page.goto(lab)
        page.get_by_text("| Idle").wait_for()

        def run(cell):
            page.locator(".jp-Notebook .jp-Cell .cm-content").nth(cell).click()
            page.keyboard.press("Control+Enter")

        def viewer_has(index, condition):
            page.wait_for_function(
                f"(v => v?.view && {condition})(document.querySelectorAll('pleach-viewer')[{index}])"
            )

        run(0)
        viewer_has(0, "true")
        viewer = page.locator("pleach-viewer").first
        find_base = """async ({ view }) => {
            await view.settled();
            const x = view.canvas.clientWidth / 2;
            for (let y = 450; y > 0; y -= 4) if ((await view.pick([x, y + 8]))?.instance.name === 'Base') return { x, y };
        }"""
        viewer.click(position=viewer.evaluate(find_base))
        viewer_has(0, "v.document.selection.size === 1")
        viewer.evaluate("({ view }) => view.settled()")
        run(1)
        expect(page.locator(".jp-OutputArea-output", has_text="selected:")).to_have_text("selected: ['/Base']")

        run(2)
        viewer_has(0, "v.document.selection.active?.name === 'Foot'")
        assert viewer.evaluate("async own => (await own.document.selection.subshapes()).length") == 1

        run(3)
        viewer_has(1, "v.clientHeight === 200")
        page.locator("pleach-viewer").last.evaluate("({ view }) => view.settled()")
        assert page.locator("pleach-viewer").count() == 2
        page.screenshot(path=REPOSITORY / "target/web/pictures/notebook.png")
