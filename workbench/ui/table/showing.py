"""What the page is told. Nothing that the viewpoint may not know gets past this file."""

from __future__ import annotations

import html
from typing import Any

from workbench.engine.known import Standing, known_scores
from workbench.messages import _, capitalised, joined, ngettext, series, shown
from workbench.picture import Scene, Text, seat_colour
from workbench.picture.symbols import SYMBOLS
from workbench.picture.theme import symbol_of
from workbench.play.log import lines_of
from workbench.play.match import Match
from workbench.play.notes import with_notes
from workbench.play.steps import SEALED_TEXT
from workbench.players.bot import Bot, blindness
from workbench.ui.table import advice
from workbench.ui.table.branches import Branch, differences
from workbench.ui.table.state import TableState, explain
from workbench.ui.table.viewer import Viewer, keeps_secrets

Json = dict[str, Any]
_WAITING = _("Searching. The first time, this waits for the rules to compile.")
_ONLOOKER = -1  # in no seat, and so in on no secret


def scene_on_show(table: TableState) -> Scene:
    match, draft = table.match, table.draft
    scene = match.scene(table.viewpoint)
    if table.cover is not None:
        blank = Scene(scene.width, scene.height, _("The table is covered."))
        blank.seat_colours = scene.seat_colours
        return blank
    notes = [note for note in table.notes if note.step == match.step and not (draft and note == draft.edited)]
    return draft.over(with_notes(scene, notes)) if draft else with_notes(scene, notes)


def state(table: TableState, scene: Scene, scores: list[Json]) -> Json:
    """Behind the cover the page gets only what is gathered here, so that nothing is merely out of sight."""
    match, cover = table.match, table.cover
    public = {
        "place": table.moment,
        "title": match.game.name,
        "step": table.branches.step,
        "end": table.branches.end,
        "over": match.over,
        "passing": table.viewer.passing,
        "canPass": len(table.people) > 1 and keeps_secrets(match),
        "playing": table.moving,
        "due": table.moving and not table.bots_busy,
        "error": table.error,
    }
    if cover is None:
        return {**public, **_uncovered(table, scene, scores), "cover": None}
    waiting = {"seat": cover, "name": table.viewer.name(cover), "look": _look(scene, cover)}
    waiting["status"] = "" if cover == match.player else status(table)
    return {**public, "cover": waiting, "board": _board(scene, [], every_spot=False)}


def _uncovered(table: TableState, scene: Scene, scores: list[Json]) -> Json:
    match, branches, draft = table.match, table.branches, table.draft
    actions = match.actions() if table.knows_actions else []
    old, hint = branches.old_shown(), table.hint
    return {
        "seed": None if table.viewer.passing else match.seed,
        "turn": match.turn,
        "turns": branches.turn_starts(),
        "player": match.player,
        "status": status(table),
        "viewpoint": table.viewpoint,
        "branch": branches.all.index(branches.current),
        "branches": [
            f"{number}. {_branch_name(table, branch)} ({_steps(branch.match.step)})"
            for number, branch in enumerate(branches.all, 1)
        ],
        "handsShown": table.viewer.hands_shown,
        "canShowHands": match.over and table.viewpoint is not None and keeps_secrets(match),
        "handOver": _hand_over(table),
        "paused": bool(table.sitter(match.player)) and not (table.moving or table.bots_busy or draft),
        "newSeats": [seat for seat in table.new_seats if table.seated or seat == match.player],
        "standIn": table.sitters.index(next(iter(table.seated.values()), advice.STAND_IN)),
        "sitters": [_menu_name(sitter) for sitter in table.sitters],
        "seats": [
            {
                "look": _look(scene, seat),
                "name": table.viewer.names.get(seat, ""),
                "who": table.sitters.index(table.sitter(seat)),
                "winner": seat in match.winners,
                **score,
            }
            for seat, score in enumerate(scores)
        ],
        "scored": match.variant.blueprint.has_score,
        "compared": _compared(old, match) if old else "",
        "board": _board(scene, actions, every_spot=draft is not None),
        "actions": actions,
        "labels": _labels(match) if actions else {},
        "aside": _aside(table),
        "thinking": table.bots_busy or table.adviser.busy,
        "lesson": _lesson(table),
        "refusals": list(dict.fromkeys(map(explain, table.pupils.failures.values()))),
        "finishing": table.finishing,
        "hint": hint and {"best": hint.best, "caption": hint.caption, "in_points": hint.in_points},
        "curve": _curve(table) if table.curve_wanted else None,
        "whatIf": _what_if(table),
        "notes": [{"id": note.id, "step": note.step, "text": note.text, "author": note.author} for note in table.notes],
        "draft": draft
        and {"note": draft.edited and draft.edited.id, "arrow": draft.arrow_tool, "begun": bool(draft.arrow_start)},
    }


def _labels(match: Match) -> dict[str, str]:
    """How actions read, where that is not as they are written."""
    words = match.description.words
    return {str(it): label for it in match.machine.options if words.translations() and (label := words(it)) != str(it)}


