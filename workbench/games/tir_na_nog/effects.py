"""What each effect of the rules text does (R8)."""

from workbench.games.tir_na_nog.board import Board, Item
from workbench.games.tir_na_nog.cards import Card, Effect, Verb, When
from workbench.games.tir_na_nog.notation import Area, Damaged, Died, Discard, Discarded, Drew, Spot


async def apply(board: Board, item: Item, effect: Effect, spot: Spot) -> None:
    match effect.verb:
        case Verb.DAMAGE:
            damage(board, item.player, item.card, spot, effect.amount)
        case Verb.HEAL:
            heal(board, spot, effect.amount)
        case Verb.DRAW:
            draw(board, spot.seat, effect.amount)
        case Verb.DISCARD:
            await discard(board, spot.seat, effect.amount)
        case Verb.GAIN:
            gain(board, spot.seat, effect.amount)
        case Verb.BUFF:
            board.unit_at(spot).attack_bonus += effect.amount
            board.unit_at(spot).health_bonus += effect.health
        case Verb.BUFF_THIS_TURN:
            buff_this_turn(board, item, effect, spot)
        case Verb.DESTROY:
            bury(board, spot)
        case Verb.RETURN:
            return_to_hand(board, spot)
        case Verb.EXHAUST | Verb.READY:
            board.unit_at(spot).exhausted = effect.verb == Verb.EXHAUST
        case Verb.COUNTER:
            board.counter(spot.number)


def damage(board: Board, seat: int, card: Card, spot: Spot, amount: int) -> None:
    if spot.area == Area.LEADER:
        board.sides[spot.seat].life -= amount
    else:
        board.unit_at(spot).damage += amount
    if amount > 0:
        board.log(Damaged(seat, card, spot, amount))


def heal(board: Board, spot: Spot, amount: int) -> None:
    """R6: it stops at full health."""
    if spot.area == Area.LEADER:
        side = board.sides[spot.seat]
        side.life = min(side.life + amount, board.params.leader_life)
    else:
        unit = board.unit_at(spot)
        unit.damage = max(0, unit.damage - amount)


def draw(board: Board, seat: int, count: int) -> None:
    side = board.sides[seat]
    if count > len(side.deck):
        board.starved[seat] = True  # R7
    for _ in range(min(count, len(side.deck))):
        board.log(Drew(seat, side.deck.top))
        side.deck.deal(side.hand)


async def discard(board: Board, seat: int, count: int) -> None:
    side = board.sides[seat]
    board.discards_owed = max(0, min(count, len(side.hand)))
    while board.discards_owed > 0:
        choice = await board.choose(seat, (Discard(card) for card in side.hand), skip_forced=board.params.auto_pass)
        side.hand.give(choice.card, side.graveyard)
        board.discards_owed -= 1
        board.log(Discarded(seat, choice.card))
        board.trigger(seat, choice.card, board.new_serial(), When.DISCARD)


def gain(board: Board, seat: int, amount: int) -> None:
    side = board.sides[seat]
    side.resources = min(side.resources + amount, board.params.resource_cap)  # R4


def buff_this_turn(board: Board, item: Item, effect: Effect, spot: Spot) -> None:
    unit = board.unit_at(spot)
    unit.attack_this_turn += effect.amount
    unit.health_this_turn += effect.health
    # A card's "on effect end" works once a turn, so its first buff is the one to remember.
    if not any(earlier.source == item.source for earlier in board.lasting):
        board.lasting.append(item.replace(target_serial=unit.serial))


def bury(board: Board, spot: Spot) -> None:
    unit = board.unit_at(spot)
    board.sides[spot.seat].graveyard.append(unit.card)
    board.log(Died(spot.seat, unit.card, spot))
    board.trigger(spot.seat, unit.card, unit.serial, When.DEATH)
    unit.reset()


def return_to_hand(board: Board, spot: Spot) -> None:
    unit, cards = board.unit_at(spot), board.sides[spot.seat].hand
    cards.append(unit.card)
    cards.reveal_at(-1)
    unit.reset()
