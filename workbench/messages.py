"""Text for people to read, in their language. Each language is one gettext catalogue in data/locale."""

from __future__ import annotations

import contextlib
import functools
import io
import string
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from gettext import GNUTranslations, NullTranslations
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from workbench import assets
from workbench.particles import fit_particle

if TYPE_CHECKING:
    from babel.messages import Catalog

P = ParamSpec("P")
T = TypeVar("T")

AS_WRITTEN = ""  # the language of frames and files: our English, and a game's own words
CATALOGUES = assets.DATA / "locale"

_chosen = "en"
_spoken: ContextVar[str | None] = ContextVar("spoken", default=None)
_heard: ContextVar[list[str] | None] = ContextVar("heard", default=None)


@functools.cache
def languages() -> list[str]:
    return ["en", *sorted(path.stem for path in CATALOGUES.glob("*.po"))]


def choose(language: str) -> None:
    global _chosen
    _chosen = language


def spoken() -> str:
    return _chosen if (language := _spoken.get()) is None else language


@contextlib.contextmanager
def speaking(language: str) -> Iterator[None]:
    """For this thread alone."""
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


@contextlib.contextmanager
def listening() -> Iterator[list[str]]:
    """Gathers the messages that are made, since pieces and charts keep only their letters."""
    heard: list[str] = []
    token = _heard.set(heard)
    try:
        yield heard
    finally:
        _heard.reset(token)


def hear(text: str) -> None:
    if (heard := _heard.get()) is not None:
        heard.append(text)


class Message(str):
    """It reads in the language of the moment when it was made, and can be worded again in another."""

    render: Callable[[], str]

    def __new__(cls, render: Callable[[], str], text: str | None = None) -> Message:
        message = super().__new__(cls, render() if text is None else text)
        message.render = render
        hear(message)
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def shown(text: T) -> T:
    """A message in the language now spoken. Anything else stays as it is."""
    return Message(text.render) if isinstance(text, Message) else text  # type: ignore[return-value]


def as_written(text: T) -> T:
    """A message as frames and files hold it."""
    with speaking(AS_WRITTEN):
        return str(text.render()) if isinstance(text, Message) else text  # type: ignore[return-value]


def keyed(message: str, text: str | None = None) -> str:
    """It reads as written, or as `text`, so it can be a key or lie in a frame. It is still shown in any language."""
    render = message.render if isinstance(message, Message) else message.__str__
    return Message(render, as_written(message) if text is None else text)


def translations(text: str) -> dict[str, str]:
    """A message in each language in which it does not read as written."""
    written, found = as_written(text), {}
    for language in languages():
        with speaking(language):
            found[language] = str(shown(text))
    return {language: it for language, it in found.items() if it != written}


def worded(function: Callable[P, str]) -> Callable[P, str]:
    """For a function that puts a text together from messages. It is called again for another language."""

    @functools.wraps(function)
    def message(*arguments: P.args, **options: P.kwargs) -> str:
        return Message(lambda: function(*map(shown, arguments), **options))  # type: ignore[arg-type]

    return message


def _(template: str, /, **fields: object) -> str:
    """A whole sentence or label, with named fields as in `str.format`."""
    return Message(lambda: fill(catalogue(spoken()).gettext(template), fields))


def ngettext(singular: str, plural: str, count: int, /, **fields: object) -> str:
    """The count is the field `count`."""
    return Message(lambda: fill(catalogue(spoken()).ngettext(singular, plural, count), {"count": count, **fields}))


def pgettext(context: str, template: str, /, **fields: object) -> str:
    """For an English word with more than one meaning."""
    return Message(lambda: fill(catalogue(spoken()).pgettext(context, template), fields))


def joined(texts: Iterable[str], between: str = " ") -> str:
    """Empty ones are left out."""
    parts = [text for text in texts if text]
    return Message(lambda: shown(between).join(map(shown, parts)))


def series(texts: Iterable[str], most: int | None = 8) -> str:
    """As in "a, b and c"."""
    *first, last = list(texts) or [""]
    if most and len(first) >= most:
        return _("{first} and {count} more", first=joined(first[: most - 1], ", "), count=len(first) - most + 2)
    return _("{first} and {last}", first=joined(first, ", "), last=last) if first else last


def quoted(text: str) -> str:
    return Message(lambda: f"“{shown(text)}”")


@worded
def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def fill(template: str, fields: Mapping[str, object]) -> str:
    parts: list[str] = []
    for literal, name, form, conversion in _parsed(template):
        parts.append(fit_particle(parts[-1], literal) if parts else literal)
        if name is not None:
            value = shown(fields[name])
            parts.append(format(repr(value) if conversion else value, form or ""))
    return "".join(parts)


@functools.lru_cache(maxsize=4096)
def _parsed(template: str) -> tuple[tuple[str, str | None, str | None, str | None], ...]:
    return tuple(string.Formatter().parse(template))


@functools.cache
def catalogue(language: str) -> NullTranslations:
    if language not in languages()[1:]:
        return NullTranslations()
    from babel.messages import mofile

    mofile.write_mo(compiled := io.BytesIO(), _entries(language))
    return GNUTranslations(io.BytesIO(compiled.getvalue()))


def for_scripts(ending: str = ".js") -> dict[str, str]:
    """The translations that the scripts need whose names end so."""
    entries = _entries(spoken()) if spoken() in languages()[1:] else ()
    return {str(it.id): str(it.string) for it in entries if any(name.endswith(ending) for name, _ in it.locations)}


@functools.cache
def _entries(language: str) -> Catalog:
    from babel.messages import pofile

    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return pofile.read_po(file)
