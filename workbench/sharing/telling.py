"""What an exhibit says and shows, in the language now spoken."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import polars as pl

from workbench.errors import WorkbenchError, brief
from workbench.estimates.redrawing import redrawn
from workbench.estimates.wording import game_count, seat_name
from workbench.messages import _, shown
from workbench.picture import Scene
from workbench.play.game import Game
from workbench.sharing.archive import Members
from workbench.sharing.figures import board_figure, chart_figure, is_chart, panels_of, spec_of
from workbench.sharing.schema import Figure, Phrasebook


class Telling(NamedTuple):
    kind: Literal["run", "analysis", "chart", "board", "table"]
    title: str = ""
    sentences: Sequence[str] = ()
    method: str = ""
    pictures: Sequence[Scene | dict[str, Any]] = ()  # boards, and the specs of charts
    is_ours: bool = True  # rather than a chart of the designer's own
    labels: Sequence[str] = ()  # the game's title, and the texts in its table of numbers

    def figures(self, members: Members) -> list[Figure]:
        return [
            board_figure(it, members) if isinstance(it, Scene) else chart_figure(it, members, ours=self.is_ours)
            for it in self.pictures
        ]

    @property
    def texts(self) -> list[str]:
        return [self.title, self.method, *self.sentences, *self.labels]

    def phrasebook(self, written: Telling) -> Phrasebook:
        pairs = zip(written.texts, self.texts, strict=True)
        return {str(text): str(translated) for text, translated in reversed(list(pairs)) if text != translated}


def telling_of(thing: Any, numbers: pl.DataFrame | None) -> Telling:
    if isinstance(thing, Scene):
        return Telling("board", pictures=[thing.reworded()])
    if isinstance(thing, pl.DataFrame):
        return Telling("table")
    if is_chart(thing):
        spec = spec_of(redrawn(thing))
        if grid := spec.get("usermeta", {}).get("workbench_grid"):
            return Telling("chart", grid["title"], method=grid["note"], pictures=panels_of(spec))
        return Telling("chart", pictures=[spec], is_ours=False)

    from workbench.analysis.result import Result
    from workbench.estimates.charts import run_charts
    from workbench.runs.examples import Example
    from workbench.runs.run import Run

    if isinstance(thing, Example):
        return Telling("board", thing.title, [thing.caption], pictures=thing.pictures)

    if isinstance(thing, Run) and numbers is not None:
        title = _("{games} of {game}", games=game_count(len(thing)), game=thing.frames.words(thing.title))
        specs = list(map(spec_of, run_charts(thing.frames).values()))
        labels = _labels(numbers, [thing.game] if thing.game else [])
        return Telling("run", title, [*map(shown, thing.caveats)], f"{thing.sentence}.", specs, True, labels)
    if isinstance(thing, Result):
        *answers, method = thing.sentences
        labels = [*map(shown, thing.frame_texts()), *_labels(thing.frame, thing.games)]
        return Telling(
            "analysis", shown(thing.title), answers, method, list(map(spec_of, thing.charts())), True, labels
        )
    hint = " " + _("Add one of its matches: game.new().") if isinstance(thing, Game) else ""
    problem = _(
        "A playtest cannot hold {thing}. It takes Markdown text, a match, a table, a run, an analysis, an example, "
        "an altair chart, a scene or a polars frame.",
        thing=brief(thing),
    )
    raise WorkbenchError(problem + hint)


def _labels(numbers: pl.DataFrame, games: Sequence[Game]) -> list[str]:
    """A frame is the same in every language, so its words are looked up by what they are."""
    from workbench.analysis.naming import metric_names

    labels = [_("metric"), _("subject"), _("estimate"), _("low"), _("high"), _("flagged"), _("game"), *metric_names()]
    for game in games:
        subjects = numbers["subject"].drop_nulls().unique().sort() if "subject" in numbers.columns else ()
        labels += [game.name, *(shown(seat_name(seat)) for seat in range(game.seats))]
        labels += map(game.words, subjects)
    return labels
