"""What the page is told. Nothing that the viewpoint may not know gets past this file."""

from __future__ import annotations

import html
import re
from typing import Any

from workbench.engine.known import Standing, known_scores
from workbench.picture import Panel, Scene, seat_colour
from workbench.picture.describe import label
from workbench.picture.symbols import SYMBOLS
from workbench.picture.theme import symbol_of
from workbench.play.forking import OTHER_CONTENTS
from workbench.play.match import Match
from workbench.play.notes import with_notes
from workbench.play.steps import PERSON, SEALED_TEXT
from workbench.players.bot import Bot, blindness
from workbench.ui.table import advice
from workbench.ui.table.branches import differences
from workbench.ui.table.state import TableState, explain

Json = dict[str, Any]
_WAITING = "Searching. The first time, this waits for the rules to compile."


def scene_on_show(table: TableState) -> Scene:
    match, draft = table.match, table.draft
    notes = [note for note in match.notes if note.step == match.step and not (draft and note == draft.edited)]
    scene = with_notes(match.scene(table.viewpoint), notes)
    return draft.over(scene) if draft else scene


def state(table: TableState, scene: Scene, scores: list[Json]) -> Json:
    match, branches, draft = table.match, table.branches, table.draft
    actions = match.actions() if table.knows_actions else []
    old, hint = branches.old_shown(), table.hint
    return {
        "place": table.moment,
        "title": match.game.title,
        "seed": match.seed,
        "step": branches.step,
        "end": branches.end,
        "turn": match.turn,
        "turns": branches.turn_starts(),
        "player": match.player,
        "status": status(table),
        "viewpoint": table.viewpoint,
        "branch": branches.all.index(branches.current),
        "branches": [f"{n}. {each.name} ({_steps(each.match.step)})" for n, each in enumerate(branches.all, 1)],
        "sitters": [_menu_name(sitter) for sitter in table.sitters],
        "seats": [
            {"look": look, "who": table.sitters.index(table.sitter(seat)), "winner": seat in match.winners, **score}
            for seat, (look, score) in enumerate(zip(_looks(scene, match.game.seats), scores, strict=True))
        ],
        "scored": match.variant.blueprint.has_score,
        "compared": "" if not old else "old → new" if old.step == branches.step else "old, at its end → new",
        "board": _board(scene, actions, every_spot=draft is not None),
        "actions": actions,
        "aside": _aside(table),
        "playing": table.moving,
        "due": table.moving and not table.bots_busy,
        "thinking": table.bots_busy or table.adviser.busy,
        "lesson": _lesson(table),
        "refusals": list(dict.fromkeys(map(explain, table.pupils.failures.values()))),
        "finishing": table.finishing,
        "hint": hint and {"best": hint.best, "caption": hint.caption, "in_points": hint.in_points},
        "curve": _curve(table) if table.curve_wanted else None,
        "whatIf": _what_if(table),
        "notes": [
            {"id": note.id, "step": note.step, "text": note.text, "author": note.author}
            for note in branches.current.match.notes
        ],
        "draft": draft
        and {"note": draft.edited and draft.edited.id, "arrow": draft.arrow_tool, "begun": bool(draft.arrow_start)},
        "error": table.error,
    }


def scores(table: TableState) -> list[Json]:
    def written(standing: Standing | None) -> Json | None:
        return standing and {"total": standing[0], "parts": {label(name): each for name, each in standing[1].items()}}

    old, seat = table.branches.old_shown(), table.viewpoint
    before = dict(enumerate(known_scores(old.machine, seat))) if old and (seat or 0) < old.game.seats else {}
    now = known_scores(table.match.machine, seat)
    return [{"score": written(each), "old": written(before.get(scorer))} for scorer, each in enumerate(now)]


def status(table: TableState) -> str:
    match = table.match
    if not match.over:
        sitter = table.sitter(match.player)
        if sitter and not table.pupils.ready(sitter) and table.pupils.doing:
            return f"Seat {match.player} is {table.pupils.doing}…"
        return f"Seat {match.player} {'is thinking…' if table.bots_busy else 'to play'}"
    winners = [str(seat) for seat in match.winners]
    teams = {match.machine.team(seat) for seat in match.winners}
    if len(teams) == 1 and None not in teams and not match.variant.blueprint.is_cooperative:
        result = f"Team {teams.pop()} wins"
    elif len(winners) < 2:
        result = f"Seat {winners[0]} wins" if winners else "The game wins"
    elif len(winners) == match.game.seats:
        result = "Everyone wins" if match.variant.blueprint.can_defeat else "A draw"
    else:
        result = f"Seats {', '.join(winners[:-1])} and {winners[-1]} share the win"
    return result + (f" ({match.ending})" if match.ending else "")


