"""The columns of a table parameter: what the text of a cell means, for each type of field."""

from __future__ import annotations

import contextlib
import dataclasses
import re
import types
import typing
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import MISSING, dataclass
from decimal import Decimal
from enum import Enum
from typing import Any

from workbench.errors import RulesError, WorkbenchError, brief, suggest
from workbench.messages import _
from workbench.rules.cells import FORMULA_ERROR, folded
from workbench.rules.records import Record, show

MOST_CHARACTERS = 1000
LARGEST = 10**12
_RINGS = ("o", "○", "◯", "⭕", "ㅇ")  # yes, in Korean and Japanese sheets, where a cross is no
_CROSSES = ("x", "×", "✕")
_YES = ("true", "yes", "y", "1", "1.0", "x", "on", "✓", "✔", "☑", "✅", "예", "네", "참", "있음", *_RINGS)
_NO = ("false", "no", "n", "0", "0.0", "off", "☐", "❌", "아니오", "아니요", "거짓")
_DASHES = ("-", "–", "—", "―", "−", "－", "ㅡ", "--", "n/a")  # what people put where a value does not apply
_NONE = ("none", "없음")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2})([., '’])(\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")  # 1,200 or 1.234,5
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|\d\d월 \d\d일|\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
)
_AS_TEXT = _("A spreadsheet makes a date of 1/2 or 1-2, unless the column is formatted as text.")


@dataclass(frozen=True)
class Column:
    name: str
    type: type  # as the frame holds it: bool, int, float or str
    choices: Mapping[Any, Any]  # from what the frame holds to what the rules get
    default: Any  # MISSING if every row needs a value

    @property
    def required(self) -> bool:
        return self.default is MISSING

    @property
    def stand_ins(self) -> list[Any]:
        """Values to try in place of a cell that cannot be read."""
        return list(self.choices.values())[:12] or (["?"] if self.type is str else [self.type(0), self.type(1)])

    def stored(self, value: Any) -> Any:
        return show(value) if isinstance(value, Enum) else value

    def read(self, text: str, decimal_comma: bool = False) -> Any:
        if len(text) > MOST_CHARACTERS:
            raise WorkbenchError(
                _(
                    "The cell has {count:,} characters: the limit is {most_characters:,}.",
                    count=len(text),
                    most_characters=MOST_CHARACTERS,
                )
            )
        if FORMULA_ERROR.fullmatch(text):
            # A spreadsheet takes a text such as "+1 Sword" for a formula, and fails on it in one of these two ways.
            or_text = _(", or put ' before a text that starts with +") if text in ("#NAME?", "#ERROR!") else ""
            raise WorkbenchError(_("The cell's formula gives {text}. Mend it{or_text}.", text=text, or_text=or_text))
        if text and self.type is str and self.choices:
            with contextlib.suppress(WorkbenchError):  # a dash may be a choice, or stand for the one called none
                return self._choice(text)
            with contextlib.suppress(WorkbenchError):
                return self._choice("none" if is_nothing(text) else text)
        if not text or (self._says_nothing(text) and (self.type is not str or self.choices)):
            if self.required:
                raise WorkbenchError(self._needs_a_value(text))
            return self.default
        value = text if self.type is str else _truth(text) if self.type is bool else self._number(text, decimal_comma)
        return self._choice(value) if self.choices else value

    def shorthand(self, texts: Collection[str]) -> dict[str, str]:
        """The cells whose meaning depends on the rest of the column, each with a plain way to write it."""
        if self.type is bool and any(text.casefold() in _RINGS for text in texts):
            return {text: "no" for text in texts if text.casefold() in _CROSSES}
        if self.type is str and not self.choices and self.default is None and "+" not in texts:
            return {text: "" for text in texts if text in _DASHES}
        return {}

    def _needs_a_value(self, text: str) -> str:
        problem = (
            _("{text!r} stands for no value, and this column needs one.", text=text)
            if text
            else _("The cell is empty.")
        )
        if self.choices:
            return f"{problem} {suggest('', self._words)}"
        return (
            _("{problem} Write {value} if that is meant.", problem=problem, value="no" if self.type is bool else 0)
            if text
            else problem
        )

    def doubt(self, text: str) -> str | None:
        """What to say of a cell in a file that reads, but perhaps not as it was meant."""
        if self.type is str and _DATE.fullmatch(text) and not re.search("date|day|time", self.name):
            return _("{text!r} is a date. {as_text}", text=text, as_text=_AS_TEXT)
        if self.type is not str and text.casefold() in _DASHES and not self.required and self.default:
            return _(
                "{text!r} was read as the default, {default}. If none is meant, write 0.",
                text=text,
                default=show(self.default),
            )
        return None

    def looks_grouped(self, texts: Sequence[str]) -> bool:
        """Whether each choice is written once, over empty cells. That is how CSV keeps cells that were merged."""
        heads = [at for at, text in enumerate(texts) if text]
        if self.required or not self.choices or len(heads) < 2 or heads[0] or len(set(texts)) != len(heads) + 1:
            return False
        return all(end - start > 1 for start, end in zip(heads, [*heads[1:], len(texts)], strict=True))

    def _says_nothing(self, text: str) -> bool:
        """The word, unlike a dash, cannot stand for a default such as 1."""
        return text.casefold() in _DASHES or (is_nothing(text) and (self.required or not self.default))

    @property
    def _words(self) -> list[str]:
        return [str(choice) for choice in self.choices]

    def _choice(self, value: Any) -> Any:
        if value in self.choices:
            return self.choices[value]
        for word, choice in self.choices.items():
            if (folded(str(value)) or None) in (folded(str(word)), folded(getattr(choice, "name", str(word)))):
                return choice
        if isinstance(first := next(iter(self.choices.values())), Enum):
            with contextlib.suppress(ValueError):
                return type(first)(value)  # its `_missing_` may know other wordings
        raise WorkbenchError(
            _(
                "{value} is not a known {name}. {advice}",
                value=brief(value),
                name=self.name,
                advice=suggest(value, self._words),
            )
        )

    def _number(self, text: str, decimal_comma: bool) -> float:
        plain = re.sub("^[−–]", "-", unicodedata.normalize("NFKC", text).removeprefix("'"))
        if grouped := _GROUPED.fullmatch(plain):
            whole, mark, rest, fraction = grouped.groups(default="")
            digits = whole + re.sub(r"\D", "", rest)
            might_be_decimal = mark in ".," and len(rest) == 3 and not fraction
            if not might_be_decimal:
                plain = digits + fraction
            elif mark == "," or decimal_comma:
                if self.type is float or rest == "000":
                    small = f"{whole}.{rest}".rstrip("0").rstrip(".") if rest.endswith("0") else f"{whole}.{rest}0"
                    raise WorkbenchError(
                        _(
                            "{text!r} can be read in two ways. Write {digits} or {small}.",
                            text=text,
                            digits=digits,
                            small=small,
                        )
                    )
                plain = digits
        if _DATE.fullmatch(text):
            raise WorkbenchError(_("{text} is a date, not a number. {as_text}", text=brief(text), as_text=_AS_TEXT))
        if self.type is float and re.fullmatch(r"[+-]?\d+([.,]\d+)? ?%", plain):  # as a workbook holds it
            plain = plain.rstrip(" %") + "e-2"
        if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?", plain):
            raise WorkbenchError(_("{text} is not a number. Write one in digits, such as 3.", text=brief(text)))
        number = Decimal(plain.replace(",", "."))
        if abs(number) > LARGEST:
            raise WorkbenchError(_("{text} is too large: the limit is {largest:,}.", text=brief(text), largest=LARGEST))
        if self.type is float:
            return float(number)
        if abs(number - round(number)) > 1e-9:  # a formula may give 2.9999999999999996
            raise WorkbenchError(_("{text} is not a whole number.", text=brief(text)))
        return round(number)


def is_nothing(text: str) -> bool:
    return text.casefold() in _DASHES + _NONE


def _truth(text: str) -> bool:
    if text.casefold() not in _YES + _NO:
        raise WorkbenchError(_("{text} is neither yes nor no. Write yes or no.", text=brief(text)))
    return text.casefold() in _YES


def columns_of(row: type[Record]) -> tuple[Column, ...]:
    try:
        hints = typing.get_type_hints(row, localns=row._scope)
    except (NameError, TypeError, SyntaxError) as error:
        raise RulesError(f"An annotation in {row.__name__} cannot be read: {error}.") from None
    return tuple(_column(row, field, hints[field.name]) for field in dataclasses.fields(row))  # type: ignore[arg-type]


def _column(row: type[Record], field: dataclasses.Field[Any], hint: Any) -> Column:
    default, members = field.default, typing.get_args(hint)
    if typing.get_origin(hint) in (typing.Union, types.UnionType) and len(members) == 2 and type(None) in members:
        hint = members[members[0] is type(None)]
        default = None if default is MISSING else default
    if typing.get_origin(hint) is typing.Literal:
        words = typing.get_args(hint)
        return Column(field.name, type(words[0]), {word: word for word in words}, default)
    if isinstance(hint, type) and issubclass(hint, Enum):
        return Column(field.name, str, {show(member): member for member in hint}, default)
    if hint not in (bool, int, float, str):
        raise RulesError(
            f"{row.__name__}.{field.name}: a column is a bool, int, float, str, enum or Literal, or one of those "
            "`| None`. Work out anything richer in a cached_property of Params."
        )
    return Column(field.name, hint, {}, float(default) if hint is float and isinstance(default, int) else default)
