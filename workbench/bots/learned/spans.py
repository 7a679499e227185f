"""Ways past the spare room of a list or a roster, which is most of the state in many first drafts."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.bots.learned.schema import Field, Span
from workbench.engine import header

_LONGEST = 32  # cells of a roster in one span


def spans_of(fields: Sequence[Field]) -> list[Span]:
    """Each field and span in a roster is also told the number of the first one beyond it."""
    spans, ends = list[Span](), dict[int, tuple[int, int]]()
    for count, field in enumerate(fields, 1):
        size_at, index = field.rosters[-2:] or (header.SEATS, 0)  # there is always a seat
        is_next = spans and (spans[-1].end, spans[-1].size_at) == (field.at, size_at)
        if not is_next or (field.depth and field.at - spans[-1].start >= _LONGEST):
            spans.append(Span(start=field.at, end=field.at, size_at=size_at, index=index, is_in_list=field.is_in_list))
        spans[-1].end += field.width
        ends |= dict.fromkeys(field.rosters[::2], (count, len(spans)))
    for field in (field for field in fields if field.depth):
        field.after_roster = ends[field.rosters[-2]][0]
    for span in (span for span in spans if span.size_at in ends):
        span.after_roster = ends[span.size_at][1]
    return spans
