"""An interrupt that lands while a large library loads still stops the cell, and the next cell works."""

import subprocess
import sys

PROGRAM = """
import signal, sys
import workbench as wb

waiting = {"polars.series", "altair.vegalite"}

class Impatient:
    def find_spec(self, name, path, target=None):
        if name in waiting:
            waiting.remove(name)
            signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Impatient())
match = wb.load("tic-tac-toe").new(0)
while not match.over:
    match.apply(match.actions()[0])
for library, cell in [("polars", lambda: match.events), ("altair", lambda: wb.collect([match]).chart())]:
    try:
        cell()
    except KeyboardInterrupt:
        print(library in sys.modules, cell() is not None)
"""


def test_an_interrupt_waits_for_an_import():
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).split() == ["True"] * 4
