"""Gathers the files under widgets/ into the one script and one stylesheet that an anywidget takes."""

from __future__ import annotations

import re
from pathlib import Path

from workbench.assets import WIDGETS
from workbench.picture.theme import PALETTES

_LOCAL_IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[^"]+)";\n', re.MULTILINE)


def script(entry: str) -> str:
    """A module after all that it imports. They come to share one scope, so their top-level names must differ."""
    sources: dict[Path, str] = {}

    def gather(path: Path) -> None:
        if path not in sources:
            text = path.read_text(encoding="utf-8")
            for name in _LOCAL_IMPORT.findall(text):
                gather((path.parent / name).resolve())
            sources[path] = _LOCAL_IMPORT.sub("", text)

    gather(WIDGETS / entry)
    return "\n".join(sources.values())


def stylesheet(*names: str) -> str:
    """The named files, after the pictures' colours as `--wb-ink` and so on, and the look that all widgets share."""
    scopes = {"light": ".wb-root", "dark": '.wb-root[data-theme="dark"]'}
    colours = [
        scopes[theme] + "{" + "".join(f"--wb-{role}:{paint};" for role, paint in palette.items()) + "}"
        for theme, palette in PALETTES.items()
    ]
    return "\n".join([*colours, *((WIDGETS / name).read_text(encoding="utf-8") for name in ("theme.css", *names))])
