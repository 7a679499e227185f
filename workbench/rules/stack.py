"""Rules whose turn is a declared run of steps, with priority and a stack. docs/turn-structure.md is the reference.

The methods that run in play serve both speeds, so they keep to the compiled subset.
"""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, ClassVar, Generic, Protocol, TypeVar, get_args, get_origin

from workbench.errors import RulesError, suggest
from workbench.rules.base import Rules, Seat
from workbench.rules.fields import derived, under_way, zone
from workbench.rules.records import Action, Event, Record
from workbench.rules.turns import Phase, Priority, Step, TurnStructure
from workbench.rules.zones import Zone

LOOP_LIMIT = 200


class StackItem(Protocol):
    @property
    def player(self) -> int: ...
    @property
    def name(self) -> str: ...


Item = TypeVar("Item", bound=StackItem)


class Pass(Action):
    pass


class StepBegins(Event, name="step", text="{step} begins", quiet=True):
    player: int
    step: str


class GetsPriority(Event, name="priority", text="seat {player} gets priority", quiet=True):
    player: int
    step: str
    choice: bool  # whether the seat could do anything but pass


class Pushed(Event, name="push", text="{card} goes on the stack as item {item}"):
    player: int
    card: str
    item: int


class Popped(Event, name="pop", text="{card} (item {item}): {outcome}"):
    player: int
    card: str
    item: int
    outcome: str


class _Route(Record):
    """A step, in the form that play reads."""

    name: str
    priority: Priority
    then: int


class StackRules(Rules, Generic[Item]):
    """Derive from `StackRules[YourItem]`, declare `structure`, then write `offers`, `perform` and `resolve`."""

    structure: ClassVar[TurnStructure] = TurnStructure(Phase("turn", Step("main")))
    _routes: ClassVar[tuple[_Route, ...]]
    _base_actions: ClassVar[tuple[Callable[[Any], Awaitable[None]], ...]]
    _conditions: ClassVar[tuple[Callable[[Any], bool], ...]]

    player: Seat  # whose turn it is
    items_pushed: int
    step: str = under_way()
    priority: Seat | None = under_way()
    stack: Zone[Item] = under_way(zone(LOOP_LIMIT))
    item_numbers: Zone[int] = under_way(zone(LOOP_LIMIT))
    loop_count: int = derived(under_way())
    window_opened: bool = derived(under_way())

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if StackRules in cls.__bases__:
            cls.__annotations__ = {**inspect.get_annotations(cls), "stack": Zone[_item_class(cls)]}  # type: ignore[misc]
        _check_declarations(cls)
        steps, names = cls.structure.steps, cls.structure.names
        cls._routes = tuple(_Route(step.name, step.priority, names.index(step.then or step.name)) for step in steps)
        cls._base_actions = tuple(_base_action(cls, step) for step in steps)
        cls._conditions = tuple(_condition(cls, step) for step in steps)

    def offers(self, seat: int) -> Iterator[Any]:
        """Yield what a seat that holds priority may do, other than pass."""
        raise NotImplementedError("write `def offers(self, seat)`, which yields what a seat with priority may do")

    async def perform(self, seat: int, action: Any) -> None:
        """Carry out one of the `offers`, as a rule by paying for it and calling `push`. The seat keeps priority."""
        raise NotImplementedError("write `async def perform(self, seat, action)`, which carries out an offer")

    async def resolve(self, item: Item) -> None:
        """Do what an item says. It has just left the top of the stack."""
        raise NotImplementedError("write `async def resolve(self, item)`, which does what an item says")

    async def settle(self) -> None:
        """Runs before anyone gets priority: remove the dead, look for the game's end, push triggers."""

    def fizzles(self, item: Item) -> bool:
        """Whether the top item has lost its point, and leaves without resolving."""
        return False

    def abandon(self, item: Item) -> None:
        """Put away an item that fizzled or was countered."""

    def skips(self, step: str) -> bool:
        """Whether to leave a step out, arrows and all."""
        return False

    def auto_passes(self) -> bool:
        """Whether a seat with no offers passes without being asked."""
        return True

    async def turn(self) -> None:
        place = 0
        while place < len(self._routes):
            route = self._routes[place]
            if self.skips(route.name):
                place += 1
                continue
            self.step, self.window_opened = route.name, False
            self.log(StepBegins(self.player, route.name))
            await self._base_actions[place](self)
            if route.priority != Priority.NEVER:
                await self._window(route.priority == Priority.ALWAYS)
            place = route.then if self._conditions[place](self) else place + 1
        self.step, self.player = "", self.next_seat(self.player)

    def granted_priority(self) -> bool:
        """Whether anyone has had priority in this step. As a `when`, it repeats a step until it passes quietly."""
        return self.window_opened

    def push(self, item: Item) -> int:
        """Put an item on top of the stack. Returns its number, which is unique in the game."""
        self.items_pushed += 1
        self.stack.append(item)
        self.item_numbers.append(self.items_pushed)
        self.log(Pushed(item.player, item.name, self.items_pushed))
        self.count_for_loop()
        return self.items_pushed

    def counter(self, number: int) -> None:
        """Take the item with this number off the stack, unresolved."""
        self.abandon(self._pop(self.item_numbers.index(number), "countered"))

    def count_for_loop(self) -> None:
        """Count something that could repeat for ever, as `push` does. Too many in one turn are a draw."""
        self.loop_count += 1
        if self.loop_count >= LOOP_LIMIT:
            self.end(reason="loop")

    async def _window(self, certain: bool) -> None:
        first = self.player
        while True:
            await self.settle()
            if not (certain or self.window_opened or len(self.stack) > 0):
                return
            self.window_opened = True
            actor = await self._pass_round(first)
            if actor is not None:
                first = actor
            elif len(self.stack) > 0:
                await self._resolve_top()
                first = self.player
            else:
                return

    async def _pass_round(self, first: int) -> int | None:
        """The seat that acted, or None if all passed in a row."""
        for seat in self.clockwise(first):
            choice = any(True for _ in self.offers(seat))
            self.log(GetsPriority(seat, self.step, choice))
            if choice or not self.auto_passes():
                self.priority = seat
                action = await self.choose(seat, Pass(), self.offers(seat))
                self.priority = None
                if not isinstance(action, Pass):
                    await self.perform(seat, action)
                    return seat
        return None

    async def _resolve_top(self) -> None:
        top = len(self.stack) - 1
        if self.fizzles(self.stack[top]):
            self.abandon(self._pop(top, "fizzled"))
        else:
            await self.resolve(self._pop(top, "resolved"))

    def _pop(self, place: int, outcome: str) -> Item:
        item = self.stack.pop(place)
        self.log(Popped(item.player, item.name, self.item_numbers.pop(place), outcome))
        return item