def scores(table: TableState) -> list[Json]:
    def written(standing: Standing | None) -> Json | None:
        return standing and {
            "total": standing[0],
            "parts": {table.match.game.words.name(name): each for name, each in standing[1].items()},
        }

    old, seat = table.branches.old_shown(), table.viewpoint
    before = dict(enumerate(known_scores(old.machine, seat))) if old and (seat or 0) < old.game.seats else {}
    now = known_scores(table.match.machine, seat)
    # A finished game shows every score, but that of a hand which is hidden here would give the hand away.
    return [{"score": written(it), "old": it and written(before.get(scorer))} for scorer, it in enumerate(now)]


def status(table: TableState) -> str:
    match = table.match
    if match.over:
        return _result(match, table.viewer)
    sitter, name = table.sitter(match.player), table.viewer.name(match.player)
    if sitter and not table.pupils.ready(sitter) and table.pupils.doing:
        return (
            _("{name} is adapting…", name=name)
            if table.pupils.doing == "adapting"
            else _("{name} is learning…", name=name)
        )
    return _("{name} is thinking…", name=name) if table.bots_busy else _("{name} to play", name=name)


def _result(match: Match, viewer: Viewer) -> str:
    winners = match.winners
    teams = {match.machine.team(seat) for seat in winners}
    if len(teams) == 1 and None not in teams and not match.variant.blueprint.is_cooperative:
        result = _("Team {team} wins", team=match.game.words(teams.pop()))
    elif len(winners) < 2:
        result = _("{winners} wins", winners=viewer.name(winners[0])) if winners else _("The game wins")
    elif len(winners) == match.game.seats:
        result = _("Everyone wins") if match.variant.blueprint.can_defeat else _("A draw")
    elif any(viewer.names.get(seat) for seat in winners):
        result = _("{names} share the win", names=series(map(viewer.name, winners)))
    else:
        result = _("Seats {seats} share the win", seats=series(map(str, winners)))
    return f"{result} ({match.game.words(match.ending)})" if match.ending else result


def log(table: TableState) -> list[tuple[int, str, str]]:
    """Lines of step, kind and sentence."""
    if table.cover is not None:
        return []
    lines, turn, name, viewpoint = [], 0, table.viewer.name, table.viewpoint
    words = table.branches.current.match.description.words
    for number, step in enumerate(table.branches.current.match.steps):
        kind = "event"
        for line in (each for each in lines_of(step, viewpoint, words) if each.text):
            if line.turn != turn:
                turn = line.turn
                lines.append((number, "heading", _("Turn {turn}", turn=turn)))
            said = shown(line.text)
            if line.is_action:
                text = f"{name(line.player)}{'' if line.text == SEALED_TEXT else ':'} {said}"
            elif line.whose is not None:
                kind, text = "apart", f"{name(line.whose)}: {said}"
            elif line.during is not None:
                kind, text = "apart", _("{name}'s turn: {event}", name=name(line.during), event=said)
            else:
                text = capitalised(said)
            lines.append((number, "decision" if line.is_action else kind, text + "." * (text[-1] not in ".!?")))
    return lines


def still(table: TableState, scene: Scene) -> str:
    """The board, a caption and the notes at this step, as HTML for a notebook with no kernel."""
    match, step = table.match, table.branches.step
    if table.viewer.passing and table.viewpoint is not None:  # anyone may be looking when it shows
        lines = [
            _(
                "{game}, step {step} of {end}. {status}.",
                game=match.game.name,
                step=step,
                end=table.branches.end,
                status=status(table),
            )
        ]
        scene = Scene(420, 80, _("The table is covered."))
        scene.add(Text(210, 40, _("Pass and play: the table is covered."), align="centre"))
    else:
        lines = [
            _(
                "{game}, seed {seed}, step {step} of {end}. {status}.",
                game=match.game.name,
                seed=match.seed,
                step=step,
                end=table.branches.end,
                status=status(table),
            )
        ]
        lines += [f"✎ {it.text}" + f" — {it.author}" * bool(it.author) for it in table.notes if it.step == step]
    return scene._repr_mimebundle_()["text/html"] + "".join(f"<p>{html.escape(line)}</p>" for line in lines)


def _branch_name(table: TableState, branch: Branch) -> str:
    match, step, passing = branch.match, branch.forked_at, table.viewer.passing
    values = differences(table.branches.game, match.game)
    if branch.title and not passing:
        name = branch.title
    elif step is not None and step < match.step and (move := match.steps[step + 1].decision):
        name = _(
            "From step {step}: {action}",
            step=step,
            action=move.text_for(_ONLOOKER if passing else table.viewpoint, match.game.words),
        )
    elif branch is table.branches.all[0]:
        name = _("Main line")
    elif branch.old:
        return _("What if {values}", values=values or differences(branch.old.game, match.game))
    else:
        name = _("Another game") if passing else _("Seed {seed}", seed=match.seed)
    return _("{name}, with {values}", name=name, values=values) if values else name


