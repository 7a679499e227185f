"""How well a seat is doing, for the bots. The weights were tuned by self-play with the starter decks."""

import math

from workbench.games.tir_na_nog.board import NO_ABILITY, Board, Unit
from workbench.games.tir_na_nog.cards import CardType, Design, When

LIFE = 3.2  # times its square root, so that the last points count most
ATTACK, HEALTH, BODY, ABILITY = 0.62, 0.4, 0.5, 0.9
CARD_IN_HAND, RESOURCE, INCOME = 0.8, 0.4, 4.3
SAVING = 0.2  # for each resource that the dearest card within next turn's reach costs
OPEN_LANE = 0.35  # for each point of attack that faces an empty lane
LAST_CARDS = 5  # of a deck: each one gone brings defeat nearer


def lead(board: Board, seat: int) -> float:
    return _standing(board, seat) - _standing(board, 1 - seat)


def _standing(board: Board, seat: int) -> float:
    side, facing = board.sides[seat], board.sides[1 - seat].lanes
    worth = LIFE * math.sqrt(max(0, side.life)) + RESOURCE * side.resources
    worth += CARD_IN_HAND * min(len(side.hand), board.params.hand_limit)
    worth -= 2 * CARD_IN_HAND * max(0, LAST_CARDS - len(side.deck))
    purse, dearest = side.resources + board.income(seat), 0
    for card in side.hand:
        if dearest < board.design(card).cost <= purse:
            dearest = board.design(card).cost
    worth += SAVING * dearest
    for number, unit in enumerate(side.lanes):
        if unit.serial != 0:
            worth += _unit_worth(board, unit)
            if facing[number].serial == 0:
                worth += OPEN_LANE * board.attack_of(unit)
    for held in side.resource_zone:
        worth += _card_worth(board.design(held.card))
    for item in board.stack:
        if item.player == seat and item.ability == NO_ABILITY:
            worth += _card_worth(board.design(item.card))
    return worth


def _unit_worth(board: Board, unit: Unit) -> float:
    changes = ATTACK * unit.attack_bonus + HEALTH * (unit.health_bonus - unit.damage)
    return _card_worth(board.design(unit.card)) + changes if board.health_left(unit) > 0 else 0.0


def _card_worth(design: Design) -> float:
    """Of a card in play, as printed."""
    worth = INCOME * design.income + ATTACK * design.attack + HEALTH * design.health
    for ability in design.abilities:
        if ability.when != When.DEPLOY and ability.when != When.DISCARD and ability.when != When.EFFECT_END:
            worth += ABILITY
    return worth + BODY if design.type == CardType.UNIT else worth
