"""One game of each shipped game as readable text, so that a rule change shows as a diff.

`python -m tests.games.playthrough [GAME ...]` renews the files in playthroughs/.
"""

import hashlib
import json
import sys
from collections import Counter
from pathlib import Path

import workbench as wb
from workbench.play.loading import game_ids

FOLDER = Path(__file__).with_name("playthroughs")
MOST_STEPS = 400
MOST_OPTIONS = 12


def playthrough(game_id):
    return "".join(f"{line}\n" for line in _lines(wb.load(game_id).new(seed=1)))


def _lines(match):
    yield f"# {match.game.title}, seed {match.seed}. Renew with: python -m tests.games.playthrough"
    yield from (f"{name} = {value!r}" for name, value in match.game.params.items() if not hasattr(value, "height"))
    view, turn = match.view(None), None
    yield from ["", "## At the first decision", *(f"{name}: {_text(value)}" for name, value in view.items())]
    yield from (f"seat 0 sees {path}: {now}" for path, _, now in _changes(view, match.view(0), ""))
    while not match.over and len(match.history) < MOST_STEPS:
        if match.turn != turn:
            turn = match.turn
            yield from ["", f"## Turn {turn}" if turn else "## Set-up"]
        seat, options = match.player, match.actions()
        # Ranking by a digest keeps the same choice when a rule adds or reorders other options.
        match.apply(min(options, key=lambda text: _digest(f"{len(match.history)} {text}")))
        more = f" | and {len(options) - MOST_OPTIONS} more" * (len(options) > MOST_OPTIONS)
        yield f"seat {seat}: {match.history[-1]}" + f"   (of {' | '.join(options[:MOST_OPTIONS])}{more})" * (
            len(options) > 1
        )
        yield from _told(match.steps[-1], match.game.seats)
        before, view = view, match.view(None)
        changes = _changes(*({**each, "under_way": None} for each in (before, view)), "")
        yield from (f"    {path}: {was} -> {now}" for path, was, now in changes)
    yield from ["", f"## Won by {match.winners}: {match.ending}" if match.over else "## Stopped here"]
    yield from (
        f"seat {seat}: {score:g} {parts or ''}".strip()
        for seat, (score, parts) in enumerate(zip(match.scores, match.score_parts, strict=True))
    )


def _told(step, seats):
    for entry in (step.decision, *step.happenings):
        whole = entry.text_for(None)
        if whole and entry is not step.decision:
            yield f"  * {whole}"
        for text in sorted({entry.text_for(seat) for seat in range(seats)} - {whole}):
            yield f"    (others read: {text or 'nothing'})"


def _changes(was, now, path):
    if was == now:
        return
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            yield from _changes(was.get(key), now.get(key), f"{path}.{key}".lstrip("."))
    elif not (isinstance(was, list) and isinstance(now, list)) or len(_text(was) + _text(now)) < 50:
        yield path, _text(was), _text(now)
    elif len(was) == len(now) and isinstance(was[0], list | dict):
        for index, pair in enumerate(zip(was, now, strict=True)):
            yield from _changes(*pair, f"{path}[{index}]")
    elif len(was) == len(now):
        yield path, _text(was), _text(now)
    else:
        had, has = Counter(map(_text, was)), Counter(map(_text, now))
        yield path, *(f"[{', '.join(['...', *only.elements()])}]" for only in (had - has, has - had))


def _text(value):
    return json.dumps(value, ensure_ascii=False).replace('"', "")


def _digest(text):
    return hashlib.sha256(text.encode()).digest()


if __name__ == "__main__":
    for name in sys.argv[1:] or game_ids():
        (FOLDER / f"{name}.txt").write_text(playthrough(name), encoding="utf-8", newline="\n")
