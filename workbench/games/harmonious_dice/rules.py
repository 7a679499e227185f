"""The rules of Harmonious Dice. D1 to D17 are the numbers in docs/games/harmonious-dice.md."""

from collections.abc import Iterator
from typing import Any, ClassVar

from workbench.rules import (
    JOKER,
    Array,
    Cell,
    PlayingCard,
    Roster,
    Rules,
    Seat,
    Struct,
    Zone,
    array,
    bounded,
    derived,
    hand,
    per_seat,
    pile,
    playing_cards,
    under_way,
    zone,
)

from . import positions
from .board import Board
from .cardsets import cards_and_jokers
from .notation import (
    COMBINATIONS,
    ChangeADie,
    Discard,
    Draw,
    Drew,
    Line,
    Move,
    Pass,
    Pattern,
    Points,
    Scored,
    Set,
    Steal,
    Stole,
    Take,
    TieRoll,
    Took,
)
from .outlook import outlook
from .params import DiceParams
from .picture import draw
from .scoring import Counts, best_split

DECK = 54
AXES = ((1, 0), (0, 1), (1, 1), (1, -1))


class Die(Struct):
    cell: Cell
    owner: int
    pips: int = bounded(1, 6)
    home: bool


class HarmoniousDice(Rules):
    title = "Harmonious Dice"
    translations: ClassVar = {"ko": "ko.po"}
    picture = staticmethod(draw)
    greedy_lookahead = 24  # more makes it slower, and hardly stronger
    patience = 60  # scoring the whole deck exactly can take seconds

    params: DiceParams

    dice: Roster[Die] = array(28)
    hands: Array[Zone[PlayingCard]] = per_seat(hand(DECK))
    face_up: Array[Zone[PlayingCard]] = array("piles", zone(1))
    piles: Array[Zone[PlayingCard]] = array("piles", pile(DECK))
    player: Seat  # D3: seat 0 starts

    changed_die: Cell | None = under_way(None)
    cards_owed: int = under_way(0)
    _out_of_game: Zone[PlayingCard] = pile(DECK)
    board: Board = derived()
    dice_at_home: Array[int] = derived(array(4))  # by colour

    # Set-up

    async def setup(self) -> None:
        for owner in range(self.params.colours):  # D1
            for place, cell in enumerate(self.params.start_cells[owner]):
                die = self.dice.add()
                die.cell, die.owner, die.home = cell, owner, place < 6
                die.pips = place + 1 if die.home else self.roll()
        self.set_out_dice()

        deck = playing_cards(self.params.ranks, self.params.jokers)  # D2
        self.shuffle(deck)
        self._out_of_game.extend(deck[: self.params.removed_cards])
        for number, card in enumerate(deck[self.params.removed_cards :]):
            self.piles[number % self.params.piles].append(card)
        self.refill()

    def set_out_dice(self) -> None:
        self.board.lay_out(len(self.params.ways))
        for place, die in enumerate(self.dice):
            self.board.put(place, die.cell)
            self.dice_at_home[die.owner] += die.home

    # A turn

    async def turn(self) -> None:
        move = await self.choose_move()
        if move is not None:
            self.make(move)
            await self.collect(self.count_patterns(move.end))
        if any(len(cards) == 0 for cards in self.piles):  # D11
            await self.spend_jokers()
            self.conclude()
        self.player = self.next_seat(self.player)  # D3
        self.refill()

    async def choose_move(self) -> Move | None:
        """D4: move, or pass if no die can. D8: or change a die first."""
        moves: list[Move] = []
        for die in self.own_dice():
            self.add_moves(die.cell, die.pips, moves)
        can_change = len(self.hands[self.player]) > 0 and any(True for _ in self.changes())
        choice = await self.choose(self.player, moves, None if moves else Pass(), ChangeADie() if can_change else None)
        if isinstance(choice, ChangeADie):
            return await self.change_a_die()
        return choice if isinstance(choice, Move) else None

    async def change_a_die(self) -> Move:
        """D8: discard, set a new number, and move that die."""
        cards = self.hands[self.player]
        discard = await self.choose(self.player, (Discard(card) for card in cards))
        cards.give(discard.card, self._out_of_game)
        change = await self.choose(self.player, self.changes())
        self.die_at(change.cell).pips = change.pips
        self.changed_die = change.cell
        moves: list[Move] = []
        self.add_moves(change.cell, change.pips, moves)
        return await self.choose(self.player, moves)

    def changes(self) -> Iterator[Set]:
        """D8: the number must change, and leave the die a legal move."""
        for die in self.own_dice():
            for pips in range(1, 7):
                if pips != die.pips and self.can_move(die.cell, pips):
                    yield Set(die.cell, pips)

    def can_move(self, start: Cell, pips: int) -> bool:
        if any(self.board.room(start, way) >= pips for way in self.params.ways):
            return True  # a straight path, which cannot come back to its start
        moves: list[Move] = []
        self.add_moves(start, pips, moves)
        return len(moves) > 0

    def own_dice(self) -> Iterator[Die]:
        for die in self.dice:
            if die.owner == self.player:
                yield die

    def add_moves(self, start: Cell, pips: int, moves: list[Move]) -> None:
        """D4. The die's own cell is empty while it moves."""
        die = self.board.lift(start)
        self.slide(start, start, self.params.ways, pips, moves)
        self.board.put(die, start)

    def slide(self, start: Cell, cell: Cell, ways: tuple[int, ...], steps: int, moves: list[Move]) -> bool:
        """Add every move that goes on from `cell` in one of these ways. False if no step is possible."""
        stepped = False
        for way in ways:
            taken = min(steps, self.board.room(cell, way))  # D5: only empty cells count as steps
            if taken > 0:
                stepped = True
                end = self.board.advance(cell, way, taken)
                turned = taken < steps and self.slide(start, end, self.params.turns[way], steps - taken, moves)  # D6
                if not turned and end != start:  # D7
                    moves.append(Move(start, end))
        return stepped

    def make(self, move: Move) -> None:
        self.board.put(self.board.lift(move.start), move.end)
        die = self.die_at(move.end)
        self.dice_at_home[die.owner] -= die.home  # D13
        die.cell, die.home = move.end, False
        self.changed_die = None

    def count_patterns(self, cell: Cell) -> int:
        """D9: the patterns in every line of three through `cell`."""
        count = 0
        for dx, dy in AXES:
            found: list[Pattern] = []
            for shift in range(1 - self.board.dice_beside(cell, -dx, -dy), self.board.dice_beside(cell, dx, dy)):
                middle = cell.step(shift * dx, shift * dy)
                first, last = middle.step(-dx, -dy), middle.step(dx, dy)
                for pattern in self.patterns(self.die_at(first), self.die_at(middle), self.die_at(last)):
                    if self.params.overlapping_lines or pattern not in found:
                        found.append(pattern)
                        self.log(Line(pattern, first, last))
            count += len(found)
        return count

    def patterns(self, a: Die, b: Die, c: Die) -> Iterator[Pattern]:
        jumbled_run = is_run(b.pips, a.pips, c.pips) or is_run(a.pips, c.pips, b.pips)
        if is_run(a.pips, b.pips, c.pips) or (jumbled_run and not self.params.runs_in_order):
            yield Pattern.RUN
        if a.pips == b.pips == c.pips:
            yield Pattern.SAME_NUMBER
        if a.owner == b.owner == c.owner:
            yield Pattern.SAME_COLOUR
        if a.owner != b.owner != c.owner != a.owner:
            yield Pattern.THREE_COLOURS

    def die_at(self, cell: Cell) -> Die:
        return self.dice[self.board.dice[cell]]

    async def collect(self, earned: int) -> None:
        """D10: one card at a time, while any is left."""
        cards = self.hands[self.player]
        left = sum(len(self.face_up[number]) + len(self.piles[number]) for number in range(self.params.piles))
        self.cards_owed = min(earned, left)
        while self.cards_owed > 0:
            takes = [Take(number + 1) for number, place in enumerate(self.face_up) if len(place) > 0]
            draws = [Draw(number + 1) for number, place in enumerate(self.piles) if len(place) > 0]
            choice: Take | Draw = await self.choose(self.player, takes, draws)
            if isinstance(choice, Take):
                self.face_up[choice.pile - 1].deal(cards)
                self.log(Took(cards.top))
            else:
                self.piles[choice.pile - 1].deal(cards)
                self.log(Drew(self.player, cards.top))
            self.cards_owed -= 1

    def refill(self) -> None:
        """D12. If this empties a pile, D11 makes the coming turn the last."""
        for number, place in enumerate(self.face_up):
            if len(place) == 0:
                self.piles[number].deal(place)

    # Scoring

    async def spend_jokers(self) -> None:
        """D16. A thief's jokers are counted first, so one that is stolen stays wild."""
        if not self.params.joker_steals:
            return
        for thief, cards in enumerate(self.hands):
            for _ in range(cards.count(JOKER)):
                steals = [Steal(seat) for seat in range(self.seats) if seat != thief and len(self.hands[seat]) > 0]
                if steals:
                    self.player = thief
                    victim = (await self.choose(thief, steals)).victim
                    cards.remove(JOKER)
                    self.hands[victim].give_at(self.random(len(self.hands[victim])), cards)
                    self.log(Stole(thief, victim, cards.top))

    def score(self, seat: int) -> Points:
        made, points = self.combinations(seat), self.params.points
        return Points(
            cards=self.params.card_points * len(self.hands[seat]),  # D13
            home=-self.params.home_penalty * self.dice_at_home[seat],
            two_pair=made[0] * points[0],  # D14
            three_of_a_kind=made[1] * points[1],
            straight=made[2] * points[2],
            flush=made[3] * points[3],
            full_house=made[4] * points[4],
            four_of_a_kind=made[5] * points[5],
            straight_flush=made[6] * points[6],
        )

    def combinations(self, seat: int) -> Counts:
        """D14, D15: how many of each combination the seat's best split makes."""
        cards, jokers = cards_and_jokers(self.hands[seat])
        return best_split(cards, jokers, self.params.points, self.params.straights)

    def conclude(self) -> None:
        """D17: the score, then the best single combination, then a roll."""
        best_combination = [0] * self.seats
        for seat in range(self.seats):
            for kind, count in enumerate(self.combinations(seat)):
                for _ in range(count):
                    self.log(Scored(seat, COMBINATIONS[kind], self.params.points[kind]))
                    best_combination[seat] = max(best_combination[seat], self.params.points[kind])

        tied, reason = self.leaders(), "highest score"
        if len(tied) > 1:
            tied, reason = highest(tied, [best_combination[seat] for seat in tied]), "best combination"
        while len(tied) > 1:
            rolls = [self.roll() for _ in tied]
            for place, seat in enumerate(tied):
                self.log(TieRoll(seat, rolls[place]))
            tied, reason = highest(tied, rolls), "die roll"
        self.end(tied[0], reason=reason)

    # For the bots

    def evaluate(self, seat: int) -> float:
        """Roughly the seat's score, plus a share of the combinations that it is near."""
        cards, jokers = cards_and_jokers(self.hands[seat])
        sure, hoped = outlook(cards, jokers, self.params)
        sure += self.params.card_points * len(self.hands[seat]) - self.params.home_penalty * self.dice_at_home[seat]
        return sure + hoped

    # Positions

    @staticmethod
    def write_position(fields: dict[str, Any], params: DiceParams) -> dict[str, Any]:
        return fields | {"face_up": [place[0] if place else None for place in fields["face_up"]]}

    @staticmethod
    def read_position(position: dict[str, Any], params: DiceParams) -> dict[str, Any]:
        if not isinstance(position.get("face_up"), list | tuple):
            return position
        return position | {"face_up": [[] if card is None else [card] for card in position["face_up"]]}

    def loaded(self) -> None:
        positions.check_dice([(die.cell, die.owner, die.home) for die in self.dice], self.params)
        self.set_out_dice()
        named = [card for zones in (self.hands, self.face_up, self.piles) for cards in zones for card in cards]
        self._out_of_game.extend(positions.rest_of_deck(named, self.params))


def is_run(first: int, middle: int, last: int) -> bool:
    """D9: consecutive, read from either end, where 6 and 1 are consecutive."""
    return (middle - first) % 6 == (last - middle) % 6 and (middle - first) % 6 in (1, 5)


def highest(seats: list[int], values: list[int]) -> list[int]:
    return [seat for place, seat in enumerate(seats) if values[place] == max(values)]
