import os
from contextlib import ExitStack

import pytest

from tests.browser.lab import Lab, NoBrowser, Notebook, chromium


@pytest.fixture(scope="module")  # while Playwright is open, no other test could start an event loop
def browser():
    try:
        with chromium() as opened:
            yield opened
    except NoBrowser as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture(scope="module")
def open_notebook(browser, lab):
    """Opens notebooks that last until the module ends. Each takes seconds, so let tests share one."""
    opened = []
    with ExitStack() as stack:

        def open_one(*cells, **options):
            opened.append(stack.enter_context(Notebook(lab, browser, *cells, **options)))
            return opened[-1]

        yield open_one
    assert [address for notebook in opened for address in notebook.page.outside] == []
