"""The class that every game's rules derive from."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NoReturn, Protocol, TypeVar

from workbench.errors import WorkbenchError
from workbench.rules import absence, sides
from workbench.rules.chance import advance, below
from workbench.rules.components import Component, primitive
from workbench.rules.records import Action, Event, Score, field_values
from workbench.rules.seat_order import SeatOrder, sliceable
from workbench.rules.zones import Zone

A = TypeVar("A", bound=Action)
T = TypeVar("T")
SEAT_MARK = "seat"
Seat = Annotated[int, SEAT_MARK]


class Referee(Protocol):
    """What interpreted rules ask of the engine."""

    def ask(self, seat: int, options: tuple[Any, ...], skip_forced: bool) -> Awaitable[Any]: ...
    def finish(self, winners: int, reason: str) -> NoReturn: ...
    def record(self, event: Event) -> None: ...


class Rules(Component):
    """Declare parameters in a nested `Params` class and the state as fields, then write `setup` and `turn`."""

    title: ClassVar[str] = ""
    plays_for: ClassVar[str] = "win"  # or "score", where every point counts, as in poker or a solitaire
    loads_mid_turn: ClassVar[bool] = False  # true if `turn` can start afresh at any of its decisions
    evaluates_mid_turn: ClassVar[bool] = False  # true if `evaluate` is sound at any decision, so bots may stop there
    greedy_lookahead: ClassVar[int] = 48  # the trials that the greedy bot spends on a decision, by default
    patience: ClassVar[float] = 5  # seconds of work between two decisions before a loop counts as endless
    waivers: ClassVar[Mapping[str, str]] = {}  # findings of `wb.check` that are meant, each with its reason

    params: Any
    seats: int = 2  # a parameter named `players` takes its place

    _referee: Referee
    _rng: int
    _sealed: int
    _guessed: int

    # From `teams(...)` and `roles(...)`. No released game can have these names for its own.
    _declared_teams: ClassVar[tuple[sides.Label, ...]] = ()
    _declared_roles: ClassVar[tuple[sides.Label, ...]] = ()
    _declared_shared_score: ClassVar[bool] = False
    # From `seats_out(...)`.
    _declared_absences: ClassVar[bool] = False
    _declared_eliminations: ClassVar[bool] = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        sides.adopt_declarations(cls)
        absence.adopt_declarations(cls)

    if TYPE_CHECKING:  # a game's own may be plain or async

        def setup(self) -> Any: ...

    else:

        async def setup(self) -> None:
            """Lay out the game. It may ask for decisions too."""

    async def turn(self) -> None:
        """One turn. It is played again and again until the rules call `end`."""
        raise NotImplementedError

    def score(self, seat: int) -> float | Score:
        """A seat's score as it stands: a number, or a `Score` with named parts. By default, the field `scores`."""
        if hasattr(self, "scores"):
            return self.scores[seat]  # type: ignore[no-any-return]
        return 0

    def evaluate(self, seat: int) -> float:
        """How well a seat is doing, for the bots. By default, its lead over the best of the others.

        With `plays_for = "score"` it is a forecast of the seat's final score, and by default its score so far.
        With teams, each of these is its team's.
        """
        if self._declared_eliminations and self.plays_for != "score":
            return absence.lead_among_contenders(self, seat)
        if self._declared_teams:
            return sides.team_score(self, seat) if self.plays_for == "score" else sides.team_lead(self, seat)
        lead = self.total_score(seat)
        if self.seats > 1 and self.plays_for != "score":
            lead -= max(self.total_score(other) for other in range(self.seats) if other != seat)
            if lead == 0 and self.seats > 3:  # whoever is level may be a partner, so the rest break the tie
                return (self.total_score(seat) - min(self.total_score(other) for other in range(self.seats))) / 1000
        return lead

    @primitive
    async def choose(self, seat: int, *options: A | Iterable[A] | None, skip_forced: bool = False) -> A:
        """Wait for `seat` to pick one of the options. None is left out, and equal options count once.

        With `skip_forced`, a lone option is taken without asking.
        """
        chosen: A = await self._referee.ask(seat, options, skip_forced)
        return chosen

    async def choose_together(
        self, options: Callable[[int], Iterable[A]], among: Iterable[int] | None = None
    ) -> list[A]:
        """Every seat that is in, or just those `among`, picks in secret from `options(seat)`.

        Returns the picks by seat, once all are made, with None for a seat that was not asked.
        """
        asked = 0
        if among is None:
            for seat in range(self.seats):
                asked |= 0 if self._declared_out(seat) else 1 << seat
        else:
            for seat in among:
                asked |= self._seat_bit(seat)
        picks = []
        self._sealed = 1
        for seat in range(self.seats):
            if asked >> seat & 1:
                picks.append(await self.choose(seat, options(seat)))
                self._guessed &= ~(1 << seat)
            elif self._declared_absences or among is not None:  # or else compiled code need not allow for None
                picks.append(None)  # type: ignore[arg-type]
        self._sealed = 0
        for seat in range(self.seats):
            if (asked & self._guessed) >> seat & 1:  # this is a bot's guess at the game, and it never saw that pick
                picks[seat] = self.pick(list(options(seat)))
        return picks

    def end(self, *winners: int | Iterable[int] | sides.Label, reason: str = "") -> NoReturn:
        """End the game at once, from any depth. Several winners share the win; none means a draw.

        With teams, a seat wins for its whole team, and a winner may also be a team's name.
        """
        mask, is_draw = 0, True
        for group in winners:
            if self._declared_teams and isinstance(group, (str, Enum)):
                mask, is_draw = mask | sides.members_named(self, group), False
            elif isinstance(group, int):
                mask |= self._seat_bit(group)
            else:
                for seat in group:  # type: ignore[union-attr]
                    mask |= self._seat_bit(seat)  # type: ignore[arg-type]
        if self._declared_teams:
            for seat in range(self.seats):
                mask |= sides.partners(self, seat) if mask >> seat & 1 else 0
        self._finish((1 << self.seats) - 1 if is_draw and not mask else mask, reason)

    def end_in_defeat(self, reason: str = "") -> NoReturn:
        """End a solitaire or co-operative game that has beaten everyone."""
        self._finish(0, reason)

    @primitive
    def log(self, event: Event) -> None:
        """Note an event for the log and the traces."""
        self._referee.record(event)

    def total_score(self, seat: int) -> float:
        score = self.score(seat)
        if isinstance(score, Score):
            return sum(field_values(score))
        return score

    def leaders(self) -> list[int]:
        """The seats, or the teams' seats, with the highest score. Eliminated ones are left out."""
        score = sides.team_score if self._declared_teams else Rules.total_score
        totals = [score(self, seat) for seat in range(self.seats)]
        left = absence.contenders(self) if self._declared_eliminations else -1
        best = max(totals[seat] for seat in range(self.seats) if left >> seat & 1)
        return [seat for seat in range(self.seats) if totals[seat] == best and left >> seat & 1]

    def next_seat(self, seat: int) -> int:
        """The next one that is in. If all are out, simply the next."""
        if self._declared_absences:
            for step in range(1, self.seats + 1):
                if not self._declared_out((seat + step) % self.seats):
                    return (seat + step) % self.seats
        return seat + 1 if seat + 1 < self.seats else 0

    def clockwise(self, first: int = 0) -> SeatOrder:
        """Every seat once, from `first` on, but for those that are out when their time comes. It can be sliced."""
        return sliceable(self._seats_from(first))

    def _seats_from(self, first: int) -> Iterator[int]:
        seat, passed = first % self.seats, 0
        for _ in range(self.seats):
            if not (self._declared_absences and (passed >> seat & 1 or self._declared_out(seat))):
                yield seat
            if self._declared_absences:
                passed |= 1 << seat
            seat = self.next_seat(seat)

    def random(self, count: int) -> int:
        """One of 0 to count - 1, from the match's own stream of chance."""
        if count.bit_length() > 62 or count < 1:
            raise ValueError(f"cannot pick at random among {count} things")
        self._rng = advance(self._rng)
        return below(self._rng, count)

    def roll(self, sides: int = 6) -> int:
        return 1 + self.random(sides)

    def pick(self, items: Sequence[T] | Zone[T]) -> T:
        """One of the items, at random."""
        return items[self.random(len(items))]

    def shuffle(self, items: Any) -> None:
        """Shuffle a zone, an array or a list in place. Nobody can follow a card through it."""
        for index in range(len(items)):
            other = self.random(index + 1)
            items[index], items[other] = items[other], items[index]

    @staticmethod
    def write_position(fields: dict[str, Any], params: Any) -> dict[str, Any]:
        """Reshape the fields for positions and views. In a view, each unseen thing is None."""
        return fields

    @staticmethod
    def read_position(position: dict[str, Any], params: Any) -> dict[str, Any]:
        """The reverse of `write_position`."""
        return position

    def loaded(self) -> None:
        """Runs after a position is loaded: refuse one that cannot be, and rebuild what positions leave out."""

    def conclude(self) -> None:
        """Call `end` for a position that is loaded with "over": true."""
        raise WorkbenchError("This game cannot load a finished position. Give one from the start of a turn.")

    def _seat_bit(self, seat: int) -> int:
        if isinstance(seat, bool) or not 0 <= seat < self.seats:
            raise ValueError(f"there is no seat {seat}: seats count from 0 to {self.seats - 1}")
        return 1 << seat

    def _declared_out(self, seat: int) -> bool:
        return False

    def _declared_team_of(self, seat: int) -> int:
        return sides.NO_LABEL

    def _declared_role_of(self, seat: int) -> int:
        return sides.NO_LABEL

    @primitive
    def _finish(self, winners: int, reason: str) -> NoReturn:
        self._referee.finish(winners, reason)


# What the engine needs of Rules. The methods keep their underscores, so that no author's name collides with them.
SEAT_BIT, FINISH = Rules._seat_bit, Rules._finish
