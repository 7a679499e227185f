"""One player's area: power cards on the left, and stones on the right with a column for each set."""

import functools

from workbench.picture import Box, Circle, Panel, Region, Scene, Sight, Symbol, Text, Token, phrase, spread

from .notation import NAMES, TOP_CARD
from .sets import Layout, lay_out

CARD_WIDTH, CARD_HEIGHT = 22, 34


def draw_player(scene: Scene, sight: Sight, seat: int, left: float, top: float, width: float, height: float) -> None:
    state, name = sight.state, NAMES[seat]
    layout = lay_out(state.stones[seat], seat, state.broken[seat])
    note = "1 point" if state.scores[seat] == 1 else phrase("{score} points", score=state.scores[seat])
    note = phrase("{count} broken · {note}", count=layout.broken, note=note) if layout.broken else note
    note = phrase("{count} complete · {note}", count=layout.complete, note=note) if layout.complete else note
    title, active = phrase("{name} · seat {seat}", name=name.capitalize(), seat=seat), seat == sight.player
    title = phrase("{title} · starts", title=title) if seat == state.start_player else title
    scene.add(Panel(left, top, width, height, title, colour=name, note=note, active=active, spot=f"seat {seat}"))
    scene.seat_colours[seat] = name
    _draw_cards(scene, sight, seat, left + 9, top + 31)

    crowded = max((width - 192) / max(layout.rows, 1) - 4, 10)
    step = min((height - 35) / 5, crowded, 24)
    if layout.loose_keys:
        scene.add(Token(left + 158, top + 44, name, size=22, spot=f"seat {seat} {name}"))
        scene.add(Text(left + 158, top + 66, f"× {layout.loose_keys}", size=12, bold=True, align="centre"))
        scene.add(Text(left + 158, top + 80, "loose", size=11, colour="muted", align="centre"))
        scene.add(Text(left + 158, top + 92, "keys", size=11, colour="muted", align="centre"))
    area = Region(left + 184, top + 29, width - 192, 5 * step)
    _draw_sets(scene, seat, state.stones[seat], layout, area)


def _draw_cards(scene: Scene, sight: Sight, seat: int, left: float, top: float) -> None:
    """Each card keeps its place. The one played this turn is filled in, and greyed once its pawn has moved."""
    for card in range(1, TOP_CARD + 1):
        row, column = divmod(card - 1, 5)
        x, y = left + column * (CARD_WIDTH + 3), top + row * (CARD_HEIGHT + 3)
        if sight.player is not None and sight.state.played[seat] == card:
            fill = "grey" if sight.state.moved[seat] else "back"
        else:
            fill = "paper" if card in sight.state.cards[seat] else ""
        for piece in _card(x, y, seat, card, sight.params.movement[card - 1], fill):
            scene.add(piece)


@functools.lru_cache(maxsize=1024)  # cards are most of the picture, and a replay draws them thousands of times
def _card(x: float, y: float, seat: int, card: int, reach: int, fill: str) -> tuple[Box | Text, ...]:
    if not fill:
        return (Box(x, y, CARD_WIDTH, CARD_HEIGHT, fill=None, stroke="faint", radius=3, dashed=True),)
    return (
        Box(x, y, CARD_WIDTH, CARD_HEIGHT, fill=fill, stroke="line", radius=3, spot=f"seat {seat} card {card}"),
        Text(x + CARD_WIDTH / 2, y + 11, str(card), size=14, bold=True, on=fill, align="centre"),
        Text(x + CARD_WIDTH / 2, y + 26, f"›{reach}", size=10, on=fill, align="centre"),
    )


def _draw_sets(scene: Scene, seat: int, stones: list[int], layout: Layout, area: Region) -> None:
    """The key is on top. A complete set is framed in gold, and a broken one has a red cross for its key."""
    step = area.height / 5
    size = step - 1.5
    columns = spread(layout.rows, area.left, area.left + area.width, step + 3, gap=2)
    levels = [area.top + (level + 0.5) * step for level in range(5)]
    others = [colour for colour in range(len(NAMES)) if colour != seat]
    for row, x in enumerate(columns):
        frame = (x - step / 2 - 1.5, area.top - 1.5, step + 3, area.height + 3)
        if row < layout.broken:
            scene.add(Box(*frame, fill="red_tint", stroke="bad", weight=1.5, dashed=True))
            scene.add(Symbol(x, levels[0], "cross", size=size * 0.75, colour="bad"))
        elif row < layout.broken + layout.sets:
            complete = row < layout.broken + layout.complete
            fill, stroke = ("yellow_tint", "last") if complete else ("board", "faint")
            scene.add(Box(*frame, fill=fill, stroke=stroke, weight=2 if complete else 1))
            scene.add(Token(x, levels[0], NAMES[seat], size=size))
        else:
            scene.add(Circle(x, levels[0], size - 2, fill=None, stroke="line", dashed=True))
        for y, colour in zip(levels[1:], others, strict=True):
            if stones[colour] > row:
                scene.add(Token(x, y, NAMES[colour], size=size))

    lines = {"set keys": columns[layout.broken : layout.broken + layout.sets]}
    lines |= {NAMES[colour]: columns[: stones[colour]] for colour in others}
    for y, (name, xs) in zip(levels, lines.items(), strict=True):
        if xs:
            scene.add(Region(xs[0] - step / 2, y - step / 2, xs[-1] - xs[0] + step, step, spot=f"seat {seat} {name}"))
