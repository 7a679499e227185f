"""Where the widget files, data and notebooks are: inside an installed package, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parent

WIDGETS = _ROOT / "widgets"
DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"
