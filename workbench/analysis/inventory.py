"""What a game has in its box, so that a diagnosis can say what never comes out of it."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum

from workbench.engine.layout import Shape
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.rules.records import Action, Event, Record, kind_of_action, show
from workbench.rules.zones import Secret, Zone


def action_kinds(game: Game) -> list[str]:
    classes = [kind.cls for kind in game.variant.blueprint.actions.values()]
    return [kind_of_action(cls) for cls in classes if issubclass(cls, Action)]


def event_names(game: Game) -> list[str]:
    classes = [kind.cls for kind in game.variant.blueprint.events.values()]
    return list(dict.fromkeys(cls._name for cls in classes if issubclass(cls, Event)))


def card_names(matches: Iterable[Match]) -> list[list[str]]:
    """What lies in the zones, by type. Numbers are no names, and an enum is a card only if actions take it."""
    names: dict[type, set[str]] = {}
    for match in matches:
        blueprint, cells = match.variant.blueprint, match.machine.cells
        chosen = {field for action in blueprint.actions.values() for field in action.parts}
        for place in blueprint.root.walk():
            if isinstance(zone := place.content, Shape) and place.is_a(Zone) and not place.is_a(Secret):
                for index in range(cells[place.at]):
                    card = zone.card.decode(cells, place.item(index).at)
                    if zone.card in chosen if isinstance(card, Enum) else isinstance(card, Record | str):
                        names.setdefault(type(card), set()).add(show(card))
    return [sorted(name for name in group if any(map(str.isalpha, name))) for group in names.values()]
