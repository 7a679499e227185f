"""Whether something that never happens has only been switched off by a parameter."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import polars as pl

from workbench.analysis.diagnosis.evidence import Evidence
from workbench.analysis.nudges import nudges
from workbench.analysis.settings import variant
from workbench.errors import WorkbenchError
from workbench.estimates.frames import Frames, distinct
from workbench.estimates.measures import Key
from workbench.estimates.standard import part_points
from workbench.play.game import Game

_MOST_SWITCHES = 40


def switched_off(evidence: Evidence, key: Key) -> str:
    """The setting that brings it into play, if even careless players never meet it without that."""
    if not evidence.switches:
        settings = {"": evidence.game} | dict(islice(_switched(evidence.game), _MOST_SWITCHES))
        evidence.switches.update((setting, _met(evidence, game)) for setting, game in settings.items())
    return next((setting for setting, met in evidence.switches.items() if key in met), "")


def _switched(game: Game) -> Iterator[tuple[str, Game]]:
    """A switch is a parameter that is no amount, an amount that stands at 0, or the number of players."""
    for name, value in game.params.items():
        if name == "players" or not (isinstance(value, pl.DataFrame) or (type(value) in (int, float) and value)):
            for label, other in nudges(game.parameters[name], value).items():
                if isinstance(changed := variant(game, {name: other}), Game):
                    yield f"{name}={label}", changed


def _met(evidence: Evidence, game: Game) -> set[Key]:
    player = "greedy" if game.variant.blueprint.can_evaluate else "random"
    found: set[Key] = set()
    for bots in dict.fromkeys(("random", player)):
        games = evidence.effort.games(bots, seconds=0.1, most=200)
        try:
            found |= _happenings(evidence.effort.trials.run(game, bots, games, events=True).frames)
        except WorkbenchError:  # a setting that the designer did not ask about
            break
    return found


def _happenings(frames: Frames) -> set[Key]:
    columns = {"action_used": "action_kind", "event_seen": "event"}
    found = {
        (metric, name) for metric, it in columns.items() for name in distinct(frames.events, pl.col(it).cast(pl.String))
    }
    scored = (
        part
        for part in frames.parts
        if distinct(frames.finished_players, part_points(frames, part) != 0)[-1:] == [True]
    )
    return found | {("earned", part) for part in scored}
