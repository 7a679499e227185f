"""What every analysis returns: figures, sentences, charts, and how to work them out again."""

from __future__ import annotations

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from workbench.estimates.display import Chart, to_html
from workbench.messages import shown

if TYPE_CHECKING:
    from workbench.play.game import Game

Recipe = dict[str, Any]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Result:
    title: str
    method: str
    """The bots, the number of games and the seed, in a sentence."""
    answers: list[str]
    frame: pl.DataFrame
    games: list[Game]
    """The games that the analysis was given."""
    seed: int | None
    recipe: Recipe | None
    """Plain data for `recipes.reproduce`; None if the analysis rested on the designer's own code or runs."""
    _bots: object = None
    """The recipe names their models by digest alone, which finds them for as long as they are held."""

    @property
    def sentences(self) -> list[str]:
        return list(map(shown, [*self.answers, self.method]))

    def frame_texts(self) -> list[str]:
        """The messages that `frame` holds as written."""
        return []

    def charts(self) -> list[Chart]:
        """The charts one by one, each narrow enough for a phone."""
        raise NotImplementedError

    def chart(self) -> Chart:
        """All the charts as one altair chart."""
        from workbench.estimates.marks import grid

        return grid(self.charts(), self.title, self.method)

    def __repr__(self) -> str:
        return "\n".join([shown(self.title), *(f"- {shown(answer)}" for answer in self.answers), shown(self.method)])

    def _repr_html_(self) -> str:
        pictures = "".join(to_html(chart) for chart in self.charts())
        return (
            '<div style="max-width:52em;line-height:1.45">'
            f'<p style="font-size:1.2em;margin:0 0 .4em"><strong>{html.escape(shown(self.title))}</strong></p>'
            f"{self._answers_html()}"
            f'<div style="display:flex;flex-wrap:wrap;gap:8px;align-items:flex-start;margin:.8em 0">{pictures}</div>'
            f"<p><em>{html.escape(shown(self.method))}</em></p></div>"
        )

    def _answers_html(self) -> str:
        return bullets(self.answers)


def bullets(sentences: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{html.escape(shown(sentence))}</li>' for sentence in sentences)}</ul>"
