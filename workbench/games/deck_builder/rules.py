from typing import ClassVar

from workbench.rules import (
    Action,
    Array,
    Event,
    Rules,
    Seat,
    Struct,
    WorkbenchError,
    Zone,
    array,
    bounded,
    hand,
    per_seat,
    pile,
    under_way,
    zone,
)

from .cards import MOST_CARDS, MOST_PILES, Card, Design, Params
from .picture import draw


class Play(Action, text="play {card}"):
    card: Card


class Trash(Action, text="trash {card}"):
    card: Card


class Buy(Action, text="buy {card}"):
    card: Card


class EndActions(Action, text="end actions"): ...


class KeepRest(Action, text="keep the rest"): ...


class EndTurn(Action, text="end turn"): ...


class Reshuffled(Event, text="seat {player} shuffles their discards"):
    player: int


class Player(Struct):
    deck: Zone[Card] = pile(MOST_CARDS, pool="own")
    hand: Zone[Card] = hand(MOST_CARDS, pool="own")
    discards: Zone[Card] = zone(MOST_CARDS)


class DeckBuilder(Rules):
    """Play an action, buy a card for your deck, and draw a new hand. The deck with the most points wins."""

    title = "Deck builder"
    picture = staticmethod(draw)
    params: Params
    waivers: ClassVar = {
        "hint": "A hand with no action card goes straight to buying. It is shown that turn anyway.",
    }

    supply: Array[int] = array(MOST_PILES, bounded(0, MOST_CARDS))  # the cards left, for each row of the sheet
    players: Array[Player] = per_seat()
    trash: Zone[Card] = zone(4 * MOST_CARDS)
    round: int = bounded(1, 200)
    player: Seat

    played: Zone[Card] = under_way(zone(MOST_CARDS))
    actions: int = under_way()
    buys: int = under_way()
    coins: int = under_way()
    may_trash: int = under_way()

    async def setup(self) -> None:
        for row, size in enumerate(self.params.pile_sizes):
            self.supply[row] = size
        for seat, player in enumerate(self.players):
            player.deck.extend(Card(design.name) for design in self.params.cards for _ in range(design.start))
            self.shuffle(player.deck)
            self.draw(seat, self.params.hand_size)

    async def turn(self) -> None:
        me = self.players[self.player]
        self.actions = self.buys = 1
        await self.play_actions(me)
        self.play_coins(me)
        await self.buy_cards(me)
        self.played.give_all(me.discards)
        me.hand.give_all(me.discards)
        self.draw(self.player, self.params.hand_size)
        self.check_end()
        self.player = self.next_seat(self.player)
        if self.player == 0:
            self.round += 1

    async def play_actions(self, me: Player) -> None:
        while self.actions and self.held(me, "action"):
            play = await self.choose(self.player, (Play(card) for card in self.held(me, "action")), EndActions())
            if not isinstance(play, Play):
                break
            me.hand.give(play.card, self.played)
            design = self.design(play.card)
            self.actions += design.actions - 1
            self.buys += design.buys
            self.coins += design.coins
            self.draw(self.player, design.cards)
            await self.trash_cards(me, design.trash)
        self.actions = 0

    async def trash_cards(self, me: Player, most: int) -> None:
        self.may_trash = most
        while self.may_trash and me.hand:
            pick = await self.choose(self.player, (Trash(card) for card in me.hand), KeepRest())
            if not isinstance(pick, Trash):
                break
            me.hand.give(pick.card, self.trash)
            self.may_trash -= 1
        self.may_trash = 0

    def play_coins(self, me: Player) -> None:
        for card in self.held(me, "coin"):
            me.hand.give(card, self.played)
            self.coins += self.design(card).coins

    async def buy_cards(self, me: Player) -> None:
        while self.buys:
            on_offer = (
                Buy(Card(design.name))
                for row, design in enumerate(self.params.cards)
                if self.supply[row] and design.cost <= self.coins
            )
            buy = await self.choose(self.player, on_offer, EndTurn())
            if not isinstance(buy, Buy):
                break
            self.supply[self.row(buy.card)] -= 1
            self.coins -= self.design(buy.card).cost
            self.buys -= 1
            me.discards.append(buy.card)

    def draw(self, seat: int, count: int) -> None:
        player = self.players[seat]
        for _ in range(count):
            if not player.deck and player.discards:
                player.discards.give_all(player.deck)
                self.shuffle(player.deck)
                self.log(Reshuffled(seat))
            if player.deck:
                player.deck.deal(player.hand)

    def check_end(self) -> None:
        if not self.supply[self.params.top_pile]:
            self.end(self.leaders(), reason="top pile empty")
        if sum(self.supply[row] == 0 for row in range(len(self.params.cards))) >= self.params.empty_piles:
            self.end(self.leaders(), reason="piles empty")
        if self.round >= self.params.turn_limit and self.player == self.seats - 1:
            self.end(self.leaders(), reason="turn limit")

    def score(self, seat: int) -> int:
        player = self.players[seat]
        in_play = self.points(self.played) if seat == self.player else 0
        return self.points(player.deck) + self.points(player.hand) + self.points(player.discards) + in_play

    def points(self, cards: Zone[Card]) -> int:
        return sum(self.design(card).points for card in cards)

    def held(self, player: Player, kind: str) -> list[Card]:
        return [card for card in player.hand if self.design(card).kind == kind]

    def design(self, card: Card) -> Design:
        return self.params.cards[self.row(card)]

    def row(self, card: Card) -> int:
        return next(row for row in range(len(self.params.cards)) if self.params.cards[row].name == card.name)

    def loaded(self) -> None:
        names = [design.name for design in self.params.cards]
        owned = [[*player.deck, *player.hand, *player.discards] for player in self.players]
        if strange := [card for cards in [*owned, list(self.trash)] for card in cards if card.name not in names]:
            raise WorkbenchError(f"In the position, {strange[0]} is not a card. The cards are {', '.join(names)}.")
        if max(map(len, owned)) + sum(self.supply) > MOST_CARDS:
            raise WorkbenchError(f"In the position, the supply and a player's cards come to over {MOST_CARDS}.")
