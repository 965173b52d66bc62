"""Drive a lesson's notebook in Chromium with Playwright.

tests/browser/conftest.py provides this as the fixture `open_lesson`. For manual inspection:

    with (
        launch_lab_for_browser(directory) as lab,
        launch_chromium() as browser,
        NotebookDriver(lab, browser, "05") as notebook,
    ):
        notebook.run_all()
        notebook.save_screenshot("forms.png", "forms_widget()")
"""

import contextlib
import re
import secrets
import shutil
import sys

from playwright.sync_api import Error, expect, sync_playwright

from tests.support import ROOT
from tests.support.lab import TIMEOUT

_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_LOG_OUTPUT_PATTERN = re.compile(
    r"\bWARN(ING)?\b|\w+Warning\b|Setting default log level|\[Stage \d|Picked up \w+_OPTIONS"
    r"|^\s+at [\w.$]+\(|Traceback \(most recent",
    re.MULTILINE,
)
_PANEL = "window.jupyterapp.shell.currentWidget"  # JupyterLab's active NotebookPanel.


class BrowserNotFoundError(Exception):
    """No Chromium is installed."""


@contextlib.contextmanager
def launch_chromium():
    """Yield the first browser that launches: Chromium on PATH, Playwright's, Chrome or Edge."""
    expect.set_options(timeout=45_000)
    paths = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    launch_options = [{"executable_path": path} for path in paths]
    launch_options += [{}, {"channel": "chrome"}, {"channel": "msedge"}]
    with sync_playwright() as playwright:
        failures = []
        for options in launch_options:
            try:
                browser = playwright.chromium.launch(**options, args=_CHROMIUM_FLAGS)
            except Error as error:
                failures.append(error.message.partition("\n")[0])
                continue
            with contextlib.closing(browser):
                yield browser
            return
    raise BrowserNotFoundError(
        "no Chromium, Chrome or Edge starts: install one, or run `playwright install chromium` "
        f"({failures[0]})"
    )


