"""What `wb.check` returns."""

from __future__ import annotations

import html
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import polars as pl

from workbench.checking.faults import WARNINGS, Sighting
from workbench.errors import WorkbenchError
from workbench.interrupts import uninterrupted
from workbench.messages import _, joined, ngettext
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.seeds import whole_number

if TYPE_CHECKING:
    from workbench.estimates.display import Chart

_LEVELS = ("fault", "warning", "waived")
_COLUMNS = {"level": pl.String, "kind": pl.String, "text": pl.String, "seed": pl.Int64, "step": pl.Int64}


class CheckReport:
    """`findings` has a row for each thing found, the worst first: level, kind, text, seed, step."""

    def __init__(
        self,
        game: Game,
        sightings: Sequence[Sighting],
        waivers: Mapping[str, str],
        counts: Mapping[tuple[str, str], int],
        method: str,
        seed: int,
    ) -> None:
        def level(sighting: Sighting) -> str:
            return "waived" if sighting.fault in waivers else "warning" if sighting.fault in WARNINGS else "fault"

        self.game, self.seed = game, seed
        self._counts, self._method, self._waivers = counts, method, waivers
        self._sightings = sorted(sightings, key=lambda sighting: _LEVELS.index(level(sighting)))
        rows = [
            (
                level(one),
                str(one.fault),
                one.text,
                *((one.match.seed, len(one.match.history)) if one.match else (None, None)),
            )
            for one in self._sightings
        ]
        self.findings = pl.DataFrame(rows, _COLUMNS, orient="row")

    @property
    def ok(self) -> bool:
        """Whether no fault was found. Warnings and waived findings do not count."""
        return "fault" not in self.findings["level"]

    def replay(self, finding: int = 0) -> Match:
        """The game that shows a finding, stopped where it does. Findings count from 0."""
        if not self._sightings:
            raise WorkbenchError("The check found nothing, so there is nothing to replay.")
        match = self._sightings[whole_number("finding", finding, 0, len(self._sightings) - 1)].match
        if match is None:
            raise WorkbenchError(f"No game can be shown for finding {finding}: its text is all there is.")
        return match.at(len(match.history))

    def chart(self) -> Chart:
        """How often each kind of action and event came up in the random games."""
        with uninterrupted():
            import altair as alt

        from workbench.estimates import marks

        title = "What came up in random play"
        if not self._counts:
            return marks.empty_chart(title, reason="A fault stopped the games")
        commonest = sorted(self._counts.items(), key=lambda entry: -entry[1])
        rows = [{"kind": f"{name} ({what})", "times": count} for (what, name), count in commonest]
        order = [marks.plain(row["kind"]) for row in rows]
        place = alt.Chart().encode(
            alt.X("times:Q", title=None, axis=marks.number_axis(share=False, ticks=3)),
            alt.Y("kind:N", title=None, scale=alt.Scale(domain=order)),
        )
        labels = place.mark_text(align="left", dx=4).encode(text=alt.Text("times:Q", format=","))
        words = "; ".join(f"{row['kind']} {row['times']}" for row in rows)
        return alt.LayerChart(
            data=marks.data(rows),
            layer=[place.mark_bar(), labels],
            title=marks.heading(title),
            description=marks.plain(f"{title}: {words}."),
            width=marks.WIDTH,
        )

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        lines = [f"{number}. {label}: {text}" for number, (label, text) in enumerate(self._entries())]
        return "\n".join([self._verdict, *lines, self._footer])

    def _repr_html_(self) -> str:
        items = "".join(f"<li><b>{html.escape(label)}:</b> {html.escape(text)}</li>" for label, text in self._entries())
        return (
            f'<div style="max-width:52em"><p><b>{html.escape(self._verdict)}</b></p><ol start="0">{items}</ol>'
            f"<p><em>{html.escape(self._footer)}</em></p></div>"
        )

    @property
    def _verdict(self) -> str:
        levels = self.findings["level"].to_list()
        faults, warnings = levels.count("fault"), levels.count("warning")
        name = self.game.name
        verdict = (
            ngettext("{name} has {count:,} fault", "{name} has {count:,} faults", faults, name=name)
            if faults
            else _("{name} passes the check", name=name)
        )
        if warnings:
            return ngettext(
                "{verdict}, with {count:,} warning.", "{verdict}, with {count:,} warnings.", warnings, verdict=verdict
            )
        return f"{verdict}."

    @property
    def _footer(self) -> str:
        shown = self.findings.filter(pl.col("level") != "waived")["seed"].is_not_null().any()
        return joined(
            [self._method, _("wb.check(...).replay(number) is the match that shows a finding.") if shown else ""]
        )

    def _entries(self) -> list[tuple[str, str]]:
        entries = []
        for level, kind, text, seed, step in self.findings.iter_rows():
            where = "" if seed is None else " " + _("(Seed {seed}, step {step}.)", seed=seed, step=step)
            entries.append(
                (f"{level.capitalize()}, {kind}", self._waivers[kind] if level == "waived" else text + where)
            )
        return list(dict.fromkeys(entries))
