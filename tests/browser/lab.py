"""A real JupyterLab and a headless Chromium that can reach nothing else."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import expect, sync_playwright

PATIENCE = int(os.environ.get("WORKBENCH_PATIENCE", 90_000))  # milliseconds; only a failing test waits this long
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")

_KERNEL_READY = """() => {
    const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
    return kernel?.status === "idle" && kernel.connectionStatus === "connected";
}"""
_EXECUTE = """async code => {
    const future = jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code});
    let text = "";
    future.onIOPub = message => { if (message.content.name === "stdout") text += message.content.text; };
    const reply = (await future.done).content;
    return [reply.status === "ok" ? null : `${reply.ename}: ${reply.evalue}`, text];
}"""


class NoBrowser(Exception):
    pass


@contextmanager
def chromium():
    """The browser named by WORKBENCH_CHROMIUM, or one on PATH, or the one that Playwright installed."""
    with sync_playwright() as playwright:
        found = (os.environ.get("WORKBENCH_CHROMIUM"), *map(shutil.which, BROWSERS))
        path = next(filter(None, found), playwright.chromium.executable_path)
        if not Path(path).exists():
            raise NoBrowser(
                "No Chromium: put one on PATH, set WORKBENCH_CHROMIUM, or run `playwright install chromium`."
            )
        expect.set_options(timeout=PATIENCE)
        # No name resolves, so not even the browser's own background requests leave the machine.
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=path, args=offline)
        try:
            yield browser
        finally:
            browser.close()


def watched_page(browser, **options):
    """A page in a context of its own. It lists its script `errors`, and the `outside` addresses that it asked for."""
    page = browser.new_context(**options).new_page()
    page.set_default_timeout(PATIENCE)
    page.errors, page.outside = [], []

    def watch(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            page.outside.append(request.url)

    def record(error):
        # anywidget says this when a busy machine takes two seconds to load a script, and then carries on.
        if error.message != "[anywidget] Failed to initialize model.":
            page.errors.append(f"{error.message}\n{error.stack}")

    page.on("request", watch)
    page.on("pageerror", record)
    return page


class Lab:
    """A JupyterLab server whose notebooks and settings are all under `home`."""

    def __init__(self, home):
        self.folder, self.token = Path(home) / "notebooks", secrets.token_hex(16)
        self._home = Path(home)
        self.folder.mkdir(parents=True)

    def __enter__(self):
        names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        names += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR", "WORKBENCH_WORK"]
        folders = {name: str(self._home / name.lower()) for name in names}
        path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
        flags = [
            *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={self.token}"),
            *("--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly", "--LabApp.news_url=None"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        settings = Path(folders["JUPYTERLAB_SETTINGS_DIR"], "@jupyterlab", "apputils-extension")
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        log = self._home / "lab.log"
        with log.open("w") as output:
            self._server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *flags],
                cwd=self.folder,
                env={**os.environ, **folders, "PATH": path},
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + PATIENCE / 1000
        while time.monotonic() < deadline and self._server.poll() is None:
            for info in Path(folders["JUPYTER_RUNTIME_DIR"]).glob("jpserver-*.json"):
                with suppress(json.JSONDecodeError):  # it may be half written
                    self.url = json.loads(info.read_text())["url"]
                    if "is running at" in log.read_text():
                        return self
            time.sleep(0.1)
        self.__exit__()
        raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")

    def __exit__(self, *_):
        self._server.terminate()
        try:
            self._server.wait(15)
        except subprocess.TimeoutExpired:
            self._server.kill()


class Notebook:
    """A notebook open in a page. `cells` are source texts, or one ready-made nbformat notebook."""

    def __init__(self, lab, browser, *cells, width=1280, height=1100, scale=1, run=True):
        name = f"n{secrets.token_hex(4)}"
        self.path = lab.folder / f"{name}.ipynb"
        if cells and not isinstance(cells[0], str):
            (document,) = cells
        else:
            document = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        document.metadata.setdefault("kernelspec", {"name": "python3", "display_name": "Python", "language": "python"})
        nbformat.write(document, self.path)
        self.page = watched_page(browser, viewport={"width": width, "height": height}, device_scale_factor=scale)
        self.page.goto(f"{lab.url}doc/workspaces/{name}/tree/{name}.ipynb?token={lab.token}")
        self._settle()
        if run:
            self.command("notebook:run-all-cells")
            expect(self.page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
            errors = self.page.locator('[data-mime-type="application/vnd.jupyter.error"]')
            assert not errors.all_inner_texts()

    def _settle(self):
        self.page.wait_for_function(_KERNEL_READY)
        self.page.evaluate("async () => { await jupyterapp.restored; }")
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }", [name, arguments]
        )

    def run(self, code):
        """Run statements in the kernel, outside any cell, and return what they print."""
        error, printed = self.page.evaluate(_EXECUTE, code)
        assert error is None, error
        return printed

    def value(self, expression):
        """The value in the kernel of an expression that JSON can hold."""
        return json.loads(self.run(f"print(__import__('json').dumps({expression}))"))

    def add(self, source):
        """Run a new last cell, and return its output area."""
        self.page.evaluate(
            """source => {
                const book = jupyterapp.shell.currentWidget.content;
                book.model.sharedModel.addCell({cell_type: "code", source, metadata: {trusted: true}});
                book.deselectAll();
                book.activeCellIndex = book.widgets.length - 1;
            }""",
            source,
        )
        self.command("notebook:run-cell")
        return self.output(self.page.evaluate("jupyterapp.shell.currentWidget.content.widgets.length") - 1)

    def output(self, cell):
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{cell}"] .jp-Cell-outputArea')

    def theme(self, name):
        """Switch to "light" or "dark". All notebooks of one server share the setting."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name.title()}")
        self.page.wait_for_selector(f'body[data-jp-theme-light="{str(name == "light").lower()}"]', state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def save(self):
        """Save, and return the file's content."""
        self.page.evaluate("async () => { await jupyterapp.shell.currentWidget.context.save(); }")
        return nbformat.read(self.path, 4)

    def reload(self):
        self.save()
        self.page.reload()
        self._settle()

    def restart(self):
        """A new kernel, with no cell run."""
        self.page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel(); }")
        self.page.wait_for_function(_KERNEL_READY)

    def close(self):
        if self.page.get_attribute("body", "data-jp-theme-light") == "false":
            self.theme("light")
        self.page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.shutdown(); }")
        self.page.context.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
