"""The table: hands across the top and bottom, the lanes between, the stack in the middle and the turn at the right."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from workbench.games.tir_na_nog.cards import CardType, Design
from workbench.games.tir_na_nog.notation import NOWHERE, Activate, Move, Spot, lane, leader
from workbench.games.tir_na_nog.params import Params
from workbench.games.tir_na_nog.turn import TURN
from workbench.picture import (
    Box,
    Button,
    Card,
    Meter,
    Scene,
    Sight,
    Symbol,
    Text,
    phrase,
    seat_colour,
    spread,
    turn_chart,
)

Json = Mapping[str, Any]
WIDTH, HEIGHT, MARGIN = 700, 684, 8
FIELD_RIGHT = 508
CARD_WIDTH, CARD_HEIGHT = 94, 108
BAR_HEIGHT, MIDDLE_HEIGHT = 56, 92
# How far the centre of each row lies from the middle of the table.
LANES_OUT, BAR_OUT, HAND_OUT = 106, 194, 282
ITEMS_SHOWN = 6
IN_A_ROW, MOST_ROWS, ROW_PITCH = 9, 3, CARD_HEIGHT + 4  # of a hand
COLOURS = {CardType.UNIT: "green", CardType.RESOURCE: "yellow", CardType.RITUAL: "purple", CardType.INSTANT: "orange"}
BUTTONS = ("pass", "confirm", "no attack")


def draw(sight: Sight) -> Scene:
    return _Table(sight).scene


class _Table:
    def __init__(self, sight: Sight) -> None:
        self.sight, self.view = sight, sight.view
        self.params: Params = sight.params
        self.turn: Json = sight.view.get("under_way", {})
        near = sight.seat or 0
        above, below = ((self.rows_of_hand(seat) - 1) * ROW_PITCH for seat in (1 - near, near))
        self.scene, self.centre = Scene(WIDTH, above + HEIGHT + below), above + HEIGHT / 2
        self.copies: dict[str, list[str]] = {}  # the spots of the acting seat's cards, by zone and name
        for seat in range(2):
            self.bar(seat)
            self.lanes(seat)
            self.hand(seat)
        self.middle()
        self.flowchart()
        self.pointers()
        for option in sight.options:
            for clicks in self.clicks(option):
                if all(spot in self.scene.spots for spot in clicks):
                    self.scene.tie(option, *clicks)

    def row(self, seat: int, distance: float) -> float:
        """The viewpoint's side is the near one."""
        return self.centre + (distance if seat == (self.sight.seat or 0) else -distance)

    def design(self, name: str) -> Design:
        return self.params.pool[self.params.card_named(name).row]

    def remember(self, seat: int, zone: str, name: str, spot: str) -> str:
        if seat == self.sight.player:
            self.copies.setdefault(f"{zone} {name}", []).append(spot)
        return spot

    def bar(self, seat: int) -> None:
        add, side, y = self.scene.add, self.view["sides"][seat], self.row(seat, BAR_OUT)
        top, colour, active = y - BAR_HEIGHT / 2, seat_colour(seat), seat == self.sight.player
        edge = "accent" if active else "faint"
        add(Box(MARGIN, top, FIELD_RIGHT - MARGIN, BAR_HEIGHT, stroke=edge, weight=2.5 if active else 1, radius=9))
        add(Box(MARGIN + 4, top + 4, 150, BAR_HEIGHT - 8, fill=f"{colour}_tint", stroke=colour, spot=str(leader(seat))))
        add(Symbol(25, y - 10, "crown", size=15))
        title = (
            phrase("Seat {seat} · {deck}", seat=seat, deck=side["deck_name"])
            if side["deck_name"]
            else phrase("Seat {seat}", seat=seat)
        )
        add(Text(37, y - 10, title, size=12, bold=True, width=120))
        add(Symbol(25, y + 11, "heart", size=14, colour="bad"))
        add(Text(37, y + 11, str(side["life"]), size=17, bold=True))
        add(Meter(70, y + 7, 84, 8, side["life"], self.params.leader_life, colour=colour))
        held = Counter(_state(card)["card"] for card in side["resource_zone"])
        income = self.params.base_income + sum(self.design(name).income * count for name, count in held.items())
        add(Text(172, y - 11, phrase("resources {count}", count=side["resources"]), bold=True))
        add(Text(172, y + 4, phrase("income +{income}", income=income), size=11, colour="muted"))
        add(
            Text(
                172,
                y + 18,
                phrase("deck {deck} · grave {grave}", deck=len(side["deck"]), grave=len(side["graveyard"])),
                size=11,
                colour="muted",
            )
        )
        room = FIELD_RIGHT - 4 - 282
        width = max(min(room / max(len(held), 1) - 4, 150), 52)
        for x, (name, count) in zip(spread(len(held), 282, 282 + room, width), held.items(), strict=True):
            spot = self.remember(seat, "resource", name, f"resource {seat} {name}")
            add(Box(x - width / 2, top + 4, width, BAR_HEIGHT - 8, fill="yellow_tint", stroke="line", spot=spot))
            spent = sum(_state(card) == {"card": name, "exhausted": True} for card in side["resource_zone"])
            title = phrase("{count}× {name}", count=count, name=name) if count > 1 else name
            words = self.design(name).text
            words = phrase("{spent} exhausted. {text}", spent=spent, text=words) if spent else words
            add(Text(x, y - 15, title, size=11, bold=True, align="centre", width=width - 6))
            add(Text(x, y - 2, words, size=10, align="centre", width=width - 6, lines=2.45))

    def lanes(self, seat: int) -> None:
        units, y = self.view["sides"][seat]["lanes"], self.row(seat, LANES_OUT)
        pitch = min((FIELD_RIGHT - MARGIN) / len(units), 124)
        width = min(CARD_WIDTH, pitch - 4)
        for number, unit in enumerate(units):
            x, spot = (MARGIN + FIELD_RIGHT) / 2 + (number - (len(units) - 1) / 2) * pitch, str(lane(seat, number))
            area = (x - width / 2, y - CARD_HEIGHT / 2, width, CARD_HEIGHT)
            self.scene.add(Box(*area, fill=f"{seat_colour(seat)}_tint", stroke="line", dashed=True, spot=spot))
            if unit is None:
                self.scene.add(Text(x, y, spot, colour="muted", align="centre"))
            else:
                self.card(x, y, width, _state(unit), spot)
                self.scene.add(Text(x, y + CARD_HEIGHT / 2 - 10, spot, size=10, on="paper", align="centre"))

    def rows_of_hand(self, seat: int) -> int:
        """Cards that can be read go on in another row rather than overlap."""
        names = self.view["sides"][seat]["hand"]
        return min(math.ceil(len(names) / IN_A_ROW), MOST_ROWS) if any(names) else 1

    def hand(self, seat: int) -> None:
        names = self.view["sides"][seat]["hand"]
        if not names:
            self.scene.add(
                Text(WIDTH / 2, self.row(seat, HAND_OUT), "No cards in hand", colour="muted", align="centre")
            )
            return
        across = math.ceil(len(names) / self.rows_of_hand(seat))
        width = max(min(CARD_WIDTH, (WIDTH - 2 * MARGIN + 4) / across - 4), 64)
        left = max(MARGIN, (WIDTH - across * (width + 4) + 4) / 2)
        columns = spread(across, left, WIDTH - left, width)
        for place, name in enumerate(names):
            x, y = columns[place % across], self.row(seat, HAND_OUT + place // across * ROW_PITCH)
            spot = f"hand {seat} {place + 1}"
            if name is None:
                self.scene.add(Card(x, y, None, width=width, height=CARD_HEIGHT, spot=spot))
            else:
                self.card(x, y, width, {"card": name}, self.remember(seat, "hand", name, spot))

    def card(self, x: float, y: float, width: float, state: Json, spot: str) -> None:
        design = self.design(state["card"])
        status = next((mark for mark in ("exhausted", "deploying", "moved") if state.get(mark)), "")
        attack = max(0, design.attack + state.get("attack_bonus", 0) + state.get("attack_this_turn", 0))
        health = design.health + state.get("health_bonus", 0) + state.get("health_this_turn", 0)
        is_unit, damage = design.type is CardType.UNIT, state.get("damage", 0)
        self.scene.add(
            Card(
                x,
                y,
                design.name,
                design.text,
                width=width,
                height=CARD_HEIGHT,
                colour="grey" if state.get("exhausted") else COLOURS[design.type],
                symbol="",
                cost=str(design.cost),
                attack=str(attack) if is_unit else "",
                health="" if not is_unit else f"{health - damage}/{health}" if damage else str(health),
                status=status if is_unit else design.type.value,
                spot=spot,
            )
        )
        if is_unit and not design.text:
            emblem = "shield" if design.health > design.attack else "sword"
            self.scene.add(Symbol(x, y - 2, emblem, size=34, colour="grey"))

    def middle(self) -> None:
        add, top, stack = self.scene.add, self.centre - MIDDLE_HEIGHT / 2, self.turn.get("stack", [])
        add(Box(MARGIN, top, FIELD_RIGHT - MARGIN, MIDDLE_HEIGHT, stroke="faint", radius=9))
        add(Text(MARGIN + 10, top + 16, self.prompt(), bold=True, width=392))
        for option in self.sight.options:
            if option.kind in BUTTONS:
                add(Button(FIELD_RIGHT - 92, top + 4, 86, 25, str(option).capitalize(), spot=option.kind))
        shown = stack[::-1][:ITEMS_SHOWN]
        more, pitch = len(stack) - len(shown), 436 / max(len(shown), 3)
        heading = (
            "Stack\nempty" if not stack else phrase("Stack\n+{more} more", more=more) if more else "Stack\ntop first"
        )
        add(Text(MARGIN + 10, top + 54, heading, size=11, colour="muted"))
        for place, item in enumerate(shown):
            left, width = 70 + place * pitch, pitch - 4
            tint, edge = f"{seat_colour(item['player'])}_tint", "line" if place else "accent"
            add(Box(left, top + 33, width, 54, fill=tint, stroke=edge, spot=f"item {item['item']}"))
            add(
                Text(
                    left + 6,
                    top + 44,
                    phrase("{item} · {card}", item=item["item"], card=item["card"]),
                    size=11,
                    bold=True,
                    width=width - 12,
                )
            )
            who = phrase("Seat {seat}", seat=item["player"])
            who = phrase("{who} → {target}", who=who, target=Spot.parse(item["target"])) if item["target"] else who
            add(
                Text(
                    left + 6,
                    top + 58,
                    phrase("{who}: {text}", who=who, text=item["text"]),
                    size=11,
                    width=width - 12,
                    lines=2.4,
                )
            )

    def prompt(self) -> str:
        seat = self.sight.player
        if seat is None:
            return "The game is over"
        if self.turn.get("priority") is not None:
            return phrase("Seat {seat} holds priority", seat=seat)
        if owed := self.turn.get("discards_owed"):
            return phrase("Seat {seat} discards {owed}", seat=seat, owed=owed)
        if triggers := self.turn.get("triggers"):
            return phrase(
                "Seat {seat} aims {card} ({text})", seat=seat, card=triggers[0]["card"], text=triggers[0]["text"]
            )
        if self.turn.get("step") == "move":
            return phrase("Seat {seat} moves units", seat=seat)
        return phrase("Seat {seat} may declare an attack", seat=seat)

    def flowchart(self) -> None:
        left, top = FIELD_RIGHT + 6, self.centre - BAR_OUT - BAR_HEIGHT / 2
        if not self.view.get("over"):
            heading = phrase("Turn {turn}: seat {seat}", turn=self.view["turns_played"] + 1, seat=self.view["player"])
            self.scene.add(Text((left + WIDTH - MARGIN) / 2, top + 7, heading, bold=True, align="centre"))
        for piece in turn_chart(TURN, left, top + 18, lit=self.turn.get("step"), skipped=self.params.skip_steps).pieces:
            self.scene.add(piece)

    def pointers(self) -> None:
        attack, spots = self.turn.get("attack"), self.scene.spots
        if attack and attack["attacker"] in spots and attack["defender"] in spots:
            self.scene.mark(attack["attacker"], attack["defender"], arrow=True)
        elif (last := self.sight.last_move) and isinstance(last.action, Move):
            self.scene.mark(last.action.origin, last.action.target, arrow=True)
        self.scene.mark(*(item["target"] for item in self.turn.get("stack", [])[-1:] if item["target"] in spots))

    def clicks(self, option: Any) -> list[list[str]]:
        """Each way to play an action: its card or unit, then where it goes."""
        action = option.action
        spots = [str(spot) for name in ("origin", "target") if (spot := getattr(action, name, NOWHERE)) != NOWHERE]
        if not hasattr(action, "card") or getattr(action, "origin", NOWHERE) != NOWHERE:
            return [spots or [option.kind]]
        zone = "resource" if isinstance(action, Activate) else "hand"
        return [[copy, *spots] for copy in self.copies.get(f"{zone} {action.card.name}", [])]


def _state(card: str | Json) -> Json:
    return {"card": card} if isinstance(card, str) else card
