"""What a declaration of teams or roles means to the rules, and how a bad one is refused."""

import pytest

import workbench as wb
from tests.team_games import Gifts, Masks, OneAgainstTwo, Partners, Turncoat
from workbench.rules import Array, Score, per_seat, roles, teams


def after(rules, *gifts):
    match = wb.load(rules).new(0)
    for seat in gifts:
        match.apply(f"give to {seat}")
    return match


def ending_with(base, ending):
    class Ended(base):
        def finish(self):
            ending(self)

    return after(Ended, *[0] * base.seats).winners


def test_winners_bring_their_teams():
    assert ending_with(Partners, lambda rules: rules.end(3)) == [1, 3]
    assert ending_with(Partners, lambda rules: rules.end("north-south")) == [0, 2]
    assert ending_with(Partners, lambda rules: rules.end()) == [0, 1, 2, 3]
    assert ending_with(Turncoat, lambda rules: rules.end(0, 3)) == [0, 1, 3]
    with pytest.raises(wb.WorkbenchError, match=r"there is no team 'north'.*north-south"):
        ending_with(Partners, lambda rules: rules.end("north"))


def test_a_team_with_nobody_on_it_wins_for_nobody():
    class NoTraitor(Gifts):
        @teams("crew", "traitor")
        def side(self, seat):
            return "crew"

    assert ending_with(NoTraitor, lambda rules: rules.end("traitor")) == []


def test_scores_add_up_unless_they_are_shared():
    class Shared(OneAgainstTwo):
        @teams("fox", "hounds", shared_score=True)
        def side(self, seat):
            return "fox" if seat == 2 else "hounds"

    for rules, lead, leaders in [(OneAgainstTwo, 1, [0, 1]), (Shared, -1, [2])]:
        machine = after(rules).machine
        for seat, score in enumerate([2, 2, 3]):
            machine.rules.scores[seat] = score
        assert [machine.evaluate(seat) for seat in range(3)] == [lead, lead, -lead]
        assert machine.rules.leaders() == leaders


def test_teams_are_as_they_stand():
    teams_after = [list(after(Turncoat, *gifts).observe(3).teams) for gifts in ([], [0])]
    assert teams_after == [["crown", "rebels", "rebels", None], ["crown", "crown", "rebels", None]]
    described = wb.load(Masks).description
    assert (described.teams, described.roles, described.is_cooperative) == (("red", "dark blue"), ("leader",), False)


def test_a_seat_observes_only_the_sides_that_it_has_been_shown():
    match = after(Masks)
    true = match.observe(None).teams
    assert sorted(true) == ["dark blue", "dark blue", "red", "red"]
    for seat in range(4):
        shown = [other == seat or true[other] == true[seat] == "red" for other in range(4)]
        assert match.observe(seat).teams == tuple(true[other] if shown[other] else None for other in range(4))
        assert match.observe(seat).roles == ("leader", None, None, None)
    assert after(Masks, 0, 0, 0, 0).observe(0).teams == true


def test_a_subclass_may_override_the_method_and_that_is_a_change_of_rules():
    def foxes_at(fox):
        class Moved(OneAgainstTwo):
            def side(self, seat):
                return "fox" if seat == fox else "hounds"

        return Moved

    def seated(*names):
        class Seated(Gifts):
            sides = teams(*names)

        return Seated

    assert after(foxes_at(0)).machine.team(0) == "fox"
    versions = [foxes_at(0), foxes_at(1), seated("a", "b"), seated("a", "b", "c")]
    assert len({wb.load(rules).variant.blueprint.fingerprint for rules in versions}) == 4


class Points(Score):
    team: int
    role: int


def test_members_that_are_only_named_like_a_declaration_are_none():
    class Own(Gifts):
        teams: Array[int] = per_seat()
        roles = ("a", "b")

        def team(self, seat):
            return seat % 2

        def score(self, seat):
            return Points(self.scores[seat], 0)

        def finish(self):
            self.end(0)

    run = wb.collect(after(Own, 1, 1, 1, 1))
    assert run.players["win"].to_list() == [1, 0, 0, 0]
    assert run.summary().filter(metric="points")["subject"].to_list() == ["team", "role"]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (lambda: {"sides": teams()}, "takes their names"),
        (lambda: {"sides": teams((0, 2), (1, 3))}, "takes their names"),
        (lambda: {"side": teams(lambda self, seat: "a")}, "it got a method"),
        (lambda: {"parts": roles("a", "a")}, "names 'a' twice"),
        (lambda: {"side": teams("a")(lambda self: "a")}, r"def team\(self, seat\)"),
        (lambda: {"one": teams("a", "b"), "two": teams("c", "d")}, "twice, in one and two"),
        (lambda: {"crew": teams("crew")}, "every ending is a win for all"),
        (lambda: {"side": teams("a", "b")(lambda self, seat: seat % 2)}, r"side\(0\) gave 0.*a.*b"),
        (lambda: {"part": roles("a")(lambda self, seat: "b")}, r"part\(0\) gave 'b'"),
    ],
)
def test_a_bad_declaration_is_refused(members, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.simulate(wb.load(type("Bad", (Gifts,), members())), 1, "random", seed=0, compiled=False)
