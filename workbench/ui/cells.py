"""Which cell of which notebook is running, so that a widget's work can find its way back there."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

import msgspec
from IPython import get_ipython


class Cell(NamedTuple):
    notebook: str  # its path, or only a folder if the kernel was not told
    id: str


class _SavedCell(msgspec.Struct):
    id: str = ""


class _SavedNotebook(msgspec.Struct):
    cells: list[_SavedCell]


def running_cell() -> tuple[Cell, str] | None:
    """With a name for this one run of it. None outside a notebook."""
    shell = get_ipython()
    request = getattr(shell, "parent_header", None) or {}
    if shell is None or request.get("msg_type") != "execute_request":
        return None
    notebook = shell.user_ns.get("__vsc_ipynb_file__") or shell.user_ns.get("__session__") or os.getcwd()
    name = request["metadata"].get("cellId") or hashlib.sha256(request["content"]["code"].encode()).hexdigest()
    return Cell(str(notebook), str(name)), request["msg_id"]


def saved_cells(notebook: Path) -> set[str]:
    """The ids of the cells in a notebook's file."""
    try:
        return {cell.id for cell in msgspec.json.decode(notebook.read_bytes(), type=_SavedNotebook).cells}
    except (OSError, ValueError):
        return set()
