"""Numbers as a designer reads them."""

from __future__ import annotations

import math

from workbench.estimates.measures import Estimate
from workbench.messages import _, keyed, ngettext, worded


def figure(value: float | None, share: bool = False, *, signed: bool = False) -> str:
    """About three digits. Only exactly none or all reads as 0% or 100%."""
    if value is None:
        return _("unknown")
    size = abs(value) * (100 if share else 1)
    if share:
        digits = 1 if size < 9.95 or size > 99 else 0
    else:
        digits = min(max(2 - math.floor(math.log10(size)), 0), 3 if size < 0.1 else 2) if size else 0
    while digits < 6 and round(size, digits) != size and round(size, digits) in (0, 100 if share else 0):
        digits += 1
    text = f"{size:,.{digits}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    sign = "" if text == "0" else "−" if value < 0 else "+" if signed else ""
    return f"{sign}{text}{'%' if share else ''}"


@worded
def with_range(estimate: Estimate, *, signed: bool = False) -> str:
    """As in "31% (28% to 34%)"."""
    value, low, high = (figure(each, estimate.share, signed=signed) for each in (estimate.value, *estimate.bounds))
    if estimate.value is not None and estimate.bounds[0] is None:
        return _("{value} (too few games for a range)", value=value)
    return value if low == high else _("{value} ({low} to {high})", value=value, low=low, high=high)


def game_count(count: int) -> str:
    return ngettext("{count:,} game", "{count:,} games", count)


def seat_name(seat: int) -> str:
    return keyed(_("seat {seat}", seat=seat))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
