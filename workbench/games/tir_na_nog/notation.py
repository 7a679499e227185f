"""Places, actions and events, and how each reads."""

from __future__ import annotations

import re
from enum import Enum

from workbench.games.tir_na_nog.cards import Card
from workbench.rules import Action, Event, Record, phrase

SPOT = r"[ab][1-9]|leader [01]|item [0-9]+"


class Area(Enum):
    NOWHERE = "nowhere"
    LANE = "lane"
    LEADER = "leader"
    STACK = "item"


class Spot(Record):
    """Seat 0's lanes are a1, a2 and on, and face b1, b2 and on. Lanes count from 0 here."""

    area: Area
    seat: int = 0
    number: int = 0

    def __str__(self) -> str:
        if self.area is Area.LANE:
            return f"{'ab'[self.seat]}{self.number + 1}"
        if self.area is Area.NOWHERE:
            return "nowhere"
        return (
            phrase("leader {seat}", seat=self.seat)
            if self.area is Area.LEADER
            else phrase("item {number}", number=self.number)
        )

    @classmethod
    def parse(cls, text: str) -> Spot:
        if text == str(NOWHERE):
            return NOWHERE
        if not re.fullmatch(SPOT, text):
            raise ValueError("write a lane such as a1 or b5, 'leader 0' or 'item 3'")
        word, _, number = text.partition(" ")
        if not number:
            return lane("ab".index(text[0]), int(text[1]) - 1)
        return leader(int(number)) if word == "leader" else Spot(Area.STACK, 0, int(number))

    def after(self, word: str) -> str:
        """A part of an action's text, which is left out for nowhere."""
        return "" if self.area is Area.NOWHERE else phrase(f" {word} {{spot}}", spot=self)


NOWHERE = Spot(Area.NOWHERE)


def lane(seat: int, number: int) -> Spot:
    return Spot(Area.LANE, seat, number)


def leader(seat: int) -> Spot:
    return Spot(Area.LEADER, seat, 0)


class Deploy(Action, text="deploy {card}{_where}"):
    """A unit or a resource."""

    card: Card
    target: Spot

    @property
    def _where(self) -> str:
        return self.target.after("to")


class Play(Action, text="play {card}{_where}"):
    """A ritual or an instant."""

    card: Card
    target: Spot

    @property
    def _where(self) -> str:
        return self.target.after("at")


class Activate(Action, text="activate {card}{_details}"):
    card: Card
    origin: Spot  # nowhere for a resource, so that equal ones give one action
    ability: int
    target: Spot

    @property
    def _details(self) -> str:
        ability = phrase(" ability {number}", number=self.ability) if self.ability else ""
        return phrase(
            "{origin}{ability}{target}", origin=self.origin.after("in"), ability=ability, target=self.target.after("at")
        )


class Move(Action, text="move {origin}-{target}"):
    origin: Spot
    target: Spot


class Confirm(Action):
    pass


class Attack(Action, text="attack {target} with {origin}"):
    origin: Spot
    target: Spot


class NoAttack(Action):
    pass


class Discard(Action):
    card: Card


class Target(Action):
    target: Spot


class TookDeck(Event, name="deck", text="seat {player} plays the deck {deck}"):
    player: int
    deck: str


class Drew(Event, name="draw", text="seat {player} draws {card}", secret="seat {player} draws a card"):
    player: int
    card: Card


class Played(Event, name="play", text="seat {player} plays {card}", quiet=True):
    player: int
    card: Card


class Attacked(Event, name="attack", text="{card} attacks {target}"):
    player: int
    card: Card
    target: Spot


class Discarded(Event, name="discard", text="seat {player} discards {card}"):
    player: int
    card: Card


class Died(Event, name="death", text="{card} dies in {target}"):
    player: int
    card: Card
    target: Spot


class Damaged(Event, name="damage", text="{card} deals {amount} to {target}"):
    player: int
    card: Card
    target: Spot
    amount: int
