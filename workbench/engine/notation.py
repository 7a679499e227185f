"""Values as text and JSON, and back. A record's text template is also its parser."""

from __future__ import annotations

import contextlib
import functools
import math
import string
import unicodedata
from collections.abc import Iterator
from typing import Any

from workbench.engine.kinds import (
    HIGHEST,
    BoolKind,
    CollectionKind,
    EnumKind,
    FloatKind,
    IntKind,
    Kind,
    NoneKind,
    RecordKind,
    TextKind,
    TupleKind,
    UnionKind,
)
from workbench.errors import WorkbenchError, brief, suggest
from workbench.rules.records import Record, show, template_of

LONGEST_TEXT = 500
Template = tuple[tuple[str, str | None], ...]  # each literal, and the field that follows it


class Mismatch(WorkbenchError):
    """The text does not have the form of this record at all."""


def tidy(text: str) -> str:
    """A form in which two ways of typing the same words are equal."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_DASHES).casefold().split())


_DASHES = str.maketrans("–—−‐", "----", "\ufeff\u200b")


def to_json(kind: Kind, value: Any, loadable: bool = True) -> Any:
    """A record is its text if that has all its fields, and if `loadable`, only where they can be told apart again."""
    match kind:
        case EnumKind():
            return show(value)
        case UnionKind():
            return to_json(kind.member_for(value), value, loadable)
        case CollectionKind():
            items = [to_json(kind.item, item, loadable) for item in kind.items_of(value)]
            is_named = kind.is_dict and all(type(key) in (str, int) for key, _ in items)
            named = {str(key): item for key, item in items} if is_named else {}
            return named if is_named and len(named) == len(items) else items
        case TupleKind():
            return [to_json(item, part, loadable) for item, part in zip(kind.items, value, strict=True)]
        case RecordKind() if _tells_all(kind) and (not loadable or _reads_back(kind, value)):
            return str(value)
        case RecordKind():
            return {name: to_json(item, getattr(value, name), loadable) for name, item in kind.named.items()}
    return value


def from_json(kind: Kind, data: Any) -> Any:
    match kind:
        case UnionKind():
            return _first_that_fits(kind, data)
        case NoneKind() if data is None:
            return None
        case TextKind() if isinstance(data, str) and len(data) <= LONGEST_TEXT:
            return data
        case _ if isinstance(data, str):
            return from_text(kind, data)
        case BoolKind() if isinstance(data, int) and data in (0, 1):
            return bool(data)
        case IntKind() | FloatKind() if isinstance(data, int | float) and not isinstance(data, bool):
            if abs(data) <= HIGHEST and (isinstance(kind, FloatKind) or data == int(data)):
                return float(data) if isinstance(kind, FloatKind) else int(data)
        case EnumKind() | RecordKind() if type(data) is kind.cls:
            return data
        case TupleKind() if isinstance(data, list | tuple) and len(data) == len(kind.items):
            return tuple(from_json(item, part) for item, part in zip(kind.items, data, strict=True))
        case CollectionKind() if isinstance(data, list | tuple | set | frozenset) or (
            kind.is_dict and isinstance(data, dict)
        ):
            if len(data) > kind.capacity:
                raise WorkbenchError(f"{kind.overflow}.")
            items = data.items() if isinstance(data, dict) else data
            return kind.made_of([from_json(kind.item, item) for item in items])
        case RecordKind() if isinstance(data, dict) and data.keys() == kind.named.keys():
            return kind.cls(*(from_json(item, data[name]) for name, item in kind.named.items()))
        case RecordKind() if isinstance(data, int) and not isinstance(data, bool):
            return from_text(kind, brief(data))
    raise WorkbenchError(f"{brief(data)} is not {_wanted(kind)}.")


def _first_that_fits(kind: UnionKind, data: Any) -> Any:
    for member in kind.members[:-1]:
        if data is None or not isinstance(member, NoneKind) or data == "none":
            with contextlib.suppress(WorkbenchError):
                return from_json(member, data)
    return from_json(kind.members[-1], data)


def from_text(kind: Kind, text: str) -> Any:
    if len(text) > LONGEST_TEXT:
        raise WorkbenchError(f"{brief(text)} is too long: the limit is {LONGEST_TEXT} characters.")
    word = tidy(text)
    match kind:
        case RecordKind():
            return _record_from_text(kind, text)
        case UnionKind():
            return _first_that_fits(kind, None if word == "none" else text)
        case TextKind():
            return text.strip()
        case EnumKind():
            names = {tidy(name): member for member in kind.cls for name in (member.name, show(member))}
            if word in names:
                return names[word]
            raise WorkbenchError(f"{brief(text)} is not {_wanted(kind)}. {suggest(word, map(show, kind.cls))}")
        case BoolKind() if word in ("true", "false"):
            return word == "true"
        case NoneKind() if word == "none":
            return None
        case TupleKind() if text.count(",") == len(kind.items) - 1:
            return tuple(from_text(item, part) for item, part in zip(kind.items, text.split(","), strict=True))
        case CollectionKind() if kind.container is tuple:
            pieces, each = text.split(",") if word not in ("", "none") else [], len(getattr(kind.item, "items", "1"))
            return from_json(kind, [",".join(pieces[at : at + each]) for at in range(0, len(pieces), each)])
        case IntKind() | FloatKind():
            with contextlib.suppress(ValueError):
                number = int(word) if word.lstrip("+-").isdecimal() else float(word)
                if isinstance(number, int) or math.isfinite(number):
                    return from_json(kind, number)
    raise WorkbenchError(f"{brief(text)} is not {_wanted(kind)}.")


def _wanted(kind: Kind) -> str:
    plain = {IntKind: "a whole number", FloatKind: "a number", BoolKind: "true or false", TextKind: "a short text"}
    if isinstance(kind, RecordKind):
        return f"a {kind}: give its text, or its fields {', '.join(kind.named)}"
    if isinstance(kind, TupleKind):
        return f"a list of {len(kind.items)} values"
    return plain.get(type(kind), f"a {kind}")


@functools.lru_cache(maxsize=1_000)
def _tells_all(kind: Kind) -> bool:
    """Whether the text of such a value has all that is in it."""
    match kind:
        case RecordKind() if hasattr(kind.cls, "parse"):
            return True
        case RecordKind():
            named = {field for _, field in _template(kind) if field} >= kind.named.keys()
            return named and kind.cls.__str__ is Record.__str__ and _tells_all(kind.fields)
        case TupleKind():
            return all(map(_tells_all, kind.items))
        case CollectionKind():
            return _tells_all(kind.item)
        case UnionKind():
            return all(map(_tells_all, kind.members))
    return True


def _template(kind: RecordKind) -> Template:
    return tuple((literal, field) for literal, field, _, _ in string.Formatter().parse(template_of(kind.cls)))


@functools.lru_cache(maxsize=20_000)
def _reads_back(kind: RecordKind, record: Record) -> bool:
    try:
        return bool(_record_from_text(kind, str(record)) == record)
    except WorkbenchError:
        return False


def _record_from_text(kind: RecordKind, text: str) -> Record:
    if hasattr(kind.cls, "parse"):
        try:
            parsed: Record = kind.cls.parse(text)
        except (ValueError, LookupError) as error:
            raise WorkbenchError(f"{brief(text)} is not a {kind}: {error}.") from None
        return parsed
    template = _template(kind)
    problem: WorkbenchError = Mismatch(f"{brief(text)} is not a {kind}, which is written {template_of(kind.cls)!r}.")
    if {field for _, field in template if field} == kind.named.keys():
        for attempt, pieces in enumerate(_splits(template, " ".join(text.split()))):
            try:
                return kind.cls(**{name: from_text(kind.named[name], piece) for name, piece in pieces.items()})
            except WorkbenchError as error:
                problem = error if attempt == 0 else problem
            if attempt > 1000:
                break
    raise problem


def _splits(template: Template, text: str) -> Iterator[dict[str, str]]:
    """Each way of cutting `text` into the template's fields."""
    if not template:
        if not text:
            yield {}
        return
    (literal, field), rest = template[0], template[1:]
    if text[: len(literal)].translate(_DASHES).casefold() == literal.translate(_DASHES).casefold():
        text = text[len(literal) :]
        for cut in range(1, len(text) + 1) if field else (0,):
            for pieces in _splits(rest, text[cut:]):
                yield {field: text[:cut], **pieces} if field else pieces
