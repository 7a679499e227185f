"""The phrases of the rules text language, and the nearest one to a phrase that is not among them."""

from __future__ import annotations

import difflib
import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar

from workbench.errors import WorkbenchError, brief
from workbench.games.tir_na_nog.cards import Aim, Effect, Verb, When

LARGEST_NUMBER = 99
T = TypeVar("T")

# In a wording, N is a number, B a buff such as +1/+2, [x] is optional and x|y is either. The first form is the
# one that messages offer.
_NUMBER, _BUFF = "N", "B"
_UNITS = (
    (Aim.UNIT, "a|any|target unit"),
    (Aim.YOUR_UNIT, "your|ally|allied|friendly unit"),
    (Aim.YOUR_UNIT, "a|an|target ally|allied|friendly unit"),
    (Aim.ENEMY_UNIT, "[an|target] enemy unit"),
    (Aim.ALL_UNITS, "all units"),
    (Aim.ALL_UNITS, "each|every unit"),
    (Aim.ALL_YOUR_UNITS, "all your|ally|allied|friendly units"),
    (Aim.ALL_ENEMY_UNITS, "all enemy units"),
    (Aim.ALL_ENEMY_UNITS, "each|every enemy unit"),
    (Aim.SELF, "self|itself|this"),
    (Aim.SELF, "this unit"),
    (Aim.IT, "it"),
)
_UNITS_AND_LEADERS = (
    *_UNITS,
    (Aim.ANY_TARGET, "any target"),
    (Aim.YOUR_LEADER, "your|own leader"),
    (Aim.ENEMY_LEADER, "[the] enemy leader"),
    (Aim.BOTH_LEADERS, "both|all leaders"),
    (Aim.BOTH_LEADERS, "each leader"),
)
_PLAYERS = (
    (Aim.YOUR_LEADER, "[you] {}"),
    (Aim.ENEMY_LEADER, "[the] enemy|opponent {}s"),
    (Aim.BOTH_LEADERS, "each player {}s"),
)
_AIMED = (
    (Verb.DAMAGE, "deal N [damage] to {}", _UNITS_AND_LEADERS),
    (Verb.HEAL, "heal {} by|for N", _UNITS_AND_LEADERS),
    (Verb.HEAL, "heal N to {}", _UNITS_AND_LEADERS),
    (Verb.BUFF, "give {} B", _UNITS),
    (Verb.BUFF, "give {} B for good", _UNITS),
    (Verb.BUFF_THIS_TURN, "give {} B this turn", _UNITS),
    (Verb.BUFF_THIS_TURN, "give {} B until end of turn", _UNITS),
    (Verb.DESTROY, "destroy {}", _UNITS),
    (Verb.RETURN, "return {} to hand", _UNITS),
    (Verb.EXHAUST, "exhaust {}", _UNITS),
    (Verb.READY, "ready {}", _UNITS),
)
_COUNTED = (
    (Verb.DRAW, "N [card|cards]"),
    (Verb.DRAW, "a card"),
    (Verb.DISCARD, "N [card|cards]"),
    (Verb.DISCARD, "a card"),
    (Verb.GAIN, "N [resource|resources]"),
)
_TRIGGERS = (
    (When.DEPLOY, "on deploy"),
    (When.DEATH, "on death"),
    (When.ATTACK, "on attack"),
    (When.UPKEEP, "on upkeep"),
    (When.END_STEP, "on end step"),
    (When.END_STEP, "on end"),
    (When.DISCARD, "on discard"),
    (When.EFFECT_END, "on effect end"),
)
_COSTS = (("pay", "pay N"), ("exhaust", "exhaust [self]"), ("main", "main [step] only"))
_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def tidy(text: str) -> str:
    """A form in which two ways of typing the same words are equal."""
    plain = unicodedata.normalize("NFKC", text).translate(str.maketrans("–—−‐‘’", "----''", "\ufeff\u200b"))
    return " ".join(plain.casefold().split())


