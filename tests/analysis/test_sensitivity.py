import polars as pl
import pytest

import workbench as wb
from tests.analysis.planted import Camp
from workbench.analysis.nudges import nudges
from workbench.rules import param

QUICK = {"games": 300, "bots": "random", "seed": 3, "progress": False}


def test_parameters_are_ranked_by_what_they_move():
    result = wb.sensitivity(wb.load(Camp), max_decisions=60, **QUICK)
    ranking = result.ranking
    assert sorted(ranking["parameter"]) == sorted(wb.load(Camp).params)
    order = ranking["parameter"].to_list()
    assert order.index("rounds") < order.index("gold_bonus") < order.index("gift") < order.index("unused")
    assert set(ranking.filter(~pl.col("flagged"))["parameter"]) == {"unused", "storms", "blind", "dog_cost"}
    assert ranking.filter("ruling")["parameter"].to_list() == ["storms"]
    assert "Changed nothing in any game: storms (ruling) and unused." in " ".join(result.sentences)
    result.chart().to_dict()


def test_a_designers_metric_can_make_a_parameter_matter():
    metrics = {"storms": pl.col("event") == "storm"}
    result = wb.sensitivity(wb.load(Camp), vary={"unused": [0.1], "storms": [False]}, metrics=metrics, **QUICK)
    assert result.ranking.select("parameter", "metric", "flagged").row(0) == ("storms", "storms", True)


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        (param(8, 0, 9), [6, 9]),
        (param(0, 0, 9), [1]),
        (param(0.4, 0, 1), [0.3, 0.5]),
        (param(10, choices=(8, 10, 12, 14)), [8, 12]),
        (param("a", choices=("a", "b", "c")), ["b", "c"]),
        (param("free text"), []),
        (param((4, 2), 0, 4), [(3, 1), (4, 3)]),
        (param(("a",), choices=("a", "b"), length=(0, 2)), [(), ("a", "b")]),
    ],
)
def test_the_changes_tried(declared, expected):
    declared = declared.declared("name", None)
    assert list(nudges(declared, declared.default).values()) == expected


def test_a_table_is_nudged_a_column_at_a_time():
    tried = nudges(None, pl.DataFrame({"name": ["a", "b", "c"], "cost": [1, 3, None]}))
    costs = {label: table["cost"].to_list() for label, table in tried.items()}
    assert costs == {"every cost -1": [1, 2, None], "every cost +1": [2, 4, None]}
