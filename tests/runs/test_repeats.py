import pytest

import workbench as wb
from tests.bots.puzzles import picks
from workbench.rules import Array, Rules, param, per_seat


class Stairs(Rules):
    """Take one, two or three steps at a time. The greedy bot always takes three."""

    class Params:
        turns: int = param(12, 2, 20)
        gust: int = param(1, 1, 1000)

    steps: Array[int] = per_seat()
    turns_taken: int

    async def turn(self):
        seat = self.turns_taken % 2
        self.steps[seat] += 1 + (await self.choose(seat, picks(3))).number + self.random(self.params.gust)
        self.turns_taken += 1
        if self.turns_taken == self.params.turns:
            self.end(self.leaders())

    def score(self, seat):
        return self.steps[seat]


def shown(game, bots="greedy", **options):
    return wb.simulate(game, 120, bots, seed=0, **options)._repr_html_()


@pytest.mark.parametrize("options", [{"workers": 2}, {"compiled": False}, {"events": False}])
def test_a_run_of_one_game_over_and_over_says_so(options):
    assert "Most games were one and the same" in shown(wb.load(Stairs), **options)


def test_so_does_one_that_is_written_to_a_folder(tmp_path):
    assert "Most games were one and the same" in shown(wb.load(Stairs), out=tmp_path / "run")


def test_a_few_lines_of_play_are_counted():
    def opens_at_random(view, actions, rng):
        return rng.choice(actions) if view.state.turns_taken == 0 else actions[0]

    assert "Most games were copies of just 3," in shown(wb.load(Stairs), opens_at_random)


@pytest.mark.parametrize(
    ("params", "bots"), [({"gust": 1000}, "greedy"), ({}, wb.bot("greedy", mistakes=0.3)), ({"turns": 2}, "greedy")]
)
def test_luck_mistakes_and_short_games_get_no_caveat(params, bots):
    assert "Most games were" not in shown(wb.load(Stairs, **params), bots)


def test_the_analyses_say_so_too():
    game, options = wb.load(Stairs), {"games": 60, "seed": 0, "progress": False}
    results = [
        wb.compare(game, game.replace(turns=13), bots="greedy", **options),
        wb.sweep(game, {"turns": [12, 13]}, bots="greedy", **options),
        wb.tournament(game, ["greedy", wb.bot("greedy", name="twin")], **options),
    ]
    for result in results:
        assert "Most games were one and the same" in " ".join(result.sentences)
