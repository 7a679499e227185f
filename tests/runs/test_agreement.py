import pytest

import workbench as wb
from workbench.engine.interpreter import Interpreter
from workbench.rules import Action, Array, Rules, per_seat


class Go(Action):
    pass


def game_of(points):
    class Once(Rules):
        seats = 1
        scores: Array[int] = per_seat()

        async def turn(self):
            await self.choose(0, Go())
            self.scores[0] = points()
            self.end(0)

    return wb.load(Once)


def test_a_replay_that_departs_from_the_record_is_refused(tmp_path):
    (prize := tmp_path / "prize.txt").write_text("1")
    run = wb.simulate(game_of(lambda: int(prize.read_text())), 3, "random", seed=0, compiled=False)
    assert run.replay(2).scores == [1]
    prize.write_text("7")
    with pytest.raises(wb.WorkbenchError, match=r"scores were recorded as \[1\], and are \[7\]"):
        run.replay(2)


def test_a_run_stops_each_time_that_the_two_speeds_differ(monkeypatch):
    game = game_of(lambda: 1)
    monkeypatch.setattr(Interpreter, "score", lambda self, seat: (2, ()))
    for workers in (1, 2):
        with pytest.raises(wb.WorkbenchError, match=r"Game 0 of the run .* one way compiled.*\[1\], and are \[2\]"):
            wb.simulate(game, 10, "random", seed=0, workers=workers)
