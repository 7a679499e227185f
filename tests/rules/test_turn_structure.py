"""The kit's turn, priority and stack, on a game that has nothing to do with Tír na nÓg."""

import pytest

import workbench as wb
from workbench.picture import Flowchart
from workbench.rules import Action, Phase, Priority, Record, StackRules, Step, TurnStructure, under_way


class Shout(Action):
    pass


class Noise(Record):
    player: int
    name: str


class Echoes(StackRules[Noise]):
    """Anyone may shout. At dusk, the day's first shout echoes once."""

    seats = 3
    structure = TurnStructure(
        Phase("day", Step("dawn", "wake", priority=Priority.NEVER), Step("noon")),
        Phase("night", Step("dusk", "echo", priority=Priority.IF_STACK, then="dusk", when="granted_priority")),
    )
    days: int
    heard: int = under_way()

    def wake(self):
        self.days += 1

    def echo(self):
        if self.heard == 1:
            self.push(Noise(self.player, "echo"))

    def offers(self, seat):
        yield Shout()

    async def perform(self, seat, action):
        self.push(Noise(seat, "shout"))

    async def resolve(self, item):
        self.heard += 1


def askers(match, *actions):
    asked = []
    for action in actions:
        asked.append(match.player)
        match.apply(action)
    return asked


def test_priority_goes_round_three_seats_from_the_last_to_act():
    match = wb.load(Echoes).new(seed=0)
    assert askers(match, "pass", "pass", "pass") == [0, 1, 2]
    assert askers(match, "pass", "shout", "pass", "pass", "pass") == [1, 2, 2, 0, 1]
    assert (match.player, match.view(0)["under_way"]["heard"]) == (1, 1)
    assert askers(match, *["pass"] * 9) == [1, 2, 0] * 3
    steps = match.events.filter(event="step", turn=2)["step"].to_list()
    assert (steps, match.player) == (["dawn", "noon", "dusk", "dusk"], 2)


def test_a_subclass_can_replace_a_base_action():
    class LongDays(Echoes):
        def wake(self):
            self.days += 10

    assert wb.load(LongDays).new(seed=0).view(0)["days"] == 10


def test_the_default_picture_has_the_flowchart():
    (chart,) = (piece for piece in wb.load(Echoes).new(seed=0).scene().pieces if isinstance(piece, Flowchart))
    assert (chart.lit, list(chart.arrows)) == ("noon", [("dawn", "noon"), ("noon", "dusk"), ("dusk", "dusk")])


def variant(**members):
    return type("Variant", (Echoes,), members)


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: TurnStructure(Step("a")), "takes phases"),
        (lambda: Phase("day"), "then its steps"),
        (lambda: Step("a", Echoes.wake), "by name"),
        (lambda: Step("a", priority=False), "Priority.NEVER"),
        (lambda: Step("a", when="late"), "needs `then`"),
        (lambda: TurnStructure(Phase("day", Step("a"), Step("a"))), "Two steps"),
        (lambda: TurnStructure(Phase("day", Step("noon", then="non"))), "Did you mean 'noon'"),
        (lambda: TurnStructure(Phase("day", Step("a"), Step("b", then="a"), Step("c"))), "never end"),
        (lambda: variant(structure=TurnStructure(Phase("day", Step("a", "woke")))), "Did you mean 'wake'"),
        (lambda: variant(resolve=lambda self, item: None), "async def"),
        (lambda: wb.load(variant(offers=StackRules.offers)).new(), "write `def offers"),
        (lambda: type("Bare", (StackRules,), {}), "what goes on the stack"),
        (lambda: variant(structure=["dawn", "noon"]), "must be a TurnStructure"),
    ],
)
def test_a_mistake_in_the_declaration_is_named(declare, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        declare()