def log(match: Match, viewpoint: int | None) -> list[tuple[int, str, str]]:
    """Lines of step, kind and sentence."""
    lines, turn = [], 0
    for line in (seen for seen in match.observe(viewpoint).log if seen.text):
        if line.turn != turn:
            turn = line.turn
            lines.append((line.step, "heading", f"Turn {turn}"))
        text = line.text[0].upper() + line.text[1:]
        if line.is_action:
            text = f"Seat {line.player}{'' if line.text == SEALED_TEXT else ':'} {line.text}"
        lines.append((line.step, "decision" if line.is_action else "event", text + "." * (text[-1] not in ".!?")))
    return lines


def still(table: TableState, scene: Scene) -> str:
    """The board, a caption and the notes at this step, as HTML for a notebook with no kernel."""
    match, step = table.match, table.branches.step
    lines = [f"{match.game.title}, seed {match.seed}, step {step} of {table.branches.end}. {status(table)}."]
    lines += [f"✎ {note.text}" + f" — {note.author}" * bool(note.author) for note in match.notes if note.step == step]
    return scene._repr_mimebundle_()["text/html"] + "".join(f"<p>{html.escape(line)}</p>" for line in lines)


def _menu_name(sitter: Bot | None) -> str:
    is_namesake = sitter not in advice.HOUSE_BOTS and str(sitter) in map(str, advice.HOUSE_BOTS)
    return f"{sitter}, as given" if is_namesake else str(sitter or PERSON)


def _lesson(table: TableState) -> Json | None:
    doing, done = table.pupils.doing, table.pupils.tutor.done
    if not doing:
        return None
    if doing == "adapting":
        return {"text": "The bot is adapting to these parameters.", "done": done}
    text = f"The bot is learning {table.match.game.title} by playing against itself. This happens once."
    return {"text": text + " The first time, it waits for a compile." * (done is None), "done": done}


def _steps(count: int) -> str:
    return f"{count} step{'s' * (count != 1)}"


def _aside(table: TableState) -> str:
    if table.adviser.busy:
        return _WAITING
    if not table.knows_actions and not table.match.over:
        return f"Seat {table.viewpoint} cannot see these choices."
    if table.branches.step < table.branches.end:
        return "Another choice here opens a branch."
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


def _looks(scene: Scene, seats: int) -> list[Json]:
    """Each seat's colour: that of its panel in the picture, if it has one."""
    colours = [seat_colour(seat) for seat in range(seats)]
    for panel in scene.pieces:
        if isinstance(panel, Panel) and symbol_of(panel.colour or ""):
            named = re.search(r"\bseat (\d+)", f"{panel.spot} {panel.title}", re.IGNORECASE)
            if named and int(named[1]) < seats:
                colours[int(named[1])] = str(panel.colour)
    return [
        {"colour": colour, "symbol": "M" + " ".join(f"{x:.2f} {y:.2f}" for x, y in SYMBOLS[symbol_of(colour)])}
        for colour in colours
    ]


def _curve(table: TableState) -> Json:
    points = sorted(table.branches.current.chances.get(table.viewpoint, {}).items())
    if table.charter.busy:
        return {"points": points, "turning": [], "caption": "Working…" if points else _WAITING}
    if not table.curve_whole:
        return {"points": points, "turning": [], "caption": "Stopped by an error"}
    knowledge = "as the cards really lie" if table.viewpoint is None else f"as seat {table.viewpoint} could tell"
    expert = table.branches.current.expert
    caption = "Judged" if expert and expert.is_at_home else "A rough estimate"
    caption += f" by {expert.name if expert else 'mcts'}" + f", {knowledge}" * table.match.description.has_secrets
    return {"points": points, "turning": [each._asdict() for each in advice.turning_points(points)], "caption": caption}


def _may_know_why(seat: int, match: Match, step: int) -> bool:
    return match.at(step).player in (seat, None) and not match.divergence.startswith(OTHER_CONTENTS)


def _what_if(table: TableState) -> Json | None:
    branch = table.branches.current
    match, step = branch.match, branch.match.diverged_at
    if branch.old is None:
        return None
    if step is None:
        text = "The same seed and actions were replayed, and play is the same."
    elif table.viewpoint is None or _may_know_why(table.viewpoint, match, step):
        text = f"Play differs from step {step}. {match.divergence}"
    else:
        text = f"Play differs from step {step}. Choose “See everything” for the reason."
    if branch.trial_of and match.step < branch.old.step and not match.over:
        text += f" Only {match.step} of the {_steps(branch.old.step)} could be replayed."
    title = f"What if {differences(branch.old.game, match.game)}?"
    return {"title": title, "text": text, "step": step, "unfinished": not match.over}
