from typing import Literal

import ipywidgets
import pytest

import workbench as wb
from tests.sheet_game import Market
from workbench.play.loading import game_ids
from workbench.rules import Rules, param
from workbench.ui.controls import Controls


class Odd(Rules):
    class Params:
        goal: int = param(10, 1, 1000, "<b>Points</b> & more")
        moves: tuple[int, int, int] = param((3, 2, 1), 1, 6)
        skipped: tuple[Literal["draw", "move", "end"], ...] = param(())

    async def turn(self):
        self.end()


def panel(rules):
    games = []
    return Controls(wb.load(rules), games.append), games


def control(controls, name):
    return controls._rows[name].input.widget


def label(controls, name):
    return controls._rows[name]._label.value


@pytest.mark.parametrize("name", game_ids())
def test_every_control_reads_back_what_it_was_given(name):
    controls, games = panel(name)
    assert controls.game.replace(**{key: row.input.read() for key, row in controls._rows.items()}).changes == {}
    assert games == []
    controls.close()


def test_each_kind_of_control_changes_its_parameter():
    controls, games = panel(Market)
    control(controls, "rounds").children[0].value = 5
    control(controls, "luck").children[0].value = 0.1 + 0.2
    control(controls, "prizes").value = "4 3 2"
    control(controls, "opener").value = "second"
    control(controls, "bonuses").value = False
    assert len(games) == 5
    assert games[-1].changes == {"rounds": 5, "luck": 0.3, "prizes": (4, 3, 2), "opener": "second", "bonuses": False}


def test_tuples_of_fixed_length_and_of_choices():
    controls, games = panel(Odd)
    control(controls, "moves").children[1].value = 6
    control(controls, "skipped").children[2].value = True
    control(controls, "skipped").children[0].value = True
    assert games[-1].changes == {"moves": (3, 6, 1), "skipped": ("end", "draw")}


def test_the_box_reaches_past_the_slider_and_refuses_past_the_range():
    controls, games = panel(Odd)
    slider, number = control(controls, "goal").children
    assert slider.max == 30
    number.value = 500
    assert (slider.value, games[-1].params["goal"]) == (500, 500)
    for value in (1001, 2.5):
        number.value = value
        assert "a whole number from 1 to 1000" in label(controls, "goal")
    assert len(games) == 1


def test_values_that_clash_stay_on_show_until_another_control_mends_them():
    controls, games = panel(Market)
    control(controls, "prizes").value = "1, 1, 1, 1"
    assert games == []
    assert "more prizes than rounds" in label(controls, "prizes")
    control(controls, "rounds").children[0].value = 4
    assert games[0].changes == {"rounds": 4, "prizes": (1, 1, 1, 1)}
    assert "more prizes" not in label(controls, "prizes")


def test_a_grid_marks_the_cell_at_fault_even_in_another_table():
    controls, games = panel(Market)
    wares, stock = control(controls, "wares"), control(controls, "stock")
    wares.value = [[0, "Apples", "common", "4.0", "", ""], [2, "", "", "", "", ""]]
    assert stock.mistakes == [[0, "ware", "There is no ware 'Apple'. Did you mean 'Apples'?"]]
    stock.value = [[0, "Apples", "2"]]
    assert stock.mistakes == []
    assert [game.params["wares"].rows() for game in games] == [[("Apples", "common", 4, 0, "")]]


def test_show_is_silent_and_reset_goes_back_to_the_start():
    controls, games = panel(Market)
    controls.show(controls.game.replace(rounds=9, luck=1))
    assert games == []
    assert "was 3" in label(controls, "rounds")
    controls.reset("rounds")
    controls.reset()
    assert [game.changes for game in games] == [{"luck": 1}, {}]


def test_an_error_in_the_callback_shows_and_text_stays_text():
    controls = Controls(wb.load(Odd), lambda game: {}["<i>"])
    control(controls, "goal").children[0].value = 11
    assert "KeyError: &#x27;&lt;i&gt;" in label(controls, "goal")
    assert "&lt;b&gt;Points&lt;/b&gt; &amp; more" in label(controls, "goal")


@pytest.mark.parametrize("rules", [Market, Odd])
def test_closing_leaves_no_widget_behind(rules):
    before = set(ipywidgets.widgets.widget._instances)
    panel(rules)[0].close()
    assert set(ipywidgets.widgets.widget._instances) <= before