def _item_class(cls: type) -> type[Record]:
    bases = vars(cls).get("__orig_bases__", ())
    item = next((get_args(base)[0] for base in bases if get_origin(base) is StackRules), None)
    if not (isinstance(item, type) and issubclass(item, Record) and {"player", "name"} <= {*item._names, *dir(item)}):
        raise RulesError(
            f"Write `class {cls.__name__}(StackRules[Spell])`, where Spell is what goes on the stack: "
            "a Record with a `player` and a `name`."
        )
    return item


def _check_declarations(cls: type[StackRules[Any]]) -> None:
    if not isinstance(cls.structure, TurnStructure):
        raise RulesError(f"{cls.__name__}.structure must be a TurnStructure(Phase(...), ...).")
    for name in ("perform", "resolve", "settle"):
        if not inspect.iscoroutinefunction(getattr(cls, name)):
            raise RulesError(f"{cls.__name__}.{name} may ask for decisions, so it must start with `async def`.")


def _method(cls: type, step: Step, name: str) -> Any:
    if not inspect.isfunction(method := getattr(cls, name, None)):
        known = (member for member, _ in inspect.getmembers(cls, inspect.isfunction) if not member.startswith("_"))
        raise RulesError(f"Step {step.name!r} names {name!r}, which is not a method. {suggest(name, known)}")
    return method


def _base_action(cls: type, step: Step) -> Callable[[Any], Awaitable[None]]:
    method = _method(cls, step, step.action) if step.action else _nothing

    async def without_decisions(rules: Any) -> None:
        method(rules)

    return method if inspect.iscoroutinefunction(method) else without_decisions


def _condition(cls: type, step: Step) -> Callable[[Any], bool]:
    if not step.when:
        return _always if step.then else _never
    method: Callable[[Any], bool] = _method(cls, step, step.when)
    if inspect.iscoroutinefunction(method):
        raise RulesError(f"Step {step.name!r}: {step.when} only answers yes or no, so it must be a plain `def`.")
    return method


async def _nothing(rules: Any) -> None:
    pass


def _always(rules: Any) -> bool:
    return True


def _never(rules: Any) -> bool:
    return False
