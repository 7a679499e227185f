"""Texts with numbers or names in them, which a game's translations can reword."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from workbench.errors import RulesError, brief
from workbench.messages import hear
from workbench.rules.records import Field, filled


class Phrase(str):
    """It always reads as written. Only what shows it looks up its template."""

    template: str
    fields: Mapping[str, Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def phrase(template: str, /, **fields: object) -> str:
    """As in `phrase("Round {number}", number=3)`: the filled-in text, which is shown in the reader's language."""
    field: Field = fields.__getitem__
    try:
        text = Phrase(filled(template, field))
    except (LookupError, TypeError, ValueError) as error:
        raise RulesError(f"phrase({brief(template)}) cannot be filled in from {list(fields)}: {error!r}.") from None
    text.template, text.fields = template, fields
    hear(text)
    return text