class NotebookDriver:
    """One lesson in a browser tab 1,000 pixels wide, with a kernel of its own.

    A `cell` argument is an index, or a substring that selects the first code cell containing it.
    """

    def __init__(self, lab, browser, lesson, *, height=1400, scale=1):
        self.lab = lab
        self.path = next((lab.root / "notebooks").glob(f"{lesson}*.ipynb"))
        self.context = browser.new_context(
            viewport={"width": 1000, "height": height}, device_scale_factor=scale
        )
        self.context.set_default_timeout(TIMEOUT * 1000)
        self.page = self.context.new_page()
        workspace = secrets.token_hex(4)  # A new workspace restores no tabs of earlier tests.
        self.page.goto(
            f"{lab.url}lab/workspaces/{workspace}/tree/notebooks/{self.path.name}?token={lab.token}"
        )
        self._wait_until(
            f"""window.jupyterapp && {_PANEL}?.context?.isReady
                && {_PANEL}.sessionContext.session?.kernel?.connectionStatus === 'connected'"""
        )
        self.page.evaluate(
            f"""async () => {{
                await window.jupyterapp.restored;
                await {_PANEL}.sessionContext.session.kernel.info;
                window.jupyterapp.shell.collapseLeft();
            }}"""
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        """Close the tab and shut down the kernel, which terminates its JVM. Idempotent."""
        if self.page.is_closed():
            return
        with contextlib.suppress(Error):
            self.context.close()
        for session in self.lab.request("api/sessions"):
            if session["path"].endswith(self.path.name):
                self.lab.request(f"api/sessions/{session['id']}", "DELETE")

    def get_cells(self):
        """Return every cell as nbformat JSON, with `source` always a single string."""
        return self.page.evaluate(
            f"""[...{_PANEL}.model.cells].map(
                cell => ({{...cell.toJSON(), source: cell.sharedModel.getSource()}}))"""
        )

    def get_cell_index(self, cell):
        if isinstance(cell, int):
            return cell
        for index, candidate in enumerate(self.get_cells()):
            if candidate["cell_type"] == "code" and cell in candidate["source"]:
                return index
        raise LookupError(f"no code cell of {self.path.name} contains {cell!r}")

    def get_tagged_indexes(self, tag):
        """Return the indexes of the cells that have `tag`, such as "exercise"."""
        tags = (cell["metadata"].get("tags", []) for cell in self.get_cells())
        return [index for index, cell_tags in enumerate(tags) if tag in cell_tags]

    def select_cell(self, cell):
        """Select `cell`, scroll to it (only visible cells are rendered) and return its locator."""
        index = self.get_cell_index(cell)
        self.page.evaluate(
            f"""async index => {{
                const notebook = {_PANEL}.content;
                notebook.deselectAll();
                notebook.activeCellIndex = index;
                await notebook.scrollToItem(index, 'start').catch(() => {{}});
            }}""",
            index,
        )
        locator = self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')
        locator.wait_for()
        return locator

    def get_output(self, cell):
        """Return a locator for the output area of `cell`, including widgets."""
        return self.select_cell(cell).locator(".jp-Cell-outputArea")

    def run_all(self):
        """Run All Cells, wait for the last, and fail if any cell raised."""
        self._execute_command("notebook:run-all-cells")
        errors = [
            f"cell {index}: {output['ename']}: {output['evalue']}"
            for index, output in self._iter_outputs()
            if output["output_type"] == "error"
        ]
        assert not errors, errors

    def run_cell(self, cell, source=None, *, wait=True):
        """Run one cell, after replacing its source if one is given, and locate its output."""
        index = self.get_cell_index(cell)
        self.select_cell(index)
        if source is not None:
            self.page.evaluate(
                f"([index, text]) => {_PANEL}.model.cells.get(index).sharedModel.setSource(text)",
                [index, source],
            )
        self._execute_command("notebook:run-cell", wait=wait)
        return self.get_output(index)

    def run_new_cell(self, source, *, wait=True):
        """Add a code cell at the end, run it and locate its output."""
        index = len(self.get_cells())
        self.page.evaluate(
            f"() => {{ {_PANEL}.model.sharedModel.addCell({{cell_type: 'code'}}); }}"
        )
        return self.run_cell(index, source, wait=wait)

    def save(self):
        self._execute_command("docmanager:save")

    def interrupt(self):
        """Interrupt the kernel, and wait for the running cell to finish."""
        self.page.evaluate(f"{_PANEL}.sessionContext.session.kernel.interrupt()")
        self._wait_until("window.commandDone")

    def find_unexpected_output(self):
        """Return the outputs that contain stderr, errors, warnings, logs or local paths."""
        local_paths = {str(ROOT), sys.prefix, str(self.lab.root.parent), "site-packages", "/tmp/"}
        messages = []
        for index, output in self._iter_outputs():
            parts = [output.get("text", ""), *output.get("traceback", [])]
            parts += [
                value
                for mime_type, value in output.get("data", {}).items()
                if mime_type.startswith("text/")
            ]
            text = "\n".join("".join(part) for part in parts)
            is_error = output.get("name") == "stderr" or output["output_type"] == "error"
            if (
                is_error
                or _LOG_OUTPUT_PATTERN.search(text)
                or any(local_path in text for local_path in local_paths)
            ):
                messages.append(f"cell {index}: {text[:500]}")
        return messages

    def set_theme(self, name):
        """Switch to "Light" or "Dark". The server persists the theme, so restore it afterwards."""
        theme_name = f"JupyterLab {name}"
        self._execute_command("apputils:change-theme", {"theme": theme_name})
        self._wait_until(f"document.body.dataset.jpThemeName === '{theme_name}'")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def save_screenshot(self, path, cell=None):
        """Save a screenshot of the output of `cell`, or of the window if `cell` is None."""
        (self.page if cell is None else self.get_output(cell)).screenshot(path=path)

    def _iter_outputs(self):
        for index, cell in enumerate(self.get_cells()):
            for output in cell.get("outputs", []):
                yield index, output

    def _execute_command(self, name, arguments=None, *, wait=True):
        # Poll a flag, because `evaluate` would await the command's promise with no timeout.
        self.page.evaluate(
            """([name, args]) => {
                window.commandDone = false;
                window.jupyterapp.commands.execute(name, args)
                    .finally(() => { window.commandDone = true; });
            }""",
            [name, arguments or {}],
        )
        if wait:
            self._wait_until("window.commandDone")

    def _wait_until(self, condition):
        self.page.wait_for_function(f"() => Boolean({condition})", polling=100)
