"""The rules of Sorcerer's Stones. S1 to S15 are the numbers in docs/games/sorcerers-stones.md."""

from collections.abc import Iterator
from typing import Any, ClassVar

from . import outlook, positions
from .cards import ALL_CARDS, NO_CARDS, Cards
from .notation import (
    COLOURS,
    MIRACLE_PLACES,
    RING,
    SHUFFLED_TILES,
    Cashed,
    CashSet,
    Curse,
    Destroy,
    Destroyed,
    DestroyLooseKey,
    DestroySetKey,
    DoneGiving,
    Gathered,
    Give,
    KeepSets,
    Kept,
    Landed,
    Move,
    NoTrade,
    Play,
    Points,
    Raided,
    Rebuild,
    Scored,
    Start,
    Take,
    TakeSetKey,
    Tile,
    Trade,
    Traded,
)
from .picture import draw
from .state import StonesState


class SorcerersStones(StonesState):
    """Circle a ring of twelve tiles, take each other's stones, and build sets of five colours."""

    title = "Sorcerer's Stones"
    translations: ClassVar = {"ko": "ko.po"}
    picture = staticmethod(draw)
    evaluates_mid_turn = True
    greedy_lookahead = 1  # the evaluation allows for the rest of a tile's action, so searching it gains little
    waivers: ClassVar = {"card lost": "Markers are used up."}

    # Set-up

    async def setup(self) -> None:
        self.take_cards_back()  # S1
        self.supply.fill(self.params.stones_per_colour)
        for seat in range(self.seats):
            self.supply[seat] -= self.params.starting_stones
            self.change(seat, seat, self.params.starting_stones)

        tiles = list(SHUFFLED_TILES)  # S2
        self.shuffle(tiles)
        for place in range(RING):
            self.ring.append(Tile.MIRACLE if place in MIRACLE_PLACES else tiles.pop())
        for place in MIRACLE_PLACES:
            self.ring.reveal_at(place)

        for seat in self.clockwise(self.start_player):  # S3
            start = await self.choose(seat, (Start(place) for place in MIRACLE_PLACES))
            self.pawns[seat] = start.place
        self.ring.reveal()
        self.stack_markers()

    def stack_markers(self) -> None:
        for stack in self.markers:
            stack.clear()
            stack.extend(reversed(self.params.markers))

    # A turn

    async def turn(self) -> None:
        on_table = NO_CARDS
        for seat in self.clockwise(self.start_player):  # S4
            await self.play_card(seat, on_table)
            on_table = on_table.plus(self.played[seat])

        last = self.start_player
        for order in range(self.seats):  # S5
            last = self.next_to_move()
            await self.move(last, order)

        if self.params.start_player == "rotate":
            self.start_player = self.next_seat(self.start_player)
        elif self.params.start_player == "lowest":
            self.start_player = last
        self.take_cards_back()

    async def play_card(self, seat: int, on_table: Cards) -> None:
        """S4, after the chance to rebuild of S9."""
        fresh = self.cards[seat].outside(on_table)
        playable = self.cards[seat] if fresh == NO_CARDS else fresh
        while not self.played[seat]:
            match await self.choose(seat, (Play(card) for card in playable), Rebuild() if self.broken[seat] else None):
                case Play(card):
                    self.cards[seat] = self.cards[seat].minus(card)
                    self.played[seat] = card
                case Rebuild():
                    self.broken[seat] = 0
                    self.repack(seat)

    def next_to_move(self) -> int:
        """S5: the highest card. Of equal ones, the first that was played."""
        waiting = (seat for seat in self.clockwise(self.start_player) if not self.moved[seat])
        return max(waiting, key=lambda seat: self.played[seat])

    async def move(self, seat: int, order: int) -> None:
        """S5."""
        self.acting = seat
        move = await self.choose(seat, (Move(steps) for steps in self.steps_for(self.played[seat])))
        self.pawns[seat] = (self.pawns[seat] + move.steps) % RING
        self.moved[seat] = True
        tile = self.ring[self.pawns[seat]]
        self.log(Landed(seat, tile, self.played[seat], order))
        if tile == Tile.MIRACLE:
            await self.miracle(seat)
        elif tile == Tile.CURSE:
            await self.curse(seat)
        elif tile == Tile.ALCHEMY:
            await self.alchemy(seat)
        else:
            await self.element(seat, int(tile))
        self.acting, self.target, self.budget, self.keys_on_offer = None, None, 0, 0

    def take_cards_back(self) -> None:
        """S6."""
        for seat in range(self.seats):
            if self.cards[seat] == NO_CARDS:
                self.cards[seat] = ALL_CARDS

    # Tiles

    async def element(self, seat: int, owner: int) -> None:
        """S10 and S11."""
        self.budget = self.value_of(owner)
        if len(self.markers[owner]):
            self.markers[owner].pop()
        if owner == seat or owner >= self.seats:
            await self.gather(seat, owner)
        else:
            await self.raid(seat, owner)

    async def raid(self, seat: int, owner: int) -> None:
        """S10."""
        self.target = owner
        self.log(Raided(seat, owner, self.budget))
        key_cost = 1 if self.budget == 1 else self.params.set_key_cost
        while self.budget > 0 and self.has_stones(owner):  # whoever has a stone has one that costs 1
            cheap = (Take(colour) for colour in COLOURS if self.spare(owner, colour))
            affordable = self.layouts[owner].sets > 0 and key_cost <= self.budget
            take = await self.choose(seat, cheap, TakeSetKey() if affordable else None)
            if isinstance(take, Take):
                taken = int(take.colour)
                self.budget -= 1
            else:
                taken = owner
                self.budget -= key_cost
                self.break_set(owner)
            self.change(owner, taken, -1)
            self.change(seat, taken, 1)

    async def gather(self, seat: int, element: int) -> None:
        """S11."""
        self.log(Gathered(seat, self.budget))
        any_colour = self.params.supply_any_colour
        while self.budget > 0 and (sum(self.supply) if any_colour else self.supply[element]) > 0:
            colours = (colour for colour in COLOURS if self.supply[colour] and (any_colour or colour == element))
            take = await self.choose(seat, (Take(colour) for colour in colours))
            self.budget -= 1
            self.supply[take.colour] -= 1
            self.change(seat, take.colour, 1)

    async def alchemy(self, seat: int) -> None:
        """S12."""
        partners = (other for other in range(self.seats) if other != seat and self.has_stones(other))
        trade = await self.choose(seat, NoTrade(), (Trade(other) for other in partners if self.has_stones(seat)))
        if not isinstance(trade, Trade):
            return
        partner = self.target = trade.target
        self.keys_on_offer = self.layouts[partner].loose_keys
        on_offer = self.keys_on_offer + self.layouts[partner].set_stones

        while True:
            gifts = (colour for colour in COLOURS if self.stones[seat][colour] and not self.set_aside[colour])
            gives = (Give(colour) for colour in gifts if self.budget < on_offer)
            give = await self.choose(seat, gives, DoneGiving() if self.budget else None)
            if not isinstance(give, Give):
                break
            self.change(seat, give.colour, -1)
            self.set_aside[give.colour] = True
            self.budget += 1

        swapped = self.budget
        while self.budget > 0:
            theirs = self.stones[partner]
            colours = (colour for colour in COLOURS if (self.keys_on_offer if colour == partner else theirs[colour]))
            take = await self.choose(seat, (Take(colour) for colour in colours))
            if take.colour == partner:
                self.keys_on_offer -= 1
            self.budget -= 1
            self.change(partner, take.colour, -1)
            self.change(seat, take.colour, 1)

        for colour in COLOURS:
            self.stones[partner][colour] += int(self.set_aside[colour])
        self.set_aside.fill(False)
        self.repack(partner)
        self.log(Traded(seat, partner, swapped))

    async def curse(self, seat: int) -> None:
        """S13."""
        if not any(self.has_stones(other) for other in range(self.seats)):
            return
        curse = await self.choose(seat, (Curse(other) for other in range(self.seats) if self.has_stones(other)))
        victim = self.target = curse.target
        loose_key = DestroyLooseKey() if self.layouts[victim].loose_keys else None
        set_key = DestroySetKey() if self.layouts[victim].sets else None
        match await self.choose(seat, loose_key, set_key, self.set_stones_to_destroy(victim)):
            case DestroyLooseKey():
                self.destroy(seat, victim, victim)
            case DestroySetKey():
                self.break_set(victim)
                self.destroy(seat, victim, victim)
            case Destroy(colour):
                self.destroy(seat, victim, colour)
                if self.layouts[victim].set_stones:
                    second = await self.choose(seat, self.set_stones_to_destroy(victim))
                    self.destroy(seat, victim, second.colour)

    def set_stones_to_destroy(self, victim: int) -> Iterator[Destroy]:
        for colour in COLOURS:
            if colour != victim and self.stones[victim][colour]:
                yield Destroy(colour)

    def destroy(self, seat: int, victim: int, colour: int) -> None:
        self.change(victim, colour, -1)
        self.log(Destroyed(seat, victim, COLOURS[colour]))
        if colour < self.seats and self.died_out(colour):  # S15
            self.end_game()

    async def miracle(self, stopped: int) -> None:
        """S14."""
        self.scorings += 1
        for seat in range(self.seats):
            layout = self.layouts[seat]
            points = layout.stones_in_sets * self.params.stone_points
            self.scores[seat] += points
            self.log(Scored(seat, self.scorings, points, layout.sets, layout.complete, layout.broken))

        for seat in self.clockwise(stopped):
            while self.layouts[seat].complete:
                if not await self.wants_to_cash(seat):
                    self.log(Kept(seat, self.scorings, self.layouts[seat].complete))
                    break
                self.cash_set(seat)

        if self.scorings == self.params.rounds:  # S15
            self.end_game()
        if self.params.refill_markers:  # S10
            self.stack_markers()

    async def wants_to_cash(self, seat: int) -> bool:
        return isinstance(await self.choose(seat, CashSet(), KeepSets()), CashSet)

    def cash_set(self, seat: int) -> None:
        for colour in COLOURS:
            self.stones[seat][colour] -= 1
        self.repack(seat)
        self.scores[seat] += self.params.set_bonus
        self.bonuses[seat] += self.params.set_bonus
        self.log(Cashed(seat, self.scorings, self.params.set_bonus))
        if self.a_colour_died_out():  # S15
            self.end_game()

    # The end

    def end_game(self) -> None:
        """S15."""
        self.end(self.leaders(), reason="colour died out" if self.a_colour_died_out() else "last scoring")

    def score(self, seat: int) -> Points:
        return Points(self.scores[seat] - self.bonuses[seat], self.bonuses[seat])

    def evaluate(self, seat: int) -> float:
        return outlook.lead(self, seat)

    # Positions

    @staticmethod
    def write_position(fields: dict[str, Any], params: Any) -> dict[str, Any]:
        return positions.write(fields)

    @staticmethod
    def read_position(position: dict[str, Any], params: Any) -> dict[str, Any]:
        return positions.read(position, params)

    def loaded(self) -> None:
        positions.check(self)
        self.ring.reveal()
        self.take_cards_back()
        for seat in range(self.seats):
            self.repack(seat)
