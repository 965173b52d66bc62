import contextlib
import os

import pytest

from tests.support.browser import BrowserNotFoundError, NotebookDriver, launch_chromium
from tests.support.lab import launch_lab_for_browser


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    with launch_lab_for_browser(tmp_path_factory.mktemp("lab")) as server:
        yield server


# Module scope, because Playwright keeps an event loop running that would affect other tests.
@pytest.fixture(scope="module")
def browser():
    with contextlib.ExitStack() as stack:
        try:
            instance = stack.enter_context(launch_chromium())
        except BrowserNotFoundError as reason:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(reason))
        yield instance


@pytest.fixture(scope="module")
def open_lesson(browser, lab):
    """A function that opens a lesson, such as "05", and closes the previously opened one."""
    with contextlib.ExitStack() as stack:

        def open_notebook(lesson, **options):
            stack.close()
            return stack.enter_context(NotebookDriver(lab, browser, lesson, **options))

        yield open_notebook
