"""How well a seat is doing, for the bots. The weights were tuned by self-play with the starter decks.

It holds at any decision: what is on the stack, a declared attack and free hits still to come count as if done.
"""

import math

from workbench.games.tir_na_nog.board import NO_ABILITY, Board, Fight, Item, Unit
from workbench.games.tir_na_nog.cards import CardType, Design, Effect, Verb, When
from workbench.games.tir_na_nog.notation import Area, Spot

LIFE = 3.2  # times its square root, so that the last points count most
ATTACK, HEALTH, BODY, ABILITY = 0.62, 0.4, 0.5, 0.9
CARD_IN_HAND, RESOURCE, INCOME = 0.8, 0.4, 4.3
SAVING = 0.2  # for each resource that the dearest card within next turn's reach costs
OPEN_LANE = 0.35  # for each point of attack that faces an empty lane
LAST_CARDS = 5  # of a deck: each one gone brings defeat nearer
NOT_YET = 0.9  # of a hit that is still to be declared
BETWEEN_TURNS = ""
BEFORE_DRAW = ("upkeep", "move")
AFTER_ATTACKS = ("combat_end", "main_2", "end", "cleanup", BETWEEN_TURNS)


def lead(board: Board, seat: int) -> float:
    mover = board.player if board.step != BETWEEN_TURNS else 1 - board.player
    ahead = _standing(board, mover) - _standing(board, 1 - mover) + _attacks_to_come(board) + _stack(board)
    # Half of what the next turn brings, so that the lead does not jump as a turn passes.
    draw = CARD_IN_HAND * board.params.draw_count
    ahead -= (draw + RESOURCE * board.income(1 - mover)) / 2
    if board.step in BEFORE_DRAW:
        ahead += draw
    return ahead if seat == mover else -ahead


def _standing(board: Board, seat: int) -> float:
    side, facing = board.sides[seat], board.sides[1 - seat].lanes
    worth = _life_worth(side.life) + RESOURCE * side.resources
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
                worth += OPEN_LANE * (board.design(unit.card).attack + unit.attack_bonus)
    for held in side.resource_zone:
        worth += _card_worth(board.design(held.card))
    return worth


def _attacks_to_come(board: Board) -> float:
    """For the turn's player."""
    enemy, fight, worth, hits = board.sides[1 - board.player], board.fight, 0.0, 0.0
    if fight is not None and board.can_fight(fight):
        if fight.defender.area == Area.LEADER:
            hits += board.attack_of(board.unit_at(fight.attacker))
        else:
            worth += _duel(board, fight)
    if board.step not in AFTER_ATTACKS:
        for number, unit in enumerate(board.sides[board.player].lanes):
            if unit.serial != 0 and enemy.lanes[number].serial == 0:
                hits += 0 if unit.exhausted or unit.deploying or unit.moved else NOT_YET * board.attack_of(unit)
    return worth + _life_worth(enemy.life) - _life_worth(enemy.life - hits)


def _duel(board: Board, fight: Fight) -> float:
    dealt, taken = board.attack_of(board.unit_at(fight.attacker)), board.attack_of(board.unit_at(fight.defender))
    return _harm(board, fight.defender, dealt) - _harm(board, fight.attacker, taken)


def _stack(board: Board) -> float:
    """For the turn's player. It is read from the top, since a counter cancels something below."""
    worth = 0.0
    countered: list[int] = []
    for place in range(len(board.stack) - 1, -1, -1):
        item = board.stack[place]
        if board.item_numbers[place] not in countered and board.still_there(item.target, item.target_serial):
            worth += _promise(board, item) if item.player == board.player else -_promise(board, item)
            if item.target.area == Area.STACK:
                countered.append(item.target.number)
    return worth


def _promise(board: Board, item: Item) -> float:
    """What an item will do for its player."""
    if item.ability == NO_ABILITY:
        return _card_worth(board.design(item.card))
    worth = 0.0
    for effect in board.ability_of(item).effects:
        for spot in board.affected(item, effect.aim):
            worth += _good(board, effect, spot) if spot.seat == item.player else -_good(board, effect, spot)
    return worth


def _good(board: Board, effect: Effect, spot: Spot) -> float:
    """What an effect will do for the owner of what it acts on."""
    match effect.verb:
        case Verb.DAMAGE:
            return -_harm(board, spot, effect.amount)
        case Verb.DRAW:
            return CARD_IN_HAND * effect.amount
        case Verb.DISCARD:
            return -CARD_IN_HAND * effect.amount
        case Verb.GAIN:
            return RESOURCE * effect.amount
        case Verb.BUFF:
            return ATTACK * effect.amount - _harm(board, spot, -effect.health)
        case Verb.BUFF_THIS_TURN if board.health_left(board.unit_at(spot)) + effect.health <= 0:
            return -_unit_worth(board, board.unit_at(spot))
        case Verb.DESTROY:
            return -_unit_worth(board, board.unit_at(spot))
        case Verb.RETURN:
            return CARD_IN_HAND - _unit_worth(board, board.unit_at(spot))
    return 0.0


def _harm(board: Board, spot: Spot, damage: int) -> float:
    if spot.area == Area.LEADER:
        life = board.sides[spot.seat].life
        return _life_worth(life) - _life_worth(life - damage)
    unit = board.unit_at(spot)
    return _unit_worth(board, unit) if damage >= board.health_left(unit) else HEALTH * damage


def _life_worth(life: float) -> float:
    return LIFE * math.sqrt(life) if life > 0 else -2 * LIFE


def _unit_worth(board: Board, unit: Unit) -> float:
    """What is left of it once this turn's buffs have ended."""
    design = board.design(unit.card)
    if design.health + unit.health_bonus <= unit.damage:
        return 0.0
    return _card_worth(design) + ATTACK * unit.attack_bonus + HEALTH * (unit.health_bonus - unit.damage)


def _card_worth(design: Design) -> float:
    """Of a card in play, as printed."""
    worth = INCOME * design.income + ATTACK * design.attack + HEALTH * design.health
    for ability in design.abilities:
        if ability.when != When.DEPLOY and ability.when != When.DISCARD and ability.when != When.EFFECT_END:
            worth += ABILITY
    return worth + BODY if design.type == CardType.UNIT else worth
