"""Positions and views name their cards, and leave out whatever has its usual value."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbench.errors import WorkbenchError, brief, suggest
from workbench.games.tir_na_nog.board import NO_ABILITY, Board
from workbench.games.tir_na_nog.cards import Card, CardType
from workbench.games.tir_na_nog.notation import NOWHERE, Area, Spot
from workbench.games.tir_na_nog.params import MOST_CARDS_A_SIDE, Params
from workbench.games.tir_na_nog.wordings import tidy

Json = dict[str, Any]
GONE = "gone"
_ZONES = ("deck", "hand", "graveyard")
_UNIT = {"damage": 0, "attack_bonus": 0, "health_bonus": 0, "exhausted": False, "deploying": False}
_UNIT_IN_MID_TURN = {"attack_this_turn": 0, "health_this_turn": 0, "moved": False}
_LARGEST = 10**9


def write(fields: Json, params: Params) -> Json:
    position = {name: fields[name] for name in ("player", "turns_played", "items_pushed")}
    position["sides"] = [_written_side(side) for side in fields["sides"]]
    if "under_way" in fields:
        position["under_way"] = _written_turn(fields, params)
    return position


def _written_side(side: Json) -> Json:
    return {
        **{name: side[name] for name in ("deck_name", "life", "resources")},
        "lanes": [_written_card(unit) if unit["serial"] else None for unit in side["lanes"]],
        "resource_zone": [_written_card(held) for held in side["resource_zone"]],
        **{zone: [card and card["name"] for card in side[zone]] for zone in _ZONES},
    }


def _written_card(state: Json) -> str | Json:
    marks = {name: state[name] for name in (*_UNIT, *_UNIT_IN_MID_TURN) if state.get(name)}
    return {"card": state["card"]["name"], **marks} if marks else str(state["card"]["name"])


def _written_turn(fields: Json, params: Params) -> Json:
    turn, sides = fields["under_way"], fields["sides"]

    def place(text: str, serial: int) -> str | None:
        spot = Spot.parse(text)
        if spot.area is Area.LANE and sides[spot.seat]["lanes"][spot.number]["serial"] != serial:
            return GONE
        if spot.area is Area.STACK and spot.number not in turn["item_numbers"]:
            return GONE
        return None if spot == NOWHERE else text

    def item(entry: Json) -> Json:
        abilities = params.pool[entry["card"]["row"]].abilities
        return {
            "player": entry["player"],
            "card": entry["card"]["name"],
            "text": "deploy" if entry["ability"] == NO_ABILITY else abilities[entry["ability"]].text,
            "target": place(entry["target"], entry["target_serial"]),
        }

    fight = turn["fight"]
    triggers = sorted(turn["waiting"], key=lambda entry: entry["player"] != fields["player"])
    return {
        "step": turn["step"],
        "priority": turn["priority"],
        "stack": [{"item": n, **item(entry)} for n, entry in zip(turn["item_numbers"], turn["stack"], strict=True)],
        "triggers": [item(entry) for entry in triggers],
        "attack": fight and {role: place(fight[role], fight[f"{role}_serial"]) for role in ("attacker", "defender")},
        "discards_owed": turn["discards_owed"],
    }


def read(position: Json, params: Params) -> Json:
    given = _object(position, {"player": 0, "turns_played": 0, "items_pushed": 0, "sides": None}, "")
    sides = _list(given["sides"], "sides", 2)
    if len(sides) != 2:
        raise _refusal("sides", "give one for each of the two players.")
    serials = itertools.count(1)
    given["sides"] = [_read_side(side, f"sides[{seat}]", params, serials) for seat, side in enumerate(sides)]
    return {**given, "serials_given": next(serials)}


def _read_side(data: object, where: str, params: Params, serials: Iterator[int]) -> Json:
    usual = {"life": params.leader_life, "resources": 0, "lanes": [], "resource_zone": [], "hand": [], "graveyard": []}
    side = _object(data, {**usual, "deck_name": "", "deck": None}, where)
    for zone in _ZONES:
        side[zone] = [_card(name, f"{where}.{zone}", params) for name in _list(side[zone], f"{where}.{zone}")]
    empty = {"serial": 0, "card": Card("", 0), **_UNIT, **_UNIT_IN_MID_TURN}
    lanes = _list(side["lanes"], f"{where}.lanes", params.lanes)
    side["lanes"] = [
        empty if unit in (None, "") else empty | _in_play(unit, _UNIT, f"{where}.lanes", params, serials)
        for unit in (*lanes, *[None] * (params.lanes - len(lanes)))
    ]
    side["resource_zone"] = [
        _in_play(held, {"exhausted": False}, f"{where}.resource_zone", params, serials)
        for held in _list(side["resource_zone"], f"{where}.resource_zone")
    ]
    return side


def _in_play(data: object, usual: Mapping[str, Any], where: str, params: Params, serials: Iterator[int]) -> Json:
    state = _object(data if isinstance(data, Mapping) else {"card": data}, {"card": None, **usual}, where)
    return {**state, "card": _card(state["card"], where, params), "serial": next(serials)}


def _card(name: object, where: str, params: Params) -> Card:
    if name is None:
        raise _refusal(where, "a card has no name. A view cannot be loaded: it has None for each unseen thing.")
    if isinstance(name, bool) or not isinstance(name, str | int):
        raise _refusal(where, f"{brief(name)} is not a card's name.")
    try:
        return params.card_named(str(name))
    except WorkbenchError as error:
        raise _refusal(where, str(error)) from None


def _object(data: object, usual: Mapping[str, Any], where: str) -> Json:
    """`usual` has each key, with its value when left out, or None if it must be given."""
    if not isinstance(data, Mapping):
        raise _refusal(where, f"{brief(data)} is not an object with {', '.join(usual)}.")
    found: Json = {}
    for typed, value in data.items():
        key = tidy(str(typed)).replace(" ", "_").replace("-", "_")
        if key not in usual:
            raise _refusal(where, f"{brief(typed)} is unknown. {suggest(key, usual)}")
        if key in found:
            raise _refusal(where, f"{key!r} is given twice. Keep one.")
        found[key] = value
    for key, value in usual.items():
        if value is None and key not in found:
            raise _refusal(where, f"{key!r} must be given too.")
    return {**usual, **found}


def _list(data: object, where: str, most: int = MOST_CARDS_A_SIDE) -> Sequence[Any]:
    if not isinstance(data, list | tuple):
        raise _refusal(where, f"{brief(data)} is not a list.")
    if len(data) > most:
        raise _refusal(where, f"it lists {len(data):,} items, but takes at most {most}.")
    return data


def check(board: Board) -> None:
    """Refuses a position that no turn could start from."""
    params = board.params
    _within("turns_played", board.turns_played, 0, params.turn_limit - 1, " (see turn_limit)")
    _within("items_pushed", board.items_pushed, 0, _LARGEST)
    for seat, side in enumerate(board.sides):
        where = f"sides[{seat}]"
        _within(f"{where}.life", side.life, 1, params.leader_life, " (see leader_life)")
        _within(f"{where}.resources", side.resources, 0, params.resource_cap, " (see resource_cap)")
        for held in side.resource_zone:
            _of_type(board, held.card, CardType.RESOURCE, f"{where}.resource_zone")
        for spot in board.units_of(seat):
            unit = board.unit_at(spot)
            _of_type(board, unit.card, CardType.UNIT, str(spot))
            _within(f"{spot}, attack_bonus", unit.attack_bonus, -_LARGEST, _LARGEST)
            _within(f"{spot}, health_bonus", unit.health_bonus, 1 - board.design(unit.card).health, _LARGEST)
            _within(f"{spot}, damage", unit.damage, 0, board.health_left(unit) + unit.damage - 1, " (more is deadly)")
        in_play = len(side.resource_zone) + len(board.units_of(seat))
        if (cards := len(side.deck) + len(side.hand) + len(side.graveyard) + in_play) > MOST_CARDS_A_SIDE:
            raise _refusal(where, f"it has {cards} cards, and the limit is {MOST_CARDS_A_SIDE}.")


def _within(where: str, value: int, least: int, most: int, why: str = "") -> None:
    if not least <= value <= most:
        raise _refusal(where, f"{value} is outside {least} to {most:,}{why}.")


def _of_type(board: Board, card: Card, wanted: CardType, where: str) -> None:
    if (found := board.design(card).type) is not wanted:
        raise _refusal(where, f"{card} has the type {found.value}, and only a {wanted.value} can be here.")


def _refusal(where: str, problem: str) -> WorkbenchError:
    return WorkbenchError(f"In the position{f', at {where}' if where else ''}: {problem}")
