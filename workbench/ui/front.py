"""Gathers the files under widgets/ into the one script and one stylesheet that an anywidget takes."""

from __future__ import annotations

import json
import os
import uuid
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from workbench.assets import WIDGETS
from workbench.messages import for_scripts, spoken
from workbench.picture.theme import PALETTES

_MODULES = sorted(WIDGETS.rglob("*.js"))


class Scripted(anywidget.AnyWidget):
    """A widget whose `_esm` comes from `script`."""

    own_id = traitlets.Unicode().tag(sync=True)  # for widgets/hearing.js
    words = traitlets.Dict().tag(sync=True)  # for widgets/words.js

    def __init__(self, **traits: Any) -> None:
        name = uuid.uuid4().hex
        super().__init__(model_id=name, own_id=name, words={"language": spoken(), "texts": for_scripts()}, **traits)


def script(entry: str) -> str:
    """Hands the browser each module under an address of its own, and lets it link them."""
    names: dict[Path, str] = {}
    lines = ['const at = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));']

    def address_of(path: Path) -> str:
        if path not in names:
            text = path.read_text(encoding="utf-8")
            links = "".join(
                f".replaceAll({json.dumps(quoted)}, JSON.stringify({address_of(other)}))"
                for other in _MODULES
                if (quoted := _as_imported(other, path)) in text
            )
            names[path] = f"module{len(names)}"
            lines.append(f"const {names[path]} = at({json.dumps(text)}{links});")
        return names[path]

    imports = ", ".join(f"import({address_of(WIDGETS / name)})" for name in (entry, "hearing.js"))
    lines.append(f"const [main, {{ hearing }}] = await Promise.all([{imports}]);")
    return "\n".join([*lines, "export default hearing(main.default);"])


def _as_imported(module: Path, importer: Path) -> str:
    relative = Path(os.path.relpath(module, importer.parent)).as_posix()
    return f'"{relative}"' if relative.startswith(".") else f'"./{relative}"'


def stylesheet(*names: str) -> str:
    """The named files, after the pictures' colours as `--wb-ink` and so on, and the look that all widgets share."""
    scopes = {"light": ".wb-root", "dark": '.wb-root[data-theme="dark"]'}
    colours = [
        scopes[theme] + "{" + "".join(f"--wb-{role}:{paint};" for role, paint in palette.items()) + "}"
        for theme, palette in PALETTES.items()
    ]
    return "\n".join([*colours, *((WIDGETS / name).read_text(encoding="utf-8") for name in ("theme.css", *names))])
