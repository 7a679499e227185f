"""Many endings from one position, and figures drawn on the board."""

import polars as pl
import pytest

import workbench as wb
from workbench.picture import Text


def played(name, actions, seed=0):
    match = wb.load(name).new(seed)
    for action in actions:
        match.apply(action if isinstance(action, str) else match.actions()[action])
    return match


def exact_share(match):
    """Seat 0's share of the win, with every move made at random."""
    if match.over:
        return (0 in match.winners) / len(match.winners)
    shares = []
    for action in match.actions():
        match.apply(action)
        shares.append(exact_share(match))
        match.undo()
    return sum(shares) / len(shares)


def test_endings_agree_with_the_whole_tree_at_both_speeds():
    match = played("tic-tac-toe", [0, 3, 0, 2])
    run = wb.simulate(match, 2000, "random", seed=0)
    won = run.summary().filter(metric="win", subject="seat 0").row(0, named=True)
    assert won["low"] < exact_share(match) < won["high"]
    assert match.step == 4 and run.games["decisions"].max() == 5
    slow = wb.simulate(match, 20, "random", seed=0, compiled=False)
    assert slow.events.equals(run.events.filter(pl.col("game") < 20))
    assert run.replay(7).history == run.events.filter(game=7)["action"].drop_nulls().to_list()


@pytest.mark.parametrize("bot", ["greedy", "learned"])
def test_a_seats_endings_keep_what_it_knows_and_deal_the_rest_afresh(bot):
    match = played("leduc-poker", [0])
    seat = match.player

    def hands(**options):
        run = wb.simulate(match, 20, bot, seed=0, **options)
        starts = [run.replay(number).at(0) for number in range(20)]
        assert all(start.view(seat) == match.view(seat) for start in starts)
        return {str(start.view(1 - seat)) for start in starts}

    assert hands() == {str(match.view(1 - seat))}
    assert len(hands(viewpoint=seat)) == 5  # any card but its own


@pytest.mark.parametrize(
    ("start", "options", "words"),
    [
        (lambda: played("leduc-poker", []), {"viewpoint": 1}, "viewpoint=0"),
        (lambda: played("tic-tac-toe", [0] * 7), {}, "is over"),
        (lambda: played("pig", []), {"out": "folder"}, "drop executor= and out="),
        (lambda: wb.load("pig"), {"viewpoint": 0}, "from a match"),
    ],
)
def test_what_cannot_be_played_on_from(start, options, words):
    with pytest.raises(wb.WorkbenchError, match=words):
        wb.simulate(start(), 1, **options)


def figure_on(scene, spot):
    return [it.text for it in scene.pieces if isinstance(it, Text) and (it.x, it.y) == scene.at(spot)][-1]


def test_a_heat_map_puts_each_figure_on_its_cell():
    run = wb.simulate(wb.load("hex", size=3), 300, "random", seed=0)
    openings = run.events.filter(step_index=1).join(run.players.filter(seat=0), on="game")
    centre = openings.filter(cell="b2")
    first = pl.col("step_index") == 1
    assert float(figure_on(run.heat_map("cell", where=first), "b2")) == pytest.approx(centre.height / 300, rel=0.05)
    won = run.heat_map("cell", pl.col("win"), where=first)
    assert float(figure_on(won, "b2")) == pytest.approx(centre["win"].mean(), abs=0.005)
    assert figure_on(run.heat_map("cell", pl.col("win"), where=first & (pl.col("game") < 30)), "b2") == "?"
    own = run.heat_map({"a1": 5, "z9": 1})
    assert figure_on(own, "a1") == "5" and "1 place not on this board" in own.to_svg()
    with pytest.raises(wb.WorkbenchError, match="Did you mean 'cell'"):
        run.heat_map("cel")
    with pytest.raises(wb.WorkbenchError, match="is a spot"):
        run.heat_map("turn")


def test_a_heat_map_finds_the_spots_that_are_clicked():
    run = wb.simulate(wb.load("connect-four"), 10, wb.bot("random", prefer="drop 3"), seed=0)
    assert figure_on(run.heat_map("column"), "drop 3") == "6"
