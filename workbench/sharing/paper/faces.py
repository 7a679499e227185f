"""What is printed on each card: what the game's picture shows of it, and whatever else its row or its fields say."""

from __future__ import annotations

import contextlib
import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError, notify
from workbench.messages import _, joined
from workbench.picture import Box, Card, Image, Text, Token
from workbench.picture.artwork import Artwork, artwork_of, images_beside
from workbench.picture.cards import PlayingCard as DrawnCard
from workbench.picture.excerpts import size_of
from workbench.picture.looks import colour_of
from workbench.picture.maps import sided_tile, sides_of
from workbench.picture.shapes import Area, Words
from workbench.picture.symbols import chosen
from workbench.picture.theme import PIECE_COLOURS
from workbench.rules.cards import PlayingCard
from workbench.rules.cells import folded
from workbench.rules.records import DEFINED_AT, Record, field_names, show, template_of
from workbench.sharing.paper import drawings
from workbench.sharing.paper.designs import Design
from workbench.sharing.paper.holders import CARD, TOKEN
from workbench.sharing.paper.likenesses import Likeness, likenesses_of
from workbench.sharing.paper.sampling import Sample

_IMAGE = re.compile(r".+\.(png|jpe?g|webp|gif|bmp)", re.IGNORECASE)
_PAINT = re.compile(r"#([0-9a-fA-F]{3}){1,2}")
_COSTS = ("cost", "price", "비용", "코스트", "가격")
_TEXTS = re.compile(r"text|effect|rules?|ability|description|flavou?r|효과|설명|능력|텍스트")
_ASIDES = re.compile(r"(designer|dev)?(notes?|comments?)|메모|비고")  # for the designer, not the players
_KINDS = ("type", "kind", "category", "종류", "유형")
_SHORT = 24  # letters in a value that goes beside its label


