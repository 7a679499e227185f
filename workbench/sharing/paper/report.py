"""A playtest on pages. It is told from the HTML report's sections, which keep a seat's secrets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from workbench.messages import _, joined, ngettext
from workbench.picture.svg import printable
from workbench.sharing.figures import Drawing
from workbench.sharing.paper.typesetting import Document, Node, Paper, node, table
from workbench.sharing.schema import LogRecord
from workbench.sharing.sections import Numbers, Prose, Remark, Replay, Section, Showing, score_text, sections
from workbench.sharing.viewpoint import Viewpoint

_WIDEST_OF_A_PAIR = 480  # pixels; a wider chart would shrink too much beside another
_TALLEST_BOARD, _TALLEST_CHART = 105, 225  # millimetres
_HOLDERS = ("div", "ul", "ol", "blockquote")  # between whose children there is only white space


def report_pdf(title: str, viewpoint: Viewpoint, paper: Paper) -> bytes:
    document = Document(viewpoint.words(title, "the title"), paper)
    body = [node("h1", document.title), *_banner(viewpoint)]
    for part in sections(viewpoint):
        if isinstance(part, Prose):
            body.append(_from_html(ElementTree.fromstring(f"<div>{printable(str(part.html))}</div>")))
        elif isinstance(part, Replay):
            body += _replay(part, document)
        elif isinstance(part, Showing):
            body += _showing(part, document)
    return document.pdf("report.typ", {"body": body})


def _banner(viewpoint: Viewpoint) -> Iterator[Node]:
    if viewpoint.seat is not None:
        seen = _(
            "Seen from seat {seat}. The boards, the log and the scores show only what that seat saw, and give no "
            "seed. Notes and text are their authors' own words.",
            seat=viewpoint.seat,
        )
        left_out = ngettext(
            "{count} item is left out, with its notes, because it could give cards away.",
            "{count} items are left out, with their notes, because they could give cards away.",
            viewpoint.left_out,
        )
        yield node("blockquote", joined([seen, left_out if viewpoint.left_out else ""]))


def _from_html(element: ElementTree.Element, is_code: bool = False) -> Node:
    if element.tag == "table":
        head, *rows = element.iter("tr")
        numeric = [at for at, cell in enumerate(head) if "right" in cell.get("style", "")]
        headings = ["".join(cell.itertext()) for cell in head]
        return table(headings, (list(map(_from_html, row)) for row in rows), numeric=numeric)
    is_code |= element.tag == "pre"
    body: list[Node] = []
    for part in (element.text, *(each for child in element for each in (child, child.tail))):
        if isinstance(part, ElementTree.Element):
            body.append(_from_html(part, is_code))
        elif part and is_code:
            body.append(part.rstrip("\n"))
        elif part and element.tag not in _HOLDERS and (part := part.removeprefix("\n")):
            body.append(part.replace("\n", " "))
        elif element.tag == "p" and part is not None:  # a line of the Markdown ended between two marked passages
            body.append(" ")
    return node(element.tag, *body, **{name: value for name, value in element.items() if name in ("href", "start")})


def _heading(part: Section) -> list[Node]:
    title = [node("h3" if part.kind == "board" else "h2", part.title)] if part.title else []
    return title + ([node("lead", node("small", joined(part.facts, " · ")))] if part.facts else [])


def _remarks(remarks: Sequence[Remark]) -> list[Node]:
    return [
        node("blockquote", text or _("Marked on the board."), *([node("small", author)] if author else []))
        for author, text in remarks
    ]


def _figures(drawings: Sequence[Drawing], document: Document, across: int, tallest: float) -> Node:
    files, sizes = [document.drawing(it.markup) for it in drawings], [(it.width, it.height) for it in drawings]
    return node("figures", files=files, sizes=sizes, across=across, tallest=tallest)


def _replay(part: Replay, document: Document) -> Iterator[Node]:
    yield from _heading(part)
    for still in part.stills:
        board = Drawing(still.scene.to_svg("light"), still.scene.width, still.scene.height)
        yield node("h3", _("Step {step}", step=still.step))
        yield node("lead", node("small", joined(map(_line, part.steps[still.step]["log"]), " · ")))
        yield _figures([board], document, 1, _TALLEST_BOARD)
        yield from _remarks(still.notes)
    yield node("lead", node("strong", part.outcome))
    rows = [
        (joined([_("Seat {seat}", seat=seat), name, player], " · "), *score_text(standing))
        for seat, (name, player, standing) in enumerate(
            zip(part.names, part.players, part.steps[-1]["scores"], strict=True)
        )
    ]
    yield table([_("Player"), _("Score"), ""], rows, numeric=[1], shares=[0, 0, 1])
    log: list[Node] = []
    for number, step in enumerate(part.steps):
        log += [node("strong", f"{number}\xa0"), joined(map(_line, step["log"]), " · "), "  "] if step["log"] else []
    yield from [node("h3", _("Every step")), node("log", *log)] if log else ()


def _line(line: LogRecord) -> str:
    if line["is_action"] or "whose" in line:
        return _("Seat {seat}: {text}", seat=line.get("whose", line["player"]), text=line["text"])
    if "during" in line:
        return _("In seat {seat}'s turn: {text}", seat=line["during"], text=line["text"])
    return line["text"]


def _showing(part: Showing, document: Document) -> Iterator[Node]:
    drawings, body = [picture.light for picture in part.pictures], _heading(part)
    sentences = [node("li", sentence, *_remarks(notes)) for sentence, notes in part.sentences]
    if part.kind == "board":
        body += [node("lead", sentence) for sentence in sentences]
        body.append(_figures(drawings, document, 2, _TALLEST_BOARD))
    else:
        across = 2 if all(it.width <= _WIDEST_OF_A_PAIR for it in drawings) else 1
        body += [node("ul", *sentences)] if sentences else []
        body += [_figures(drawings, document, across, _TALLEST_CHART)] if drawings else []
    if part.kind == "table" and part.numbers and part.numbers.columns:
        body += _numbers(part.numbers)
    yield from body + _remarks(part.notes)
    if part.method:
        yield node("small", part.method)


def _numbers(numbers: Numbers) -> list[Node]:
    numeric = [at for at, column in enumerate(numbers.columns) if column[1]]
    return [
        table([column[0] for column in numbers.columns], numbers.rows, numeric=numeric),
        node("small", numbers.caption),
    ]
