"""The bench as the page shows it: JSON for the script, and a still picture for the saved notebook."""

from __future__ import annotations

import dataclasses
import html
from typing import Any

from workbench.engine import compiler
from workbench.engine.compiler import NotCompilable
from workbench.estimates.display import PALETTE
from workbench.estimates.wording import game_count
from workbench.messages import _, joined, series, shown
from workbench.play.game import Game
from workbench.players.bot import blindness
from workbench.players.lessons import was_taught
from workbench.rules.tables import Table
from workbench.runs.plan import Plan, describe
from workbench.ui.table.branches import differences
from workbench.ui.table.state import explain
from workbench.ui.tuner.bench import BASELINE, NOW, Bench
from workbench.ui.tuner.drawing import Drawing
from workbench.ui.tuner.trial import Trial

_SYMBOLS = "●■▲◆✚▼▶◀"  # as the charts' legends have them


def state(bench: Bench) -> dict[str, Any]:
    plan, trials = bench.current.plan, bench.trials
    drawn = [label for label, trial in trials.items() if not trial.error]
    errors = [
        _("With {variant}: {error}", variant=_spoken(label), error=explain(trial.error))
        for label, trial in trials.items()
        if trial.error
    ]
    errors += [explain(error) for error in (bench.course.error, bench.error) if error]
    untaught = bench.untaught if bench.goal else []
    return {
        "moment": bench.moment,
        "title": plan.game.name,
        "played": bench.played,
        "games": bench.games,
        "seed": plan.seed,
        "seats": plan.game.seats,
        "anyUnfinished": bool(bench.unfinished.get(bench.label)),
        "phase": _phase(bench),
        "lesson": _lesson(bench),
        "provisional": _provisional(untaught),
        "variants": [
            {
                "name": label,
                "label": shown(label),
                "setting": _setting(bench, label, trial),
                "colour": PALETTE[drawn.index(label)] if label in drawn else "",
                "symbol": _SYMBOLS[drawn.index(label)] if label in drawn else "⚠",
                "current": trial is bench.current and not bench.refusal,
                "old": label in untaught,
                "removable": label not in (BASELINE, NOW),
            }
            for label, trial in trials.items()
        ],
        "leftBehind": differences(bench.pins[BASELINE].plan.game, bench.left_behind) if bench.left_behind else "",
        "refusal": bench.refusal,
        "pins": list(bench.pins),
        "pinLabels": list(map(shown, bench.pins)),
        "against": bench.against,
        "isAgainstItself": bench.pins[bench.against] is bench.current,
        "errors": errors,
        "crashed": getattr(bench.current.error, "match", None) is not None,
        "caveats": [*_teaching(bench), *_caveats(plan), *filter(None, [bench.current.repetition])],
        "unfinished": [
            _(
                "With {variant}, {count:,} of the games never finished, and are not charted.",
                variant=_spoken(label),
                count=bench.unfinished[label],
            )
            for label in trials
            if bench.unfinished.get(label) and not bench.verdict and not bench.refusal
        ],
        "verdict": [] if bench.refusal else bench.verdict,
    }


def _spoken(label: str) -> str:
    return {NOW: _("these values"), BASELINE: _("the baseline")}.get(label, label)


def _lesson(bench: Bench) -> dict[str, Any] | None:
    if not (bench.tutor.busy and (untaught := bench.untaught)):
        return None
    if bench.course.is_in_first_lesson:
        text = _("Getting ready to learn") if bench.tutor.done is None else _("The bot is learning")
    else:
        text = _("Showing the old bot while it adapts to {variant}", variant=_spoken(untaught[0]))
    return {"text": text, "done": bench.tutor.done}


def _provisional(untaught: list[str]) -> str:
    if not untaught:
        return ""
    variants = map(_spoken, untaught)
    return _(
        "These charts are provisional: the old bot is playing {variants}. They are redrawn when every "
        "variant has had an equal lesson.",
        variants=series(variants),
    )