def _hand_over(table: TableState) -> str:
    """The name of the person who is to play at an earlier step, while another holds the screen."""
    is_anothers = table.viewer.passing and table.match.player in table.people and not table.knows_actions
    return table.viewer.name(table.match.player) if is_anothers and not (table.moving or table.bots_busy) else ""


def _compared(old: Match, new: Match) -> str:
    if not new.over:
        return _("old result → new") if old.over else _("old → new")
    return _("old result → new result") if old.over else _("old, unfinished at step {step} → new result", step=old.step)


def _menu_name(sitter: Bot | None) -> str:
    is_namesake = sitter not in advice.HOUSE_BOTS and str(sitter) in map(str, advice.HOUSE_BOTS)
    return _("{bot}, as given", bot=str(sitter)) if is_namesake else str(sitter or _("person"))


def _lesson(table: TableState) -> Json | None:
    doing, done = table.pupils.doing, table.pupils.tutor.done
    if not doing:
        return None
    if doing == "adapting":
        return {"text": _("The bot is adapting to these parameters."), "done": done}
    text = _("The bot is learning {game} by playing against itself. This happens once.", game=table.match.game.name)
    return {"text": joined([text, _("The first time, it waits for a compile.") if done is None else ""]), "done": done}


def _steps(count: int) -> str:
    return ngettext("{count} step", "{count} steps", count)


def _aside(table: TableState) -> str:
    if table.adviser.busy:
        return shown(_WAITING)
    if not table.knows_actions and not table.match.over:
        return _("{viewpoint} cannot see these choices.", viewpoint=table.viewer.name(table.viewpoint))
    if table.branches.step < table.branches.end:
        return _("Another choice here opens a branch.")
    last, blueprint = table.match.steps[-1].decision, table.match.variant.blueprint
    return blindness(blueprint) if last and last.by == str(advice.STAND_IN) and not blueprint.can_evaluate else ""


def _board(scene: Scene, actions: list[str], every_spot: bool) -> Json:
    legal = set(actions)
    ties = [(action, *spots) for action, spots in scene.ties if action in legal]
    used = {spot for _, *spots in ties for spot in spots}
    return {
        "width": scene.width,
        "height": scene.height,
        "description": scene.description,
        "spots": [(name, *area) for name, area in scene.spots.items() if every_spot or name in used],
        "ties": ties,
    }


def _look(scene: Scene, seat: int) -> Json:
    own = scene.seat_colours.get(seat, "")
    colour = own if symbol_of(own) else seat_colour(seat)
    return {"colour": colour, "symbol": "M" + " ".join(f"{x:.2f} {y:.2f}" for x, y in SYMBOLS[symbol_of(colour)])}


def _curve(table: TableState) -> Json:
    points = sorted(table.branches.current.chances.get(table.viewpoint, {}).items())
    if table.charter.busy:
        return {"points": points, "turning": [], "caption": _("Working…") if points else shown(_WAITING)}
    if not table.curve_whole:
        return {"points": points, "turning": [], "caption": _("Stopped by an error")}
    knowledge = (
        _("as the cards really lie")
        if table.viewpoint is None
        else _("as seat {viewpoint} could tell", viewpoint=table.viewpoint)
    )
    expert = table.branches.current.expert
    judge = expert.name if expert else "mcts"
    caption = (
        _("Judged by {judge}", judge=judge)
        if expert and expert.is_at_home
        else _("A rough estimate by {judge}", judge=judge)
    )
    caption = joined([caption, knowledge if keeps_secrets(table.match) else ""], ", ")
    return {"points": points, "turning": [each._asdict() for each in advice.turning_points(points)], "caption": caption}


def _what_if(table: TableState) -> Json | None:
    branch = table.branches.current
    match, old, step = branch.match, branch.old, branch.match.diverged_at
    if old is None:
        return None
    if step is None:
        text = _("The same seed and actions were replayed, and play is the same so far.")
        if match.over:
            text = _("The same seed and actions were replayed, and play is the same.")
    elif table.viewpoint is None or table.viewpoint in match.divergence_seen_by:
        text = joined([_("Play differs from step {step}.", step=step), match.divergence])
    elif table.viewer.passing:
        text = _("Play differs from step {step}.", step=step)
    else:
        text = _("Play differs from step {step}. Choose “See everything” for the reason.", step=step)
    if branch.trial_of and match.step < old.step and not match.over:
        some = _(
            "Only {step} of the {other_step} could be replayed: after that, the moves no longer fit.",
            step=match.step,
            other_step=_steps(old.step),
        )
        text = joined([text, some if match.step else _("No move could be replayed, since the first no longer fits.")])
    if old.over and table.match.over:
        text = joined(
            [
                text,
                _(
                    "The old result, after {steps}: {result}.",
                    steps=_steps(old.step),
                    result=_result(old, table.viewer),
                ),
            ]
        )
    return {"title": _("What if {game}?", game=differences(old.game, match.game)), "text": text, "step": step}
