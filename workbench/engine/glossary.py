"""A game's own words in the reader's language, from the `translations` of its rules."""

from __future__ import annotations

import functools
import io
import re
import unicodedata
from collections.abc import Mapping
from enum import Enum
from os import PathLike
from pathlib import Path

from workbench.errors import RulesError, brief, suggest
from workbench.messages import AS_WRITTEN, Message, _, catalogue, pgettext, shown, spoken
from workbench.rules.phrases import Phrase
from workbench.rules.records import DEFINED_AT, Field, Record, fill, filled, holes_of, show, template_of

Translations = Mapping[str, str]
KIT = "kit"  # the context, in our catalogues, of the kit's own actions, events and phrases


class Glossary:
    """Call it with a name, a text, a phrase or a value. What has no translation reads as it was written."""

    def __init__(self, rules: type | None = None) -> None:
        declared = getattr(rules, "translations", None)
        self._sources = declared if isinstance(declared, Mapping) else {}
        self._rules = rules
        self._read: dict[str, Translations] = {AS_WRITTEN: {}}

    def __call__(self, value: object) -> str:
        return Message(functools.partial(self.now, value))

    def key(self, text: str, value: object = None) -> str:
        """The text as it is, for a key or a frame. Where it is shown, it is translated, or else `value` is."""
        return Message(functools.partial(self.now, text if value is None else value), text)

    def name(self, name: str) -> str:
        """A name from the code, such as a parameter's, which reads with spaces for its underscores."""
        return self(name.replace("_", " "))

    def secret(self, template: str, record: Record) -> str:
        """As a key: another wording of a record than its own."""
        return Message(lambda: self._filled(template, functools.partial(getattr, record)), fill(template, record))

    @property
    def reads_as_written(self) -> bool:
        """Whether nothing is translated into the language now spoken."""
        return spoken() in ("en", AS_WRITTEN) and not self.translations()

    def now(self, value: object) -> str:
        """As plain text, in the language now spoken."""
        if isinstance(value, Message):
            return str(shown(value))
        if isinstance(value, tuple):
            return ", ".join(map(self.now, value)) if value else _("none")
        if value is None or isinstance(value, bool):
            return _("none") if value is None else pgettext("value", "true") if value else pgettext("value", "false")
        written = str(value) if isinstance(value, Record) else show(value)
        if self.reads_as_written:
            return written
        if (found := self._found(written)) is not None:
            return found
        if isinstance(value, Record):
            if type(value).__str__ is Record.__str__:
                return self._filled(template_of(type(value)), functools.partial(getattr, value))
            value = value.__str__()  # which may be a phrase
        if isinstance(value, Phrase):
            return self._filled(value.template, value.fields.__getitem__)
        by_name = self._found(value.name) if isinstance(value, Enum) else None
        return by_name or catalogue(spoken()).pgettext(KIT, written)

    def _filled(self, template: str, field: Field) -> str:
        translated = self._found(template) or catalogue(spoken()).pgettext(KIT, template)
        try:
            return filled(translated, field, self.now)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            advice = suggest(getattr(error, "name", None) or error.args[0], holes_of(template))
            problem = _(
                "The translation {text} does not fit {template}.", text=brief(translated), template=brief(template)
            )
            raise RulesError(f"{problem} {advice}") from None

    def _found(self, text: str) -> str | None:
        translations = self.translations()
        return translations.get(text) or translations.get(_key(text)) if translations else None

    def translations(self) -> Translations:
        if (language := spoken()) not in self._read:
            source = self._sources.get(language, {})
            pairs = self._from_file(source) if isinstance(source, str | PathLike) else source
            if not isinstance(pairs, Mapping) or not all(isinstance(it, str) for pair in pairs.items() for it in pair):
                raise RulesError(
                    _(
                        "translations[{language!r}] must be a dict from each text to its translation, or the name of "
                        "a .po file, not {given}.",
                        language=language,
                        given=brief(source),
                    )
                )
            self._read[language] = {**{_key(text): it for text, it in pairs.items()}, **pairs}
        return self._read[language]

    def _from_file(self, name: str | PathLike[str]) -> Translations:
        home = Path(DEFINED_AT.get(self._rules or type, ("",))[0])
        path = (home.parent if home.is_file() else Path()) / name
        try:
            return _entries(path.read_bytes())
        except (OSError, ValueError) as error:
            problem = _(
                "Cannot read the translations in {path}: {reason}. It must be a .po file, saved as UTF-8.",
                path=path,
                reason=getattr(error, "strerror", None) or error,
            )
            raise RulesError(problem) from None


@functools.lru_cache(maxsize=32)
def _entries(content: bytes) -> Translations:
    from babel.messages import pofile

    try:
        entries = pofile.read_po(io.StringIO(content.decode("utf-8-sig"), newline=None), abort_invalid=True)
    except pofile.PoFileError as error:
        raise ValueError(error) from None
    return {str(entry.id): str(entry.string) for entry in entries if entry.id and entry.string}


def _key(text: str) -> str:
    """One entry serves `set_bonus`, "set bonus" and "Set bonus"."""
    return re.sub(r"_(?![^{]*})", " ", unicodedata.normalize("NFC", text)).casefold()