def _teaching(bench: Bench) -> list[str]:
    plan = bench.current.plan
    if bench.refusal or (bench.course.error and not bench.goal):
        return []
    if not bench.goal:
        return [
            _(
                "The bot first teaches itself {name}, by playing against itself. This happens once, and the "
                "controls work meanwhile. For charts at once, choose other bots in the menu.",
                name=plan.game.name,
            )
        ]
    given = {player.model for player in plan.bots if player.model and player not in bench.current.cast.values()}
    if not all(was_taught(model, plan.variant) for model in given):
        return [_("The bot that you gave learned other values, and does not adapt. The menu's learned bots do.")]
    return []


def _caveats(plan: Plan) -> list[str]:
    blueprint, caveats = plan.variant.blueprint, []
    if any(player.is_blind(blueprint) for player in plan.bots):
        caveats.append(blindness(blueprint))
    try:
        if plan.compiled and compiler.is_compiled(plan.variant):
            compiler.compiled(plan.variant)
    except NotCompilable as reason:
        caveats.append(
            _("These rules run interpreted, so the games come in slowly, because of {reason}.", reason=reason)
        )
    return caveats


def _phase(bench: Bench) -> str:
    phases = {
        "refused": bench.refusal,
        "failed": bench.current.error or bench.course.error,
        "learning": _lesson(bench),
        "compiling": bench.compiling,
        "playing": bench.busy and not bench.paused,
        "paused": bench.played < bench.games or bench.untaught,
    }
    return next((phase for phase, holds in phases.items() if holds), "done")


def _setting(bench: Bench, label: str, trial: Trial) -> str:
    """The baseline's changes from the defaults, or a variant's from the baseline."""
    if label == BASELINE:
        return from_defaults(trial.plan.game)
    return differences(bench.pins[BASELINE].plan.game, trial.plan.game) or _("as the baseline")


def from_defaults(game: Game) -> str:
    changes = [
        _("{name} edited", name=name) if isinstance(game.parameters[name], Table) else f"{name}={value!r}"
        for name, value in game.changes.items()
    ]
    return ", ".join(changes) or _("the defaults")


def charts(bench: Bench) -> list[dict[str, Any]]:
    names = [field.name for field in dataclasses.fields(Drawing)]
    return [
        {"moment": moment, **{name: getattr(drawing, name) for name in names}}
        for moment, drawing in bench.drawings.values()
    ]


def load_line(game: Game) -> str:
    """Python that loads this very game. A table that was edited is written out, row by row."""
    line = repr(game)
    for name, value in game.changes.items():
        if isinstance(game.parameters[name], Table):
            rows = "".join(f"    {row!r},\n" for row in value.to_dicts())
            line = line.replace(f"{name}=<table of {value.height} rows>", f"{name}=[\n{rows}]")
    return line


def still(bench: Bench) -> tuple[str, str]:
    """As HTML and as text. It names the values that it shows, and holds no chart of any others."""
    told = state(bench)
    fresh = [drawing for moment, drawing in bench.drawings.values() if moment == bench.moment and drawing.spec]
    games = game_count(min(drawing.games for drawing in fresh)) if fresh else _("no games yet")
    heading = _(
        "Tuning {game}: {games}, {players}.", game=told["title"], games=games, players=describe(bench.current.plan)
    )
    heading = joined([heading, _("Provisional.") if told["provisional"] else ""])
    legend = " &ensp;".join(
        f'<span style="color:{each["colour"]}">{each["symbol"]}</span> '
        f"<b>{html.escape(each['label'])}</b>: {html.escape(each['setting'])}"
        for each in told["variants"]
    )
    remarks = [told["refusal"], told["provisional"], *told["errors"], *told["caveats"], *told["unfinished"]]
    remarks += [_("Against {variant}:", variant=_spoken(bench.against))] * (
        bool(told["verdict"]) and bench.against != BASELINE
    )
    remarks += told["verdict"]
    pictures = " ".join(
        f'<span style="display:inline-block;vertical-align:top">{each.picture}</span>' for each in fresh
    )
    items = "".join(f"<li>{html.escape(remark)}</li>" for remark in remarks if remark)
    page = f"<p><b>{html.escape(heading)}</b><br>{legend}</p><div>{pictures}</div>"
    return page + (f"<ul>{items}</ul>" if items else ""), heading
