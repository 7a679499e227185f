"""Which cells or card of the default picture an action means, going by its words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

_VERBS_OF_CARDS = ("play", "discard", "give", "keep", "reveal")  # after any other, a bare number is an amount


class DrawnCard(NamedTuple):
    zone: str
    face: str
    spot: str


def cells_named(action: str, cells: Container[str]) -> list[str]:
    return [cell for word in action.split() for cell in word.split("-") if cell in cells]


def spots_meant(actions: Sequence[str], cells: Container[str], cards: Sequence[DrawnCard]) -> dict[str, list[str]]:
    """An action that could mean a card in either of two zones is left out: no target is better than a wrong one."""
    zones: dict[str, dict[str, str]] = defaultdict(dict)  # the spot of each face's first copy
    for card in cards:
        zones[card.zone].setdefault(card.face, card.spot)
    faces = {card.face for card in cards}
    meant, by_verb = {}, defaultdict[str, dict[str, str]](dict)
    for action in actions:
        if named := cells_named(action, cells):
            meant[action] = named
        elif found := _verb_and_face(action, faces):
            by_verb[found[0]][found[1]] = action
    for alike in by_verb.values():
        exact = [zone for zone in zones.values() if zone.keys() == alike.keys()]
        likely = exact or [zone for zone in zones.values() if zone.keys() >= alike.keys()] or zones.values()
        for face, action in alike.items():
            if len(spots := [zone[face] for zone in likely if face in zone]) == 1:
                meant[action] = spots
    return {action: meant[action] for action in actions if action in meant}


def _verb_and_face(action: str, faces: Container[str]) -> tuple[str, str] | None:
    words = action.split()
    for start in range(1, len(words)):
        face = " ".join(words[start:])
        if face in faces and (not face.isdigit() or words[0] in _VERBS_OF_CARDS):
            return " ".join(words[:start]), face
    return None
