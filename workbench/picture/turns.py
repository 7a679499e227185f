"""The flowchart of a declared turn."""

from __future__ import annotations

from collections.abc import Collection

from workbench.picture.basics import Box, Text
from workbench.picture.flowchart import Flowchart
from workbench.picture.scene import Scene
from workbench.rules.phrases import phrase
from workbench.rules.turns import TurnStructure

_WIDTH, _MARGIN, _NODE_HEIGHT, _PITCH = 178, 8, 27, 35.5


def turn_chart(
    structure: TurnStructure,
    left: float = _MARGIN,
    top: float = _MARGIN,
    *,
    lit: str | None = None,
    skipped: Collection[str] = (),
) -> Scene:
    """The turn's steps from top to bottom, on a band for each phase. Its spots are "step draw" and so on."""
    steps = [step for step in structure.steps if step.name not in skipped]
    names = (phrase("{step} (now)", step=step.name) if step.name == lit else step.name for step in steps)
    order = phrase("The steps of a turn: {steps}.", steps=tuple(names))
    scene = Scene(left + _WIDTH + _MARGIN, top + len(steps) * _PITCH + _MARGIN, order)
    y = top
    for phase in structure.phases:
        if rows := sum(step in steps for step in phase.steps):
            scene.add(Box(left, y, _WIDTH, rows * _PITCH - 2.5, fill="board"))
            scene.add(Text(left + 4, y + 10, phase.name, size=10, width=60, lines=2.2))
            y += rows * _PITCH
    chart = Flowchart(
        left + 72,
        top + 3,
        (tuple(step.name for step in steps),),  # tuples, so that the same chart is not checked again
        tuple(structure.arrows(skipped)),
        lit=lit or None,
        labels=tuple((step.name, step.label or step.name.replace("_", " ")) for step in steps),
        node_width=92,
        node_height=_NODE_HEIGHT,
        row_gap=_PITCH - _NODE_HEIGHT,
        column_gap=28,
        spot="step",
    )
    scene.add(chart)
    return scene


def add_turn_chart(scene: Scene, structure: TurnStructure, step: str) -> None:
    """Widens a default picture, to show the turn beside it."""
    chart = turn_chart(structure, scene.width - 2, 12, lit=step if step in structure.names else None)
    scene.width, scene.height = chart.width, max(scene.height, chart.height)
    for piece in chart.pieces:
        scene.add(piece)
