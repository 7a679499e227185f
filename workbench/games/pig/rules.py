from workbench.rules import Action, Array, Event, Rules, Seat, WorkbenchError, bounded, param, per_seat

from .picture import draw


class Roll(Action): ...


class Hold(Action): ...


class Rolled(Event, text="the die shows {pips}"):
    pips: int


class Pig(Rules):
    """Roll as often as you dare, then hold to bank the total. A 1 loses it. The first to bank the goal wins."""

    class Params:
        goal: int = param(100, 1, 1000, "Points that win")

    picture = staticmethod(draw)
    loads_mid_turn = True

    scores: Array[int] = per_seat(bounded(0, 100_000))
    turn_total: int = bounded(0, 100_000)
    player: Seat

    async def turn(self) -> None:
        while isinstance(await self.choose(self.player, Roll(), Hold()), Roll):
            pips = self.roll(6)
            self.log(Rolled(pips))
            if pips == 1:
                self.turn_total = 0
                break
            self.turn_total += pips
        self.scores[self.player] += self.turn_total
        self.turn_total = 0
        if self.scores[self.player] >= self.params.goal:
            self.end(self.player, reason="goal reached")
        self.player = self.next_seat(self.player)

    def evaluate(self, seat: int) -> float:
        """The lead, as if the player held now."""
        at_stake = self.turn_total if seat == self.player else -self.turn_total
        return self.scores[seat] - self.scores[1 - seat] + at_stake

    def loaded(self) -> None:
        if max(self.scores) >= self.params.goal:
            raise WorkbenchError(f"In the position, scores must be below goal={self.params.goal}.")