class Phrasebook(Generic[T]):
    """Every accepted phrase of one kind, with its meaning."""

    def __init__(self, wordings: Iterator[tuple[str, T]]) -> None:
        self._meanings: Mapping[tuple[str, ...], T] = {
            form: meaning for wording, meaning in wordings for form in _forms(wording)
        }
        self._beginnings = {form[:length] for form in self._meanings for length in range(len(form) + 1)}

    def read(self, phrase: str) -> tuple[T, list[int]]:
        """The meaning of a tidy phrase, and the numbers in it."""
        words = re.sub(r" ?/ ?", "/", phrase).split()
        form = tuple(map(_slot, words))
        if form not in self._meanings:
            raise WorkbenchError(f"{self._fault(words, form)} Did you mean {self._nearest(words, form)!r}?")
        numbers = [number for word in words for number in _numbers(word)]
        if any(abs(number) > LARGEST_NUMBER for number in numbers):
            raise WorkbenchError(f"a number in {brief(phrase)} is too large: the limit is {LARGEST_NUMBER}.")
        return self._meanings[form], numbers

    def _fault(self, words: list[str], form: tuple[str, ...]) -> str:
        phrase = brief(" ".join(words))
        for place, word in enumerate(words):
            if form[: place + 1] not in self._beginnings:
                return f"{brief(word)} is not understood in {phrase}."
        return f"something is missing after {brief(words[-1])} in {phrase}." if words else "something is missing."

    def _nearest(self, words: list[str], form: tuple[str, ...]) -> str:
        # Only phrases that open with a like word are compared, which keeps a sheet full of mistakes quick.
        openings = {known[0] for known in self._meanings}
        alike = set(difflib.get_close_matches(form[0][:20], openings, n=2)) if form else set()
        fitting = [known for known in self._meanings if known[0] in alike] or list(self._meanings)
        fitting.sort(key=lambda known: len(set(known) ^ set(form)))
        matcher = difflib.SequenceMatcher(b=" ".join(form)[:80])

        def likeness(known: tuple[str, ...]) -> float:
            matcher.set_seq1(" ".join(known))
            return matcher.ratio()

        typed = {_NUMBER: "1", _BUFF: "+1/+1"} | dict(zip(form, words, strict=True))
        return " ".join(typed.get(word, word) for word in max(fitting[:40], key=likeness))


def _forms(wording: str) -> Iterator[tuple[str, ...]]:
    choices = [["", *word[1:-1].split("|")] if word[0] == "[" else word.split("|") for word in wording.split()]
    return (tuple(filter(None, words)) for words in itertools.product(*choices))


def _slot(word: str) -> str:
    if word in _NUMBER_WORDS or re.fullmatch(r"\+?[0-9]+", word):
        return _NUMBER
    return _BUFF if re.fullmatch(r"[+-][0-9]+/[+-][0-9]+", word) else word


def _numbers(word: str) -> list[int]:
    if word in _NUMBER_WORDS:
        return [_NUMBER_WORDS.index(word)]
    return [int(part) for part in word.split("/")] if _slot(word) in (_NUMBER, _BUFF) else []


def _effect_wordings() -> Iterator[tuple[str, Effect]]:
    for verb, wording, aims in _AIMED:
        yield from ((wording.format(words), Effect(verb, aim)) for aim, words in aims)
    for verb, count in _COUNTED:
        yield from ((f"{words.format(verb.value)} {count}", Effect(verb, aim)) for aim, words in _PLAYERS)
    yield "income N", Effect(Verb.INCOME, Aim.NOTHING)
    yield "counter an|any|target item", Effect(Verb.COUNTER, Aim.ITEM)
    yield "counter", Effect(Verb.COUNTER, Aim.ITEM)


@functools.cache
def effects() -> Phrasebook[Effect]:
    return Phrasebook(_effect_wordings())


@functools.cache
def openings() -> Phrasebook[When | str]:
    """What may stand before a colon: a trigger, or a part of an activation's cost."""
    return Phrasebook((wording, meaning) for meaning, wording in (*_TRIGGERS, *_COSTS))
