"""On a real Dask cluster of separate processes."""

import os
import sys

import pytest
from distributed import Client, LocalCluster
from IPython.core.interactiveshell import InteractiveShell

import workbench as wb
from tests.bots.test_honesty import assert_same_run
from workbench.errors import RulesError
from workbench.runs import cluster, simulation

CELL = """
from __future__ import annotations
from enum import Enum
from workbench.rules import Action, Array, Event, Rules, Seat, param, per_seat

class Pace(Enum):
    WALK = "walk"
    RUN = "run"

class Go(Action):
    pace: Pace

class Tripped(Event):
    pace: Pace

def stride(pace):
    return 3 if pace is Pace.RUN else 1

class Race(Rules):
    class Params:
        lanes: int = param(2, 1, 2)

    scores: Array[int] = per_seat()
    player: Seat

    async def turn(self):
        go = await self.choose(self.player, [Go(pace) for pace in Pace])
        if self.roll() <= stride(go.pace):
            self.log(Tripped(go.pace))
        else:
            self.scores[self.player] += stride(go.pace) // (self.params.lanes - self.player)
        if self.scores[self.player] >= 10:
            self.end(self.player)
        self.player = self.next_seat(self.player)

def hasty(view, actions, rng):
    return actions[-1]
"""


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as local, Client(local) as client:
        yield client


@pytest.fixture
def cell():
    """The names that a notebook cell defined."""
    shell = InteractiveShell.instance()
    shell.run_cell(CELL).raise_error()
    yield shell.user_ns
    InteractiveShell.clear_instance()


def test_rules_and_a_bot_from_a_cell(client, cell):
    game, bots = wb.load(cell["Race"]), ["greedy", cell["hasty"]]
    assert_same_run(wb.simulate(game, 20, bots, 0), wb.simulate(game, 20, bots, 0, executor=client))
    threaded = wb.simulate(game, 2000, "greedy", 0, workers=2)
    assert_same_run(threaded, wb.simulate(game, 2000, "greedy", 0, executor=client))
    with pytest.raises(RulesError, match=r"In game 0 .*ZeroDivisionError") as caught:
        wb.simulate(game.replace(lanes=1), 20, bots, 0, executor=client)
    assert caught.value.match.actions() == ["go walk", "go run"]


def test_rules_from_a_file_that_the_workers_do_not_have(client, tmp_path):
    (tmp_path / "race.py").write_text(CELL)
    game = wb.load(tmp_path / "race.py")
    (tmp_path / "race.py").unlink()
    options = {"games": 10, "bots": "random", "seed": 0, "compiled": False}
    assert_same_run(wb.simulate(game, **options), wb.simulate(game, executor=client, **options))


def test_a_learned_bot_is_taught_here_and_sent_once(client, monkeypatch):
    def submit(work, *arguments, **options):
        sent.extend(argument for argument in arguments if isinstance(argument, bytes))
        return Client.submit(client, work, *arguments, **options)

    game, bots, sent = wb.load("pig", goal=20), ["learned", "random"], []
    monkeypatch.setattr(client, "submit", submit)
    assert_same_run(wb.simulate(game, 200, bots, 0, executor=client), wb.simulate(game, 200, bots, 0))
    assert len(sent) == 1
    assert not any(client.run(lambda: "workbench.bots.learned.teaching" in sys.modules).values())


def test_a_worker_killed_midway_changes_nothing(client, tmp_path, monkeypatch):
    def killing(batches, games):
        for number, batch in enumerate(batches):
            if number == 2:
                os.kill(victim, 9)
            yield batch

    game, victim = wb.load("pig"), min(client.run(os.getpid).values())
    local = wb.simulate(game, 3000, "greedy", 0)
    monkeypatch.setattr(simulation, "progress_bar", killing)
    assert_same_run(wb.simulate(game, 3000, "greedy", 0, executor=client, out=tmp_path), local)
    assert victim not in client.run(os.getpid, on_error="ignore").values()


def test_an_empty_cluster_is_waited_for_until_its_client_closes(monkeypatch):
    def told(message, **_):
        messages.append(message)
        client.close()

    messages, game = [], wb.load("pig")
    monkeypatch.setattr(cluster, "print", told, raising=False)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty, Client(empty) as client:
        for _ in ("midway", "from the start"):
            with pytest.raises(wb.WorkbenchError, match="The Dask client is closed"):
                wb.simulate(game, 10, "random", 0, executor=client)
            assert cluster._local == {}
    assert len(messages) == 1 and "Waiting for a worker" in messages[0]
