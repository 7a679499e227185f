import pytest

import workbench as wb
from workbench.rules import Action, Array, Rules, per_seat, seats_out, teams


class Show(Action):
    fingers: int


class Knockout(Rules):
    """Whoever shows 0 sits out the next round, and whoever shows 3 scores but is eliminated."""

    seats = 4
    resting: Array[bool] = seats_out()
    gone: Array[bool] = seats_out(for_good=True)
    scores: Array[int] = per_seat()
    rounds: int

    async def turn(self):
        picks = await self.choose_together(lambda seat: [Show(fingers) for fingers in range(4)])
        for seat, pick in enumerate(picks):
            self.resting[seat] = pick == Show(0)
            if pick is not None:
                self.scores[seat] += pick.fingers
                self.gone[seat] = pick.fingers == 3
        self.rounds += 1
        if self.rounds == 3 or not list(self.clockwise(self.next_seat(1))):
            self.end(self.leaders())


class Pair(Rules):
    """Two of the three seats play, and seat 2 wins by matching seat 0."""

    seats = 3

    async def turn(self):
        picks = await self.choose_together(lambda seat: [Show(1), Show(2)], among=[2, 0])
        self.end(2 if picks[0].fingers == picks[2].fingers and picks[1] is None else 0)


def after(rules, *fingers):
    match = wb.load(rules).new(seed=0)
    match.apply_all(f"show {count}" for count in fingers)
    return match


def test_turn_order_passes_over_seats_until_they_are_back():
    match = after(Knockout, 0, 3, 1, 2)
    rules = match.machine.rules
    assert (match.player, list(rules.clockwise(3)), rules.next_seat(3)) == (2, [3, 2], 2)
    assert match.view(2)["gone"] == [False, True, False, False]
    assert match.game.new(position=match.position()).player == 2
    match.apply_all(["show 1", "show 1"])
    assert list(match.machine.rules.clockwise()) == [0, 2, 3]


def test_an_eliminated_seat_does_not_lead_unless_its_partner_is_in_or_all_are_out():
    class Partners(Knockout):
        team = teams("even", "odd")

    assert after(Knockout, 1, 3, 1, 2).machine.rules.leaders() == [3]
    assert after(Partners, 2, 3, 2, 2).machine.rules.leaders() == [1, 3]
    assert after(Partners, 1, 3, 1, 3).machine.rules.leaders() == [0, 2]
    assert after(Knockout, 3, 3, 3, 3).winners == [0, 1, 2, 3]


def test_the_greedy_bot_does_not_buy_points_with_its_life():
    assert "show 3" not in {wb.bot("greedy").choose(after(Knockout, 1, 1, 1), seed=seed) for seed in range(5)}


@pytest.mark.parametrize("rules", [Knockout, Pair])
def test_both_speeds_agree(rules, recwarn):
    fast, slow = (wb.simulate(wb.load(rules), 20, "random", seed=0, compiled=compiled) for compiled in (True, False))
    assert fast.events.equals(slow.events) and fast.players.equals(slow.players)
    assert not recwarn.list


@pytest.mark.filterwarnings("ignore:The greedy bot has nothing")
def test_a_pick_among_some_seats_stays_secret():
    one, other = after(Pair, 1), after(Pair, 2)
    assert one.player == 2
    choices = [[wb.bot("greedy").choose(match, seed=seed) for seed in range(12)] for match in (one, other)]
    assert choices[0] == choices[1] and len(set(choices[0])) == 2
