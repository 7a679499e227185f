"""The parameters, and the card pool and decks that their two tables describe."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from workbench.assets import DATA
from workbench.errors import WorkbenchError, brief, suggest
from workbench.games.tir_na_nog.cards import Card, Design
from workbench.games.tir_na_nog.rows import CardRow, Deck, DeckChoice, DeckLists, DeckRow, scaled
from workbench.games.tir_na_nog.text import read_text
from workbench.games.tir_na_nog.turn import MAIN_STEPS, TURN
from workbench.games.tir_na_nog.wordings import LARGEST_NUMBER, tidy
from workbench.rules import Mistake, check_rows, param, sheet

MOST_DESIGNS = 1000
MOST_CARDS_A_SIDE = 200
_ESSENTIAL = {
    "start": "no unit would ever be fully deployed, and nobody would gain income",
    "cleanup": '"this turn" effects would never end, and a turn ends only with a cleanup',
}


class Params:
    cards: tuple[CardRow, ...] = sheet(
        DATA / "tir-na-nog" / "cards.csv",
        "The card pool",
        key="name",
        headings={
            **dict.fromkeys(("card", "card name", "이름", "카드 이름"), "name"),
            **dict.fromkeys(("card type", "종류", "유형"), "type"),
            **dict.fromkeys(("비용", "코스트"), "cost"),
            **dict.fromkeys(("atk", "공격", "공격력"), "attack"),
            **dict.fromkeys(("hp", "체력"), "health"),
            **dict.fromkeys(("rules text", "card text", "rules", "effect", "ability", "효과"), "text"),
        },
        length=(1, MOST_DESIGNS),
        group="Cards",
    )
    decks: tuple[DeckRow, ...] = sheet(
        DATA / "tir-na-nog" / "decks.csv",
        "The deck lists",
        headings={
            "덱": "deck",
            "카드": "card",
            "deck name": "deck",
            "card name": "card",
            "copies": "count",
            "장수": "count",
            "수량": "count",
        },
        group="Cards",
    )
    matchup: tuple[str, ...] = param(
        (), doc="Each seat's deck, or random; by default the first", length=(0, 2), group="Cards"
    )

    hand_limit: int = param(7, 0, 30, "Cards kept in cleanup", group="Turn")
    draw_count: int = param(1, 0, 5, "Cards drawn in the draw step", group="Turn")
    first_player_draws: bool = param(False, doc="Whether the game's first turn draws", group="Turn", ruling=True)
    skip_steps: tuple[str, ...] = param(
        (), doc="Steps left out", choices=TURN.names, length=(0, len(TURN.names)), group="Turn"
    )
    auto_pass: bool = param(True, doc="Whether a player with one option is not asked", group="Turn")
    turn_limit: int = param(500, 1, 1000, "Turns until a game is called a draw", group="Turn")

    leader_life: int = param(20, 1, 100, "Each leader's life", group="Set-up")
    deck_size: int = param(40, 1, MOST_CARDS_A_SIDE, "Cards in each deck", group="Set-up")
    opening_hand: int = param(5, 0, 20, "Cards in the opening hand", group="Set-up")
    base_income: int = param(2, 0, 20, "Resources gained in each start step", group="Resources")
    resource_cap: int = param(10, 0, LARGEST_NUMBER, "The most resources a player can hold", group="Resources")
    second_player_bonus: int = param(0, 0, 10, "Resources that the second player starts with", group="Resources")
    lanes: int = param(5, 1, 9, "Battlefield zones a side", group="Battlefield")
    damage_heals: bool = param(False, doc="Whether cleanup clears units' damage", group="Battlefield", ruling=True)

    def check(self) -> None:
        self._check_steps()
        if self.opening_hand > self.deck_size:
            raise WorkbenchError(
                f"An opening hand of {self.opening_hand} cannot come from a deck of {self.deck_size}: "
                "lower opening_hand or raise deck_size."
            )
        check_rows(self.cards, self._twin_names)
        check_rows(self.decks, self._deck_mistakes)
        _ = self.deck_choices

    @cached_property
    def pool(self) -> tuple[Design, ...]:
        return tuple(
            Design(
                row.name, row.type, row.cost, row.attack or 0, row.health or 0, *read_text(row.text, row.type), row.text
            )
            for row in self.cards
        )

    @cached_property
    def deck_choices(self) -> tuple[DeckChoice, ...]:
        """By seat."""
        names = self.matchup or (self.decks[0].deck or "",)
        return tuple(DeckChoice(tuple(map(self._deck, self._lists.meant_by(name)))) for name in (names[0], names[-1]))

    def card_named(self, name: str) -> Card:
        """However the name was typed."""
        if tidy(name) not in self._cards_by_name:
            raise WorkbenchError(f"There is no card {brief(name)}. {suggest(name, (row.name for row in self.cards))}")
        return self._cards_by_name[tidy(name)]

    @cached_property
    def _cards_by_name(self) -> dict[str, Card]:
        return {tidy(row.name): Card(row.name, place) for place, row in reversed(list(enumerate(self.cards)))}

    def _twin_names(self, row: CardRow) -> Iterator[Mistake]:
        if (first := self.card_named(row.name).name) != row.name:
            yield Mistake("name", f"{brief(row.name)} reads the same as {brief(first)}. Rename one.")

    def _deck_mistakes(self, row: DeckRow) -> Iterator[Mistake]:
        yield from self._lists.mistakes(row)
        if tidy(row.card) not in self._cards_by_name:
            names = (card.name for card in self.cards)
            yield Mistake("card", f"{brief(row.card)} is not among the cards.", word=row.card, known=names)

    def _deck(self, rows: list[DeckRow]) -> Deck:
        name = rows[0].deck or ""
        counts: Counter[Card] = Counter()
        for row in rows:
            counts[self.card_named(row.card)] += row.count
        if not any(counts.values()):
            raise WorkbenchError(f"The deck {brief(name)} has no cards. Give one of its rows a count above 0.")
        copies = zip(counts, scaled(list(counts.values()), self.deck_size), strict=True)
        return Deck(name, tuple(card for card, count in copies for _ in range(count)))

    @cached_property
    def _lists(self) -> DeckLists:
        return DeckLists(self.decks)

    def _check_steps(self) -> None:
        skipped = set(self.skip_steps)
        for step, reason in _ESSENTIAL.items():
            if step in skipped:
                raise WorkbenchError(f"skip_steps cannot hold {step!r}: {reason}.")
        if skipped >= set(MAIN_STEPS):
            raise WorkbenchError("skip_steps cannot hold both main steps: no unit could ever be deployed. Keep one.")
        if ("declare_attack" in skipped) != ("resolve_combat" in skipped):
            raise WorkbenchError(
                "skip_steps must hold both of 'declare_attack' and 'resolve_combat', or neither: "
                "an attack needs its fight, and a fight its attack."
            )
