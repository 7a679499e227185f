"""Runs notebooks and saves them as they are shipped: `python -m tests.save_notebooks [notebooks/NAME.ipynb ...]`.

What is saved shows without a kernel, trusted or not: the widgets are left out, and their still pictures kept.
"""

import os
import re
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from workbench.assets import NOTEBOOKS

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
MOST_BYTES = 1_500_000
_MACHINE_PATH = re.compile(r"(?<![\w.])/(?:home|Users|root|tmp|work|var|opt|usr)/\S+|\b[A-Z]:\\\S+|ipykernel_\d+")
_KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def strip(notebook):
    """Leave out widgets, progress lines and whatever describes this machine."""
    notebook.metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        cell.metadata = {key: value for key, value in cell.metadata.items() if key == "tags"}
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not _is_passing(output)]


def _is_passing(output):
    data = output.get("data", {})
    is_emptied = "data" in output and not any(data.values())
    return WIDGET_VIEW in data or is_emptied or (output.get("name") == "stderr" and "\r" in output.text)


def faults(notebook):
    """Why a notebook is not fit to ship."""
    found = ["it stores widget state"] if "widgets" in notebook.metadata else []
    if (size := len(nbformat.writes(notebook).encode())) > MOST_BYTES:
        found.append(f"it has {size:,} bytes, and the limit is {MOST_BYTES:,}")
    for number, cell in enumerate(notebook.cells, 1):
        outputs = cell.get("outputs", [])
        if cell.cell_type == "code" and cell.execution_count is None:
            found.append(f"cell {number} was never run")
        if any(output.output_type == "error" or _is_passing(output) for output in outputs):
            found.append(f"cell {number} shows an error, a widget or a progress bar")
        shown = [text for output in outputs for text in (output.get("text", ""), *output.get("data", {}).values())]
        words = re.sub(r"base64,[\w+/=]+", "", " ".join([cell.source, *map(str, shown)]))
        if path := _MACHINE_PATH.search(words):
            found.append(f"cell {number} names the path {path[0][:80]}")
    return found


def save(path):
    notebook = nbformat.read(path, 4)
    with tempfile.TemporaryDirectory() as folder:  # so that the files it writes do not land in the checkout
        where = {"metadata": {"path": folder}}
        NotebookClient(notebook, kernel_name="python3", store_widget_state=False, resources=where).execute()
    strip(notebook)
    if found := faults(notebook):
        sys.exit(f"{path} is not saved: {'; '.join(found)}.")
    nbformat.write(notebook, path)
    print(f"{path}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    os.environ.pop("WORKBENCH_QUICK", None)
    os.environ["PATH"] = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    for each in sys.argv[1:] or sorted(NOTEBOOKS.glob("*.ipynb")):
        save(Path(each))
