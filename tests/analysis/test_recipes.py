import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import workbench as wb
from tests.analysis.planted import Camp
from workbench.analysis.recipes import make_recipe, reproduce

ANALYSES = {
    "compare": lambda game, **options: wb.compare(game, game.replace(gift=3), **options),
    "sweep": lambda game, **options: wb.sweep(game, {"gift": range(2), "storms": {"calm": False}}, **options),
    "sensitivity": lambda game, **options: wb.sensitivity(game, vary=["gift"], **options),
    "balance": lambda game, **options: wb.balance(
        game, vary={"rounds": (4, 6)}, goals={("turns", "game"): (11, None)}, stronger_games=2, **options
    ),
    "diagnose": wb.diagnose,
}


@pytest.mark.parametrize("name", ANALYSES)
def test_a_stored_recipe_gives_the_same_figures_on_any_number_of_workers(name):
    result = ANALYSES[name](wb.load(Camp), games=60, bots=wb.bot("greedy", mistakes=0.1), workers=1, progress=False)
    again = reproduce(json.loads(json.dumps(result.recipe)), result.games)
    assert_frame_equal(again.frame, result.frame)
    assert again.sentences == result.sentences


def test_a_designers_own_code_is_never_stored():
    game = wb.load(Camp)
    assert wb.compare(game, game, games=5, metrics={"long": pl.col("turns") > 3}, progress=False).recipe is None
    assert wb.compare(game, game, games=5, bots=lambda view, actions, rng: actions[0], progress=False).recipe is None


@pytest.mark.parametrize(
    "recipe",
    [
        None,
        {"analysis": "eval", "options": {}},
        {"analysis": "sweep", "options": {"executor": "x"}},
        {"analysis": "sweep"},
    ],
)
def test_a_damaged_recipe_is_refused(recipe):
    with pytest.raises(wb.WorkbenchError, match="recipe"):
        reproduce(recipe, [wb.load(Camp)])


def test_a_recipe_holds_a_tables_rows_and_never_its_path(tmp_path):
    game = wb.load("tir-na-nog")
    game.params["cards"].write_csv(tmp_path / "cards.csv")
    recipe = make_recipe("sweep", values={"cards": [str(tmp_path / "cards.csv")]})
    with pytest.raises(wb.WorkbenchError, match="recipe"):
        reproduce(recipe, [game])


def test_a_cluster_gives_the_same_figures():
    distributed = pytest.importorskip("distributed")
    options = {"games": 40, "bots": "greedy", "seed": 0, "progress": False}
    with distributed.Client(processes=False, n_workers=1, protocol="inproc://", dashboard_address=None) as client:
        with distributed.get_task_stream(client) as tasks:
            remote = ANALYSES["sweep"](wb.load(Camp), executor=client, **options)
        assert tasks.data
    assert_frame_equal(remote.frame, ANALYSES["sweep"](wb.load(Camp), **options).frame)
