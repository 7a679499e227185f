import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tests.save_notebooks import WIDGET_VIEW, faults, strip
from workbench.assets import NOTEBOOKS


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.name)
def test_a_shipped_notebook_shows_without_a_kernel(path):
    assert faults(nbformat.read(path, 4)) == [], "Save it with `python -m tests.save_notebooks`."


def test_widgets_go_and_still_pictures_stay():
    still = new_output("display_data", {"text/html": "<img>"})
    live = new_output("display_data", {WIDGET_VIEW: {"model_id": "1"}})
    notebook = new_notebook(cells=[new_code_cell("x", execution_count=1, outputs=[still, live])])
    notebook.metadata.widgets = {}
    assert len(faults(notebook)) == 2
    strip(notebook)
    assert notebook.cells[0].outputs == [still]
    assert faults(notebook) == []


def test_a_machine_path_is_a_fault():
    cell = new_code_cell("x", execution_count=1, outputs=[new_output("stream", text="saved /home/me/a.csv")])
    assert faults(new_notebook(cells=[cell])) == ["cell 1 names the path /home/me/a.csv"]
