"""The state of a game, and the questions that the rules ask of it."""

from collections.abc import Iterator

from workbench.games.tir_na_nog.cards import Ability, Aim, Card, Design, When
from workbench.games.tir_na_nog.notation import NOWHERE, Area, Spot, lane, leader
from workbench.games.tir_na_nog.params import MOST_CARDS_A_SIDE, Params
from workbench.rules import (
    LOOP_LIMIT,
    Array,
    Record,
    StackRules,
    Struct,
    Zone,
    array,
    hand,
    per_seat,
    pile,
    under_way,
    zone,
)

NO_ABILITY = -1


class Unit(Struct):
    """One lane's unit. A card that leaves and comes back gets a new `serial`; 0 is an empty lane."""

    serial: int
    card: Card
    damage: int
    attack_bonus: int
    health_bonus: int
    attack_this_turn: int
    health_this_turn: int
    exhausted: bool
    deploying: bool
    moved: bool


class Resource(Record, text="{card}"):
    serial: int
    card: Card
    exhausted: bool


class Side(Struct):
    deck_name: str
    life: int
    resources: int
    deck: Zone[Card] = pile(MOST_CARDS_A_SIDE, pool="own")
    hand: Zone[Card] = hand(MOST_CARDS_A_SIDE, pool="own")
    lanes: Array[Unit] = array("lanes")
    resource_zone: Zone[Resource] = zone(MOST_CARDS_A_SIDE)
    graveyard: Zone[Card] = zone(MOST_CARDS_A_SIDE)


class Item(Record, text="{card}"):
    """A card or an ability, on the stack or waiting to go there."""

    player: int
    card: Card
    ability: int  # its place on the card; NO_ABILITY for a unit or resource being deployed
    is_card: bool  # whether the card itself is on the stack
    source: int  # the serial of the card that it came from
    target: Spot
    target_serial: int

    @property
    def name(self) -> str:
        return self.card.name


class Fight(Record, text="{attacker} attacks {defender}"):
    attacker: Spot
    attacker_serial: int
    defender: Spot
    defender_serial: int


class Use(Record):
    source: int
    ability: int


class Board(StackRules[Item]):
    params: Params

    turns_played: int
    serials_given: int
    sides: Array[Side] = per_seat()

    waiting: Zone[Item] = under_way(zone(LOOP_LIMIT))  # triggers, the oldest first
    lasting: Zone[Item] = under_way(zone(LOOP_LIMIT))  # what gave each "this turn" buff, and to which unit
    used: Zone[Use] = under_way(zone(LOOP_LIMIT))
    fight: Fight | None = under_way()
    discards_owed: int = under_way()
    starved: Array[bool] = under_way(per_seat())  # had to draw from an empty deck

    def design(self, card: Card) -> Design:
        return self.params.pool[card.row]

    def ability_of(self, item: Item) -> Ability:
        return self.design(item.card).abilities[item.ability]

    def unit_at(self, spot: Spot) -> Unit:
        return self.sides[spot.seat].lanes[spot.number]

    def serial_at(self, spot: Spot) -> int:
        return self.unit_at(spot).serial if spot.area == Area.LANE else 0

    def new_serial(self) -> int:
        self.serials_given += 1
        return self.serials_given

    def attack_of(self, unit: Unit) -> int:
        return max(0, self.design(unit.card).attack + unit.attack_bonus + unit.attack_this_turn)

    def health_left(self, unit: Unit) -> int:
        return self.design(unit.card).health + unit.health_bonus + unit.health_this_turn - unit.damage

    def income(self, seat: int) -> int:
        return self.params.base_income + sum(self.design(held.card).income for held in self.sides[seat].resource_zone)

    def units_of(self, seat: int) -> list[Spot]:
        return [lane(seat, number) for number, unit in enumerate(self.sides[seat].lanes) if unit.serial != 0]

    def empty_lanes(self, seat: int) -> list[Spot]:
        return [lane(seat, number) for number, unit in enumerate(self.sides[seat].lanes) if unit.serial == 0]

    def find(self, serial: int) -> Spot:
        """Where a unit stands, or nowhere."""
        for seat in range(2):
            for number, unit in enumerate(self.sides[seat].lanes):
                if unit.serial == serial and serial != 0:
                    return lane(seat, number)
        return NOWHERE

    def still_there(self, spot: Spot, serial: int) -> bool:
        if spot.area == Area.STACK:
            return spot.number in self.item_numbers
        return self.serial_at(spot) == serial

    def can_fight(self, fight: Fight) -> bool:
        attacker_stands = self.still_there(fight.attacker, fight.attacker_serial)
        return attacker_stands and self.still_there(fight.defender, fight.defender_serial)

    def spots(self, seat: int, aim: Aim) -> list[Spot]:
        """What an aim covers, or what it lets `seat` pick from. An ability with no target has one pick: nowhere."""
        found: list[Spot] = []
        if aim == Aim.NOTHING:
            found.append(NOWHERE)
        if aim in (Aim.ENEMY_UNIT, Aim.UNIT, Aim.ANY_TARGET, Aim.ALL_ENEMY_UNITS, Aim.ALL_UNITS):
            found.extend(self.units_of(1 - seat))
        if aim in (Aim.YOUR_UNIT, Aim.UNIT, Aim.ANY_TARGET, Aim.ALL_YOUR_UNITS, Aim.ALL_UNITS):
            found.extend(self.units_of(seat))
        if aim in (Aim.YOUR_LEADER, Aim.BOTH_LEADERS, Aim.ANY_TARGET):
            found.append(leader(seat))
        if aim in (Aim.ENEMY_LEADER, Aim.BOTH_LEADERS, Aim.ANY_TARGET):
            found.append(leader(1 - seat))
        if aim == Aim.ITEM:
            found.extend(Spot(Area.STACK, 0, number) for number in self.item_numbers)
        return found

    def affected(self, item: Item, aim: Aim) -> list[Spot]:
        """What one of an item's effects acts on, as things stand."""
        if aim != Aim.IT and aim != Aim.SELF:
            return self.spots(item.player, aim)
        found: list[Spot] = []
        spot = item.target if aim == Aim.IT else self.find(item.source)
        if spot != NOWHERE and (aim == Aim.SELF or self.still_there(spot, item.target_serial)):
            found.append(spot)
        return found

    def defenders(self, attacker: Spot) -> Iterator[Spot]:
        """R6: an enemy in this lane or the next, or the leader behind an empty lane."""
        enemy = 1 - attacker.seat
        facing = self.sides[enemy].lanes
        for number in range(max(0, attacker.number - 1), min(len(facing), attacker.number + 2)):
            if facing[number].serial != 0:
                yield lane(enemy, number)
        if facing[attacker.number].serial == 0 and not self.unit_at(attacker).moved:
            yield leader(enemy)

    def trigger(self, seat: int, card: Card, source: int, when: When, about: int = 0) -> None:
        """Let a card's abilities wait for the next settling. `about` is the serial of the unit that 'it' means."""
        for place, ability in enumerate(self.design(card).abilities):
            if ability.when == when:
                if len(self.waiting) == LOOP_LIMIT:
                    self.end(reason="loop")
                self.waiting.append(Item(seat, card, place, False, source, NOWHERE, about))
