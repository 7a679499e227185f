"""Who plays, and how they are taught. The lessons are far too short for any claim about strength."""

import json

import pytest
from polars.testing import assert_frame_equal

import workbench as wb
from tests.analysis.planted import Camp
from tests.analysis.test_recipes import ANALYSES
from workbench.analysis.effort import Effort
from workbench.analysis.recipes import reproduce
from workbench.analysis.teaching import chosen, taught_for
from workbench.analysis.trials import Trials
from workbench.players import lessons
from workbench.players.bot import as_bot
from workbench.players.lessons import UNWATCHED

QUICK = {"games": 20, "seed": 1, "progress": False}


class JudgedCamp(Camp):
    def evaluate(self, seat):
        return self.total_score(seat)


class SlowCamp(Camp):
    def cost(self, card):
        return len(repr({card.name: self.params.dog_cost}).encode()) % 2


@pytest.fixture
def no_lessons(monkeypatch):
    monkeypatch.setattr(lessons, "_lesson_for", lambda *_: pytest.fail("A lesson was asked for."))


@pytest.mark.parametrize("name", ANALYSES)
def test_rules_with_no_evaluate_get_the_learned_bot_and_a_caveat(name):
    result = ANALYSES[name](wb.load(Camp), **QUICK, **{"bots": "learned"} if name == "diagnose" else {})
    said = " ".join(result.sentences)
    assert "played by learned" in result.method
    assert "different habits" in said
    assert ("adapted to each version" in said) == (name != "diagnose")
    assert "mcts" not in said and ("greedy" in said) == (name == "diagnose")
    if name == "diagnose":
        assert {"with a longer lesson", "taught to beat them"} <= set(result.findings["subject"])
        assert "learned(simulations=" in result.findings.filter(subject="against learned")["bots"].item()
    elif name == "balance":
        assert "after a new lesson and 2 played by learned(simulations=" in result.method
    else:
        again = reproduce(json.loads(json.dumps(result.recipe)), result.games)
        assert_frame_equal(again.frame, result.frame)


def test_both_sides_get_equal_teaching_though_one_is_known_already():
    a, b = wb.load(Camp), wb.load(Camp, gold_bonus=3)
    wb.learn(b, effort=0.006)
    runs = wb.compare(a, b, **QUICK).runs.values()
    first, second = (as_bot(run.recipe["bots"][0]).model.lesson for run in runs)
    assert (first.params["gold_bonus"], second.params["gold_bonus"]) == (0, 3)
    assert first.total_effort == second.total_effort


def test_the_order_of_a_sweep_does_not_matter():
    bots = [wb.bot("learned", simulations=3, avoid="fish", mistakes=0.1), "random"]
    up, down = (wb.sweep(wb.load(Camp), {"gold_bonus": values}, bots=bots, **QUICK) for values in ([1, 5], [5, 1]))
    assert_frame_equal(up.frame, down.frame, check_row_order=False)


def test_many_versions_share_a_bounded_effort():
    player, games = wb.bot("learned", effort=0.01), [wb.load(Camp)]
    efforts = [taught_for(player, games, versions, UNWATCHED).adapts for versions in (2, 100, 1000)]
    assert efforts == pytest.approx([0.01 * 0.08, 0.01 * 3 / 100, 0.01 * 0.02])


def test_a_fixed_bot_is_said_not_to_adapt(tmp_path):
    games = wb.load(Camp), wb.load(Camp, gift=3)
    file = wb.learn(games[0]).save(tmp_path / "camp.bot")
    result = wb.compare(*games, bots=str(file), **QUICK)
    assert "without adapting" in result.answers[-1]
    assert "camp.bot" not in json.dumps(result.recipe)
    assert "without adapting" in wb.compare(*result.runs.values()).method


def test_two_sets_of_rules_are_each_learned_from_nothing():
    result = wb.compare(wb.load(JudgedCamp), wb.load(Camp), **QUICK)
    assert "learned bots, which learned each version from nothing with an equal effort of 0.002" in result.method


def test_the_default_stays_greedy_with_an_evaluate_or_without_machine_code():
    assert chosen(None, [wb.load("pig")]) == "greedy"
    assert chosen(None, [wb.load(SlowCamp)]) == "greedy"
    assert chosen(None, [wb.load(Camp), wb.load(SlowCamp)]) == "greedy"


def test_the_next_rung_is_the_same_bot_searching_more():
    game = wb.load(Camp)
    player = wb.learn(game).replace(avoid="fish")
    effort = Effort(game, Trials(1, "random", 0, None, False, 100, 1, None, False))
    rungs = effort.stronger_than([player.replace(mistakes=0.5), player.replace(simulations=2000)], 0.001, 1000)
    assert rungs == [player.replace(simulations=50), player.replace(simulations=8000)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bots": ["learned"]}, "2 seats"),
        ({"bots": wb.bot("learned", avoid="fsh")}, "Did you mean 'fish'"),
        ({"max_decisions": 0}, "max_decisions cannot be 0"),
        ({"workers": 0}, "workers cannot be 0"),
    ],
)
def test_bad_input_is_refused_before_any_lesson(options, message, no_lessons):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.sweep(wb.load(Camp), {"gift": [1, 2]}, **QUICK, **options)


def test_neither_check_nor_a_recipe_that_names_no_bot_starts_a_lesson(no_lessons):
    assert wb.check(wb.load(Camp), games=10).ok
    recipe = {"analysis": "compare", "options": {"games": 20, "bots": None, "seed": 0}}
    assert "played by greedy bots" in reproduce(recipe, [wb.load(Camp), wb.load(Camp, gift=2)]).method
