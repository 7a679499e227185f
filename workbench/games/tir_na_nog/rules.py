"""The rules of Tír na nÓg. T1 to T5 and R1 to R10 are the numbers in docs/games/tir-na-nog.md."""

from collections.abc import Iterator
from typing import ClassVar

from workbench.games.tir_na_nog import effects, evaluation, picture, position
from workbench.games.tir_na_nog.board import NO_ABILITY, Board, Fight, Item, Resource, Use
from workbench.games.tir_na_nog.cards import Ability, Aim, Card, CardType, When
from workbench.games.tir_na_nog.notation import (
    NOWHERE,
    Activate,
    Area,
    Attack,
    Attacked,
    Confirm,
    Deploy,
    Move,
    NoAttack,
    Play,
    Played,
    Spot,
    Target,
    TookDeck,
    lane,
)
from workbench.games.tir_na_nog.params import Params
from workbench.games.tir_na_nog.turn import MAIN_STEPS, TURN


class TirNaNog(Board):
    """A trading card game with a five-phase turn, priority and a stack. Its cards come from a spreadsheet."""

    title = "Tír na nÓg"
    structure = TURN
    Params = Params
    evaluates_mid_turn = True
    waivers: ClassVar = {
        "hint": "R9: with auto_pass a seat is asked only if it can act. Switch it off to bluff.",
        "card lost": "A deployed resource card is kept inside a Resource record.",
    }

    translations: ClassVar = {"ko": "ko.po"}
    picture = staticmethod(picture.draw)
    write_position = staticmethod(position.write)
    read_position = staticmethod(position.read)

    async def setup(self) -> None:
        """R3."""
        for seat, side in enumerate(self.sides):
            deck = self.pick(self.params.deck_choices[seat].decks)
            self.log(TookDeck(seat, deck.name))
            side.life, side.deck_name = self.params.leader_life, deck.name
            side.deck.extend(deck.cards)
            self.shuffle(side.deck)
            effects.draw(self, seat, self.params.opening_hand)
        effects.gain(self, 1, self.params.second_player_bonus)  # R4

    async def turn(self) -> None:
        await super().turn()  # T1
        self.turns_played += 1
        if self.turns_played >= self.params.turn_limit:  # R7
            self.end(reason="turn limit")

    def score(self, seat: int) -> int:
        return max(0, self.sides[seat].life)  # R7

    def evaluate(self, seat: int) -> float:
        return evaluation.lead(self, seat)

    def loaded(self) -> None:
        position.check(self)

    def skips(self, step: str) -> bool:
        """R10."""
        return step in self.params.skip_steps

    def auto_passes(self) -> bool:
        """R9."""
        return self.params.auto_pass

    # The base actions (T2).

    def ready_and_collect(self) -> None:
        """T2, with the income of R4. Units finish deploying (R5)."""
        side = self.sides[self.player]
        for unit in side.lanes:
            unit.exhausted = unit.deploying = False
        for place, held in enumerate(side.resource_zone):
            side.resource_zone[place] = held.replace(exhausted=False)
        effects.gain(self, self.player, self.income(self.player))

    def trigger_upkeep(self) -> None:
        self.trigger_all(When.UPKEEP)

    async def move_units(self) -> None:
        """T2."""
        while True:
            move = await self.choose(self.player, Confirm(), self.moves(), skip_forced=self.params.auto_pass)
            if not isinstance(move, Move):
                return
            self.unit_at(move.target).copy_from(self.unit_at(move.origin))
            self.unit_at(move.target).moved = True
            self.unit_at(move.origin).reset()

    def moves(self) -> Iterator[Move]:
        """R5: a fully deployed unit goes once, to any empty lane."""
        for origin in self.units_of(self.player):
            if not self.unit_at(origin).deploying and not self.unit_at(origin).moved:
                for target in self.empty_lanes(self.player):
                    yield Move(origin, target)

    def draw_for_turn(self) -> None:
        """T2, but for the first turn (R3)."""
        if self.turns_played > 0 or self.params.first_player_draws:
            effects.draw(self, self.player, self.params.draw_count)

    async def declare(self) -> None:
        """T4, R6."""
        # Attacks on the leader are listed first. They risk nothing, and a bot's lookahead ends on first options.
        attack = await self.choose(
            self.player,
            self.attacks(Area.LEADER),
            NoAttack(),
            self.attacks(Area.LANE),
            skip_forced=self.params.auto_pass,
        )
        if isinstance(attack, Attack):
            unit = self.unit_at(attack.origin)
            unit.exhausted = True
            self.fight = Fight(attack.origin, unit.serial, attack.target, self.serial_at(attack.target))
            self.log(Attacked(self.player, unit.card, attack.target))
            self.trigger(self.player, unit.card, unit.serial, When.ATTACK)
            self.count_for_loop()  # R7

    def attacks(self, area: Area) -> Iterator[Attack]:
        """T2, R6: the attacker is fully deployed and ready."""
        for origin in self.units_of(self.player):
            if not self.unit_at(origin).deploying and not self.unit_at(origin).exhausted:
                for target in self.defenders(origin):
                    if target.area == area:
                        yield Attack(origin, target)

    def no_attack(self) -> bool:
        """T4."""
        return self.fight is None

    def fight_it_out(self) -> None:
        """R6: both hit at once, unless either has left."""
        fight = self.fight
        self.fight = None
        if fight is not None and self.can_fight(fight):
            attacker = self.unit_at(fight.attacker)
            effects.damage(self, self.player, attacker.card, fight.defender, self.attack_of(attacker))
            if fight.defender.area == Area.LANE:
                defender = self.unit_at(fight.defender)
                effects.damage(self, fight.defender.seat, defender.card, fight.attacker, self.attack_of(defender))

    def trigger_end_step(self) -> None:
        self.trigger_all(When.END_STEP)

    async def clean_up(self) -> None:
        """T2, T5."""
        for side in self.sides:
            for unit in side.lanes:
                unit.attack_this_turn = unit.health_this_turn = 0
                unit.moved = False
                if self.params.damage_heals:  # R6
                    unit.damage = 0
        for buff in self.lasting:
            self.trigger(buff.player, buff.card, buff.source, When.EFFECT_END, buff.target_serial)
        self.lasting.clear()
        await effects.discard(self, self.player, len(self.sides[self.player].hand) - self.params.hand_limit)

    def trigger_all(self, when: When) -> None:
        """R2: by lane, then through the resource zone."""
        for unit in self.sides[self.player].lanes:
            if unit.serial != 0:
                self.trigger(self.player, unit.card, unit.serial, when)
        for held in self.sides[self.player].resource_zone:
            self.trigger(self.player, held.card, held.serial, when)

    # Priority (T3, R1).

    def offers(self, seat: int) -> Iterator[Deploy | Play | Activate]:
        """T3, R8: only an instant can do without a main step and an empty stack."""
        side = self.sides[seat]
        at_leisure = len(self.stack) == 0 and self.in_main_step(seat)
        for card in side.hand:
            design = self.design(card)
            if design.cost > side.resources or not (at_leisure or design.type == CardType.INSTANT):
                continue
            if design.type == CardType.UNIT:
                for spot in self.empty_lanes(seat):
                    yield Deploy(card, spot)
            elif design.type == CardType.RESOURCE:
                yield Deploy(card, NOWHERE)
            else:
                for spot in self.spots(seat, design.abilities[0].target):
                    yield Play(card, spot)
        for number, unit in enumerate(side.lanes):
            if unit.serial != 0:
                ready = not unit.exhausted and not unit.deploying
                yield from self.activations(seat, unit.card, unit.serial, ready, lane(seat, number))
        for held in side.resource_zone:
            yield from self.activations(seat, held.card, held.serial, not held.exhausted, NOWHERE)

    def in_main_step(self, seat: int) -> bool:
        return seat == self.player and self.step in MAIN_STEPS

    def activations(self, seat: int, card: Card, serial: int, ready: bool, origin: Spot) -> Iterator[Activate]:
        for place, ability in enumerate(self.design(card).abilities):
            if ability.when == When.ACTIVATED and self.can_activate(seat, ability, Use(serial, place), ready):
                for spot in self.spots(seat, ability.target):
                    yield Activate(card, origin, ability.number, spot)

    def can_activate(self, seat: int, ability: Ability, use: Use, ready: bool) -> bool:
        """T3, and once a turn (R7)."""
        return (
            ability.cost <= self.sides[seat].resources
            and (ready or not ability.exhausts)
            and (not ability.main_only or self.in_main_step(seat))
            and use not in self.used
        )

    async def perform(self, seat: int, action: Deploy | Play | Activate) -> None:
        if isinstance(action, Activate):
            self.activate(seat, action)
        elif isinstance(action, Deploy):
            self.play_card(seat, action.card, NO_ABILITY, action.target)
        else:
            self.play_card(seat, action.card, 0, action.target)

    def play_card(self, seat: int, card: Card, ability: int, target: Spot) -> None:
        """R1: pay, and it goes on the stack."""
        self.sides[seat].resources -= self.design(card).cost
        self.sides[seat].hand.remove(card)
        self.log(Played(seat, card))
        self.push(Item(seat, card, ability, True, self.new_serial(), target, self.serial_at(target)))

    def activate(self, seat: int, action: Activate) -> None:
        """R1."""
        for place, ability in enumerate(self.design(action.card).abilities):
            if ability.when == When.ACTIVATED and ability.number == action.ability:
                source = self.commit_source(seat, action, ability, place)
                self.sides[seat].resources -= ability.cost
                self.push_ability(Item(seat, action.card, place, False, source, NOWHERE, 0), action.target)

    def commit_source(self, seat: int, action: Activate, ability: Ability, place: int) -> int:
        """Exhausts the activated card if its ability says so, and returns its serial."""
        if action.origin != NOWHERE:
            unit = self.unit_at(action.origin)
            unit.exhausted = unit.exhausted or ability.exhausts
            return unit.serial
        cards = self.sides[seat].resource_zone
        index = min(
            index
            for index, held in enumerate(cards)
            if held.card == action.card
            and self.can_activate(seat, ability, Use(held.serial, place), not held.exhausted)
        )
        if ability.exhausts:
            cards[index] = cards[index].replace(exhausted=True)
        return cards[index].serial

    def push_ability(self, item: Item, target: Spot) -> None:
        self.used.append(Use(item.source, item.ability))
        self.push(item.replace(target=target, target_serial=self.serial_at(target)))

    # The stack (R1) and settling (R2).

    def fizzles(self, item: Item) -> bool:
        """R1: its target has left."""
        return not self.still_there(item.target, item.target_serial)

    def abandon(self, item: Item) -> None:
        """R1: a spent card goes to the graveyard."""
        if item.is_card:
            self.sides[item.player].graveyard.append(item.card)

    async def resolve(self, item: Item) -> None:
        if item.ability == NO_ABILITY:
            self.enter_play(item)
            return
        self.abandon(item)
        for effect in self.ability_of(item).effects:
            for spot in self.affected(item, effect.aim):
                await effects.apply(self, item, effect, spot)

    def enter_play(self, item: Item) -> None:
        """R5."""
        if item.target == NOWHERE:
            self.sides[item.player].resource_zone.append(Resource(item.source, item.card, False))
        else:
            unit = self.unit_at(item.target)
            unit.serial, unit.card, unit.deploying = item.source, item.card, True
        self.trigger(item.player, item.card, item.source, When.DEPLOY)

    async def settle(self) -> None:
        """R2."""
        for seat, side in enumerate(self.sides):
            for number, unit in enumerate(side.lanes):
                if unit.serial != 0 and self.health_left(unit) <= 0:
                    effects.bury(self, lane(seat, number))
        self.check_end()
        while len(self.waiting) > 0:
            place = self.next_trigger()
            await self.aim_trigger(self.waiting[place])
            self.waiting.pop(place)

    def check_end(self) -> None:
        """R7."""
        fallen = self.sides[0].life <= 0 or self.sides[1].life <= 0
        if fallen or self.starved[0] or self.starved[1]:
            standing = [seat for seat in range(2) if self.sides[seat].life > 0 and not self.starved[seat]]
            self.end(standing, reason="both lost" if not standing else "leader fell" if fallen else "deck empty")

    def next_trigger(self) -> int:
        """R2: the turn's player's first, and the oldest first."""
        for place, item in enumerate(self.waiting):
            if item.player == self.player:
                return place
        return 0

    async def aim_trigger(self, item: Item) -> None:
        """R2, and once a turn (R7)."""
        if Use(item.source, item.ability) in self.used:
            return
        aim = self.ability_of(item).target
        if aim == Aim.NOTHING:
            self.push_ability(item, NOWHERE)
        elif aim == Aim.IT:
            if self.find(item.target_serial) != NOWHERE:
                self.push_ability(item, self.find(item.target_serial))
        elif len(self.spots(item.player, aim)) > 0:
            targets = [Target(spot) for spot in self.spots(item.player, aim)]
            choice = await self.choose(item.player, targets, skip_forced=self.params.auto_pass)
            self.push_ability(item, choice.target)
