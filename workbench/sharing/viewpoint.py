"""What a report from one seat's viewpoint leaves out, beyond what that seat's own boards and log already hide."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from workbench.errors import WorkbenchError, brief
from workbench.messages import _, shown
from workbench.seeds import whole_number
from workbench.sharing.exhibits import Exhibit, Text
from workbench.sharing.items import Item, matches_in
from workbench.sharing.saved import SavedMatch, shared_steps
from workbench.sharing.unseen import CARD_WORDS, naming, naming_loosely

BLANK = _("[hidden]")
_SEED_WORD = re.compile(r"\bseed(?:s|ed)?(?![a-z])|시드", re.IGNORECASE)
_COPULA = r"(?:\W{0,3}(?:was|is|of|are|were|[은는이가]))?"
_SEED = re.compile(rf"((?:{_SEED_WORD.pattern}){_COPULA}\W{{0,3}})\d+(,\d{{3}})*", re.IGNORECASE)
_SENTENCE = re.compile(r"[^.!?\n]+")
_MOST_LISTED = 40


class Viewpoint:
    """The seat None sees everything. All that the workbench writes is safe; people's words can only be searched."""

    def __init__(self, items: Sequence[Item], seat: int | None) -> None:
        matches = [item for item in items if isinstance(item, SavedMatch)]
        if seat is not None:
            if not matches:
                raise WorkbenchError(_("This playtest has no match to see from a seat. Export it without `seat`."))
            seat = whole_number("seat", seat, 0, max(match._record["rules"]["seats"] for match in matches) - 1)
        self.seat, self._blank = seat, str(shown(BLANK))
        self._open_deals = {it.seed for it in matches if not it.over}  # how these end is a secret too
        self.items: list[Item] = []
        for item in items:
            if seat is None or self._is_safe(item, seat):
                self.items.append(item)
        self._omitted = [item for item in items if item not in self.items]
        self.left_out = sum(not isinstance(item, Text) for item in self._omitted)
        seeds = {match.seed for match in matches}.union(*(_seeds_of(it) for it in items if isinstance(it, Exhibit)))
        self._seeds = _numbers(seeds)
        self._long_seeds = _numbers(seed for seed in seeds if seed > 9999)  # a short one could be a score
        seen = matches_in(self.items) if seat is not None else []
        # A card that turns up later in the same line is on the report's own boards.
        unseen = {match: set(match._view(seat)["unseen"]) for match in seen}
        self._cards: dict[SavedMatch | None, re.Pattern[str]] = {}
        anywhere: set[str] = set()
        for match in seen:
            longest = max((it for it in seen if _deal(it) == _deal(match)), key=lambda it: len(it.history))
            self._cards[match] = naming_loosely(unseen[longest])
            anywhere |= unseen[longest]
        self._cards[None] = naming_loosely(anywhere)
        self._passages: dict[tuple[str, str], list[str]] = {}  # by place and wording: what was blanked

    def unseeded(self, text: str) -> str:
        """For the workbench's own sentences. A run's seed would give away the deal of each game in it."""
        return (
            text
            if self.seat is None
            else self._long_seeds.sub(self._blank, _SEED.sub(lambda it: it[1] + self._blank, text))
        )

    def unseeded_drawing(self, svg: str) -> str:
        return svg if self.seat is None else re.sub(r"(?<=>)[^<>]+(?=<)", lambda it: self.unseeded(it[0]), svg)

    def words(self, text: str, where: str, match: SavedMatch | None = None) -> str:
        """For what people wrote: without seeds, and without the cards that the seat never saw in the match.

        Words that are on no one match may be about any. `where` is their place in the review, if they belong in it.
        """
        if self.seat is None or not text:
            return text
        blanked: list[str] = []

        def blank(found: re.Match[str]) -> str:
            blanked.append(found[0])
            return self._blank

        def without_seeds(sentence: re.Match[str]) -> str:
            return (self._seeds if _SEED_WORD.search(sentence[0]) else self._long_seeds).sub(blank, sentence[0])

        safe = self._cards[match].sub(blank, self.unseeded(_SENTENCE.sub(without_seeds, text)))
        if where or blanked:
            self._passages[where or _("an author"), safe] = blanked
        return safe

    def review(self, file: str) -> str:
        """For the author, once the report is made: their words in it, with the likeliest to tell a secret first."""
        lines = [
            _(
                "{file} shows the boards, log and scores as seat {seat} saw them. Your own words may still give "
                "something away, so read these before you send it:",
                file=file,
                seat=self.seat,
            )
        ]
        passages = sorted(self._passages.items(), key=lambda it: not (it[1] or _hint_in(it[0][1])))
        for (where, text), blanked in passages[:_MOST_LISTED]:
            start = max(hint.start() - 60, 0) if (hint := _hint_in(text)) and len(text) > 160 else 0
            line = f"  {where}: {brief('…' * bool(start) + ' '.join(text[start:].split()), 160)}"
            lines.append(
                _("{line} (blanked: {words})", line=line, words=", ".join(dict.fromkeys(blanked))) if blanked else line
            )
        if len(passages) > _MOST_LISTED:
            lines.append("  " + _("and {count} more", count=len(passages) - _MOST_LISTED) + ".")
        if self._omitted:
            lines.append(
                _("Left out, with their notes: {items}.", items=", ".join(map(repr, self._omitted[:_MOST_LISTED])))
            )
        return "\n".join(lines)

    def _is_safe(self, item: Item, seat: int) -> bool:
        if isinstance(item, Text):
            return not item._is_caption
        if isinstance(item, Exhibit):  # a designer's own chart, board or table could show anything
            recipe = item.record["recipe"] or {}
            return not item._is_designers_own and not ("matches" in recipe and _seeds_of(item) & self._open_deals)
        # Another line from the same deal turns up cards that are hidden in the first.
        same_deal = [it for it in self.items if isinstance(it, SavedMatch) and _deal(it) == _deal(item)]
        return seat < item._record["rules"]["seats"] and all(_one_line(item, other) for other in same_deal)


def _hint_in(text: str) -> re.Match[str] | None:
    return re.search(re.escape(shown(BLANK)), text) or _SEED_WORD.search(text) or CARD_WORDS.search(text)


def _numbers(numbers: Iterable[int]) -> re.Pattern[str]:
    return naming(f"{number:{commas}}" for number in numbers for commas in ("", ","))


def _seeds_of(item: Exhibit) -> set[int]:
    recipe = item.record["recipe"] or {}
    matches = recipe.get("matches")
    parts = [recipe, recipe.get("options"), *(matches if isinstance(matches, list) else ())]
    return {part["seed"] for part in parts if isinstance(part, dict) and isinstance(part.get("seed"), int)}


def _deal(match: SavedMatch) -> tuple[str, object]:
    record = match._record
    return record["rules"]["name"], record["position"] or record["seed"]


def _one_line(one: SavedMatch, other: SavedMatch) -> bool:
    shorter = min(len(one.history), len(other.history))
    return one._start == other._start and shared_steps(one.history, other.history) == shorter
