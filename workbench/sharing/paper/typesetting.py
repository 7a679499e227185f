"""Sets a document with Typst. All words reach the templates as JSON, so none is ever read as markup."""

from __future__ import annotations

import hashlib
import json
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from workbench.errors import WorkbenchError, brief, listing
from workbench.interrupts import uninterrupted
from workbench.messages import _, spoken
from workbench.picture.shapes import FONT
from workbench.picture.svg import HANGUL

Node = str | dict[str, Any]  # text, or a tag as in HTML with its `body`

_HERE = Path(__file__).parent
# Typst brings the last one along, with the suits and arrows. Any other font on the machine is tried after these.
_FONTS = [*(name.strip("'") for name in FONT.split(",")[:-1]), "DejaVu Sans", "DejaVu Sans Mono"]
_NOT_FOR_PRINT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufe0e\ufe0f\ufeff\ufffe\uffff]")
_UNSHOWN = re.compile(r'the text `"(.*?)"` could not be displayed', re.DOTALL)


class Paper(NamedTuple):
    """In millimetres, as is every length on a page."""

    width: float
    height: float


PAPERS = {"A4": Paper(210, 297), "Letter": Paper(215.9, 279.4)}


def paper_named(name: object) -> Paper:
    for known, paper in PAPERS.items():
        if isinstance(name, str) and name.casefold().removeprefix("us").strip(" -") == known.casefold():
            return paper
    raise WorkbenchError(_("There is no paper {name}. Choose from {known}.", name=brief(name), known=listing(PAPERS)))


def node(tag: str, *body: Node, **looks: object) -> Node:
    return {"tag": tag, "body": list(body), **looks}


def table(
    headings: Sequence[str], rows: Iterable[Sequence[Node]], *, numeric: Sequence[int] = (), shares: Sequence[int] = ()
) -> Node:
    """With `shares` it fills the page. A column whose share is 0 is as wide as its cells."""
    cells = [cell for row in rows for cell in row]
    return node("table", *cells, headings=list(headings), numeric=list(numeric), shares=list(shares))


class Document:
    def __init__(self, title: str, paper: Paper) -> None:
        self.title, self.paper = title, paper
        self._files: dict[str, bytes] = {}

    def file(self, content: bytes, suffix: str) -> str:
        """The name by which a template finds it."""
        self._files[name := f"{hashlib.sha256(content).hexdigest()[:20]}.{suffix}"] = content
        return name

    def drawing(self, markup: str) -> str:
        return self.file(_for_print(markup).encode(), "svg")

    def pdf(self, template: str, contents: Mapping[str, object]) -> bytes:
        with uninterrupted():
            import typst

        shared = {"title": self.title, "paper": self.paper, "fonts": _FONTS, "language": spoken() or "en"}
        data = json.dumps(_for_print({**shared, **contents}), ensure_ascii=False)
        with tempfile.TemporaryDirectory(prefix="workbench-") as name:
            for source in _HERE.glob("*.typ"):
                shutil.copyfile(source, Path(name, source.name))
            for file, content in {**self._files, "contents.json": data.encode()}.items():
                Path(name, file).write_bytes(content)
            compiler = typst.Compiler(Path(name, template), root=name, font_paths=fonts())
            try:  # the archival standard forbids the empty box that stands for a missing letter
                pdf = compiler.compile(pdf_standards="a-2b", pdf_tags=False)
            except typst.TypstError as error:
                raise _explained(error.message) from None
        assert isinstance(pdf, bytes)
        return pdf


def fonts() -> Any:
    """Looked for each time, so that a font that has just been installed is found."""
    import typst

    return typst.Fonts()


def _for_print(value: Any) -> Any:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", _NOT_FOR_PRINT.sub("", value))
    if isinstance(value, Mapping):
        return {key: _for_print(item) for key, item in value.items()}
    return list(map(_for_print, value)) if isinstance(value, list | tuple) else value


def _explained(message: str) -> WorkbenchError:
    if not (letters := list(dict.fromkeys(_UNSHOWN.findall(message)))):
        return WorkbenchError(_("The PDF cannot be made: {reason}. Nothing was written.", reason=message[:300]))
    if HANGUL.search("".join(letters)):
        problem = _(
            "This computer has no Korean font, so the PDF would show empty boxes for {letters}. Nothing was written. "
            "Install one, such as Noto Sans KR or NanumGothic (on Debian or Ubuntu: apt install fonts-noto-cjk).",
            letters=listing(letters, 5),
        )
    else:
        problem = _(
            "No font on this computer has {letters}, so the PDF would show empty boxes. Nothing was written. "
            "Install a font that has them, such as one of the Noto fonts, or write something else in their place.",
            letters=listing(letters, 5),
        )
    return WorkbenchError(problem)