@dataclass(frozen=True)
class Face:
    """Two cards with equal faces are the same card."""

    title: str
    colour: str = "grey"
    symbol: str = ""
    cost: str = ""
    attack: str = ""
    health: str = ""
    kind: str = ""
    texts: tuple[str, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()  # each with its label
    art: Artwork | str = ""  # an image, or SVG
    whole: str = ""  # SVG that stands in for all of the above


def faces_of(designs: Sequence[Design], sample: Sample) -> dict[Design, Face]:
    plain = [design for design in designs if not isinstance(design.value, PlayingCard)]
    likenesses = likenesses_of(designs if _has_images(sample) else plain, sample)
    groups: dict[object, list[Design]] = defaultdict(list)
    for design in designs:
        groups[design.family, design.sheet, None if design.sheet else type(design.value)].append(design)
    faces: dict[Design, Face] = {}
    for group in groups.values():
        fields = _fields(group)
        shown = {it: _letters(likenesses[it]) for it in group if it in likenesses}
        titles = {design: _title(design, sample) for design in group}
        for design in group:
            fields[design] = {name: it for name, it in fields[design].items() if sample.words(it) != titles[design]}
        on_picture = _on_all(fields, shown, sample)
        on_title = _on_all(fields, {design: titles[design] for design in group}, sample)
        for design in group:
            likeness, hidden = likenesses.get(design), on_title | (on_picture if design in shown else set())
            rest = {name: value for name, value in fields[design].items() if name not in hidden}
            faces[design] = _face(design, titles[design], likeness, rest, sample)
        if len({faces[it].whole for it in group if faces[it].whole}) < sum(bool(faces[it].whole) for it in group):
            for design in group:  # the picture does not tell them apart
                faces[design] = _face(design, titles[design], None, fields[design], sample)
    return {design: faces[design] for design in designs}


def _has_images(sample: Sample) -> bool:
    return any(scene.images for scenes in sample.scenes for scene in scenes)


def _title(design: Design, sample: Sample) -> str:
    value = design.value
    if design.sheet:
        return sample.words(getattr(design.row, design.sheet.label) if design.sheet.label else design.row)
    if isinstance(value, Record) and type(value).__str__ is Record.__str__:
        names = field_names(type(value))
        is_default = template_of(type(value)) == " ".join(f"{{{name}}}" for name in names)
        if is_default and (texts := [it for name in names if isinstance(it := getattr(value, name), str) and it]):
            return sample.words(texts[0] if len(str(value)) > _SHORT or len(names) > 2 else value)
    return sample.words(value)


def _fields(group: Sequence[Design]) -> dict[Design, dict[str, Any]]:
    """Each card's columns and fields, but for those that count it, number it or repeat its name."""
    fields: dict[Design, dict[str, Any]] = {}
    for design in group:
        value, own = design.value, {}
        if isinstance(value, Record) and not isinstance(value, PlayingCard):
            is_worded = type(value).__str__ is not Record.__str__ and design.sheet is None
            own = {name: getattr(value, name) for name in field_names(type(value))} if not is_worded else {}
        row = {name: getattr(design.row, name) for name in field_names(type(design.row))} if design.row else {}
        fields[design] = {
            name: it for name, it in (own | row).items() if not isinstance(it, Record) or it != design.row
        }
    first = group[0]
    columns = field_names(type(first.row)) if first.row else ()
    rows = Counter(design.at for design in group)
    for name in list(fields[first]):
        values = {design: fields[design].get(name) for design in group}
        is_number = first.sheet and name not in columns and all(it.at == value for it, value in values.items())
        is_count = first.sheet and (name == first.sheet.count_column or _is_starting_count(name, values))
        is_serial = name in ("id", "uid", "serial", "copy") and max(rows.values()) > 1
        if is_number or is_count or is_serial or _ASIDES.fullmatch(folded(name)):
            for design in group:
                fields[design].pop(name, None)
    return fields


def _is_starting_count(name: str, values: Mapping[Design, Any]) -> bool:
    return bool(re.search(r"start|deck|시작", name)) and all(
        type(value) is int and value <= design.quantity.copies for design, value in values.items()
    )


def _letters(likeness: Likeness) -> str:
    frame = likeness.pieces[0]
    if isinstance(frame, Card):
        return "\n".join(map(str, (frame.title, frame.text, frame.cost, frame.attack, frame.health)))
    return " ".join(it.text for it in drawings.shapes_of(likeness.pieces) if isinstance(it, Words))


def _on_all(fields: Mapping[Design, Mapping[str, Any]], letters: Mapping[Design, str], sample: Sample) -> set[str]:
    """The fields that those letters give wherever they are set. On one card, two numbers may agree by chance."""
    verdicts: dict[str, list[bool]] = defaultdict(list)
    for design, text in letters.items():
        for name, value in fields[design].items():
            if value or isinstance(value, Enum):
                verdicts[name].append(_says(text, value, sample))
    return {name for name, each in verdicts.items() if all(each)}


def _says(letters: str, value: object, sample: Sample) -> bool:
    if type(value) in (int, float):
        return f"{value:g}" in re.findall(r"-?\d+(?:\.\d+)?", letters.replace("−", "-"))
    wordings = {" ".join(it.casefold().split()) for it in (show(value), sample.words(value))}
    flat = " ".join(letters.casefold().split())
    lines = [line for line in letters.casefold().splitlines() if len(line) > _SHORT and not line.endswith(("…", "..."))]
    return any(
        it in flat or any(not it.startswith(line) for line in difflib.get_close_matches(it, lines, cutoff=0.85))
        for it in wordings
    )


def _face(design: Design, title: str, likeness: Likeness | None, fields: Mapping[str, Any], sample: Sample) -> Face:
    frame = likeness.pieces[0] if likeness else None
    if isinstance(design.value, PlayingCard) and not (likeness and any(it.artwork for it in likeness.pieces)):
        return Face(title, whole=drawings.playing_card(design.value))
    colour = colour_of(design.value) or colour_of(design.row) or "grey"
    face = Face(title, colour, chosen(None, colour))
    if isinstance(frame, Card):
        cost, attack, health, text = map(str, (frame.cost, frame.attack, frame.health, frame.text))
        symbol, texts = chosen(frame.symbol, frame.colour), (text,) * bool(text)
        title = str(frame.title) if design.sheet or str(frame.title).strip() else title
        face = Face(title, frame.colour, symbol, cost, attack, health, texts=texts, art=frame.artwork or "")
    elif isinstance(frame, DrawnCard):
        face = replace(face, colour=frame.colour or colour, symbol=chosen(None, frame.colour or colour))
        if not set(str(frame.card).split()) <= set(title.split()):
            face = replace(face, texts=(str(frame.card),))
    elif likeness:
        return _with_drawing(_with_fields(face, design, fields, sample), design, likeness)
    elif design.shape != CARD and (sides := sides_of(design.value, 4)):
        corners = [(0, 0), (48, 0), (48, 48), (0, 48)]
        return Face(title, whole=drawings.drawing(Area(0, 0, 48, 48), drawings.shapes_of(sided_tile(corners, sides))))
    face = _with_fields(face, design, fields, sample)
    if design.shape == TOKEN and len(title) <= 3 and not (face.facts or face.texts or face.art):
        token = Token(30, 30, "paper" if colour == "grey" else colour, size=58, text=title)
        return Face(title, whole=drawings.drawing(Area(0, 0, 60, 60), token.shapes()))
    return face


def _with_drawing(face: Face, design: Design, likeness: Likeness) -> Face:
    """The drawing is the whole card where it says everything, and otherwise the card's art."""
    area, pieces = likeness
    is_cut = any(isinstance(it, Words) and it.text.endswith("…") for it in drawings.shapes_of(pieces))
    images = sorted((it for it in pieces if isinstance(it, Image)), key=lambda it: size_of(it.area))
    is_upright = 1.2 <= area.height / area.width <= 1.8
    texts = [str(it.text) for it in pieces if isinstance(it, Text)]
    # An image with words laid over it is only art. One with none is the designer's own face, and says it all.
    is_own_face = bool(images) and size_of(images[-1].area) > 0.85 * size_of(area) and is_upright and not texts
    markup = drawings.drawing(area.grown(0 if images else 0.5), drawings.shapes_of(pieces))
    says_all = not (face.texts or face.facts or face.cost or face.kind or is_cut)
    if is_own_face or (says_all and is_upright) or (design.shape != CARD and (says_all or not design.sheet)):
        return Face(face.title, whole=markup)
    if images or is_cut or all(isinstance(it, Box | Text) for it in pieces):  # its words are set again, in full
        texts = [it for it in texts if it != face.title and not any(it.rstrip("…. ") in other for other in face.texts)]
        fill = pieces[0].fill if isinstance(pieces[0], Box) else None
        colour = fill if fill and fill not in ("paper", "panel") else face.colour
        return replace(face, colour=colour, art=images[-1].artwork if images else face.art, texts=(*texts, *face.texts))
    return replace(face, art=markup)


def _with_fields(face: Face, design: Design, fields: Mapping[str, Any], sample: Sample) -> Face:
    words = sample.words
    for name, value in fields.items():
        key, text = folded(name), words(value)
        is_kind = isinstance(value, Enum | str) and key in _KINDS
        if isinstance(value, str) and _IMAGE.fullmatch(value):
            face = replace(face, art=face.art or _image(value, design, sample))
        elif isinstance(value, str) and (_PAINT.fullmatch(value) or (value in PIECE_COLOURS and "colo" in key)):
            face = replace(face, colour=value, symbol=chosen(None, value)) if face.colour == "grey" else face
        elif key in _COSTS and type(value) is int and face.cost in ("", text):
            face = replace(face, cost=text)
        elif not (value or isinstance(value, Enum)):
            continue
        elif is_kind or value is True:
            face = replace(face, kind=joined([face.kind, text if is_kind else words.name(name)], " · "))
        elif isinstance(value, str) and (len(value) > _SHORT or _TEXTS.search(key)):
            kept = [it for it in face.texts if not text.startswith(it.rstrip("…. "))]  # the picture may cut it short
            face = replace(face, texts=(*kept, text))
        else:
            face = replace(face, facts=(*face.facts, (words.name(name), text)))
    return face


def _image(path: str, design: Design, sample: Sample) -> Artwork | str:
    rules = Path(DEFINED_AT.get(sample.game.variant.blueprint.rules, ("",))[0])
    homes = [design.sheet.table.folder / "sheet"] if design.sheet else []
    for home in homes:
        with contextlib.suppress(WorkbenchError), images_beside(str(home)):
            return artwork_of(path, 100, 100, crop=False)
    try:
        with images_beside(str(rules)):
            return artwork_of(path, 100, 100, crop=False)
    except WorkbenchError as error:
        notify(_("{card} is printed without its art. {problem}", card=design.name, problem=error))
        return ""
