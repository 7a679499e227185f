"""The columns of a table parameter: what the text of a cell means, for each type of field."""

from __future__ import annotations

import contextlib
import dataclasses
import re
import types
import typing
import unicodedata
from collections.abc import Mapping
from dataclasses import MISSING, dataclass
from decimal import Decimal
from enum import Enum
from typing import Any

from workbench.errors import RulesError, WorkbenchError, brief, suggest
from workbench.rules.records import Record, show
from workbench.rules.sheets import folded

MOST_CHARACTERS = 1000
LARGEST = 10**12
_YES = ("true", "yes", "y", "1", "1.0", "x", "on", "✓", "예", "참")
_NO = ("false", "no", "n", "0", "0.0", "off", "아니오", "아니요", "거짓")
_DASHES = ("-", "–", "—", "n/a")  # what people put where a number does not apply
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2})([., '’])(\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")  # 1,200 or 1.234,5
_FORMULA_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|DIV/0!|N/A|NUM!|NULL!|SPILL!|ERROR!)")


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
            raise WorkbenchError(f"The cell has {len(text):,} characters: the limit is {MOST_CHARACTERS:,}.")
        if _FORMULA_ERROR.fullmatch(text):
            raise WorkbenchError(
                f"The cell's formula gives {text}. Mend it, or put ' before a text that starts with +."
            )
        if not text or (self.type is not str and text.lower() in _DASHES):
            if self.required:
                raise WorkbenchError("The cell is empty." + (f" {suggest('', self._words)}" if self.choices else ""))
            return self.default
        value = text if self.type is str else _truth(text) if self.type is bool else self._number(text, decimal_comma)
        return self._choice(value) if self.choices else value

    @property
    def _words(self) -> list[str]:
        return [str(choice) for choice in self.choices]

    def _choice(self, value: Any) -> Any:
        if value in self.choices:
            return self.choices[value]
        for word, choice in self.choices.items():
            if folded(str(value)) in (folded(str(word)), folded(getattr(choice, "name", str(word)))):
                return choice
        if isinstance(first := next(iter(self.choices.values())), Enum):
            with contextlib.suppress(ValueError):
                return type(first)(value)  # its `_missing_` may know other wordings
        raise WorkbenchError(f"{brief(value)} is not a known {self.name}. {suggest(value, self._words)}")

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
                    raise WorkbenchError(f"{text!r} can be read in two ways. Write {digits} or {small}.")
                plain = digits
        if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?", plain):
            raise WorkbenchError(f"{brief(text)} is not a number. Write one in digits, such as 3.")
        number = Decimal(plain.replace(",", "."))
        if abs(number) > LARGEST:
            raise WorkbenchError(f"{brief(text)} is too large: the limit is {LARGEST:,}.")
        if self.type is float:
            return float(number)
        if abs(number - round(number)) > 1e-9:  # a formula may give 2.9999999999999996
            raise WorkbenchError(f"{brief(text)} is not a whole number.")
        return round(number)


def _truth(text: str) -> bool:
    if text.casefold() not in _YES + _NO:
        raise WorkbenchError(f"{brief(text)} is neither yes nor no. Write yes or no.")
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
