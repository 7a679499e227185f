"""Sparing the collector leaves it as the program had it."""

import gc
import importlib
import sys
import weakref

import pytest

from workbench.garbage import importing


class Ring:
    def __init__(self):
        self.next = self


@pytest.fixture
def new_module(tmp_path, monkeypatch):
    (tmp_path / "spared.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    gc.unfreeze()  # conftest.py has frozen all, and `importing` would then do nothing
    yield "spared"
    gc.freeze()
    del sys.modules["spared"]


def test_garbage_made_during_an_import_is_still_collected(new_module):
    with importing():
        importlib.import_module(new_module)
        ring = weakref.ref(Ring())
    assert gc.isenabled()
    gc.collect()
    assert ring() is None


def test_what_the_program_froze_stays_frozen(new_module):
    ring = Ring()
    gc.freeze()
    ring = weakref.ref(ring)
    with importing():
        importlib.import_module(new_module)
    gc.collect()
    assert ring() is not None
