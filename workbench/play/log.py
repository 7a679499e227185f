"""The log of a step as a seat reads it, where no event passes for the mover's when it is another seat's."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from workbench.engine.glossary import Glossary
from workbench.play.steps import Happening, Step
from workbench.rules.records import field_names, holes_of, wording_of


class Line(NamedTuple):
    turn: int
    player: int
    text: str
    is_action: bool
    whose: int | None = None  # the seat to name before an event that is about it, but does not say so
    during: int | None = None  # the seat to whose turn play has gone on, before an event that has no seat of its own


def lines_of(step: Step, seat: int | None, words: Glossary) -> list[Line]:
    decision = step.decision
    lines = [Line(decision.turn, decision.player, decision.text_for(seat, words), True)] if decision else []
    told = [(happening, text) for happening in step.happenings if (text := happening.text_for(seat, words))]
    owners = [_known_owner(happening, seat) for happening, _ in told]
    mover, turn = (decision.player, decision.turn) if decision else (None, 0)
    owned = {(type(happening.event), owner) for (happening, _), owner in zip(told, owners, strict=True)}
    # An event with no seat of its own may be nobody's, such as a card that is turned up, unless it goes round.
    goes_round = {
        kind for kind, count in Counter(kind for kind, owner in owned if owner is not None).items() if count > 1
    }
    only_the_movers, current = {*owners} <= {mover, None}, mover
    for (happening, text), owner in zip(told, owners, strict=True):
        line, kind = Line(happening.turn, happening.player, text, False), type(happening.event)
        if owner is not None and ("player" in field_names(kind) or kind in goes_round):
            current = owner
            if not only_the_movers and "player" not in holes_of(wording_of(kind).text):
                line = line._replace(whose=owner)
        elif owner not in (current, None) and happening.turn != turn:
            current, line = owner, line._replace(during=owner)
        lines.append(line)
    return lines


def _known_owner(happening: Happening, seat: int | None) -> int | None:
    """A secret wording may be there to hide who it was."""
    event, wording = happening.event, wording_of(type(happening.event))
    is_in_on_it = seat is None or wording.secret is None or seat in (getattr(event, name) for name in wording.seen_by)
    return happening.player if is_in_on_it else None
