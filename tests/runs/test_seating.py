import json
from collections import Counter

import pytest

import workbench as wb
from workbench.rules import Action, Array, Rules, param, per_seat, teams
from workbench.runs.seating import seatings


class Take(Action):
    points: int


class Round(Rules):
    class Params:
        players: int = param(3, 1, 16)

    scores: Array[int] = per_seat()

    async def turn(self):
        for seat in self.clockwise():
            self.scores[seat] = (await self.choose(seat, Take(0), Take(1))).points
        self.end(self.leaders())


class InTurn(Round):
    team = teams("a", "b", "c")


class SideBySide(Round):
    @teams("a", "b")
    def team(self, seat):
        return "a" if seat < 2 else "b"


def table(rules, lineup):
    return seatings(wb.load(rules, players=len(lineup)), lineup, True).tolist()


def neighbours(rows):
    return Counter((row[seat - 1], row[seat]) for row in rows for seat in range(len(row)))


@pytest.mark.parametrize("seats", range(2, 17))
def test_each_bot_gets_each_seat_and_each_neighbour_equally_often(seats):
    rows, period = table(Round, range(seats)), seats * (seats - 1) * (2 - seats % 2)
    assert rows[0] == list(range(seats))
    for first in range(0, len(rows), seats):
        assert all(sorted(column) == rows[0] for column in zip(*rows[first : first + seats], strict=True))
    for first in range(0, len(rows), period):
        met = neighbours(rows[first : first + period])
        assert len(met) == seats * (seats - 1) and len(set(met.values())) == 1


def test_partners_stay_partners_and_meet_every_rival():
    rows = table(InTurn, range(6))
    assert all(row[seat] % 3 == row[seat + 3] % 3 for row in rows for seat in range(3))
    assert len(neighbours(rows)) == 6 * 4 and len(set(neighbours(rows).values())) == 1
    rows = table(SideBySide, range(4))
    assert all(set(row[:2]) in ({0, 1}, {2, 3}) for row in rows) and {row[0] for row in rows} == {0, 1, 2, 3}
    assert all(row[0] % 2 == row[2] % 2 for row in table(Round, "abab"))


def test_the_labels_are_those_of_the_bots_that_played_and_stored_runs_keep_their_rotation(tmp_path):
    game, bots = wb.load(Round), [wb.bot("greedy", name="a"), *(wb.bot("random", name=name) for name in "bc")]
    for rotate, orders in ((True, 6), ("seats", 3)):
        folder = tmp_path / str(orders)
        run = wb.simulate(game, 24, bots, seed=0, rotate=rotate, out=folder)
        assert run.players.filter(bot="a")["score"].min() == 1
        assert run.players.group_by("game").agg("bot")["bot"].n_unique() == orders
        stored = json.loads((folder / "run.json").read_text())
        if rotate == "seats":
            stored["options"]["rotate"] = True  # as the first release wrote it
        (folder / "run.json").write_text(json.dumps(stored))
        opened = wb.Run.open(folder, game)
        for number in range(6):
            assert [it.by for it in opened.replay(number).played] == run.players.filter(game=number)["bot"].to_list()
        assert wb.simulate(game, **opened.recipe).players.equals(run.players)
