from workbench.picture import Button, Circle, Line, Scene, Sight, Text, Token, seat_colour
from workbench.rules import Cell

RISE = 3**0.5 / 2  # from one row to the next, in cell widths
CORNERS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2))  # in half widths and thirds of a rise


def draw(sight: Sight) -> Scene:
    size = sight.params.size
    step, last = min(56, 620 / (1.5 * size)), size - 1
    bottom = 22 + step * (RISE * last + 0.6)
    scene = Scene(max(step * (1.5 * last + 1) + 64, 330), bottom + step * 0.6 + 66)

    def centre(x: float, y: float) -> tuple[float, float]:
        return scene.width / 2 + 4 + step * (x + y / 2 - 0.75 * last), bottom - step * RISE * y

    def outline(x: int, y: int) -> list[tuple[float, float]]:
        across, down = centre(x, y)
        return [(across + dx * step / 2, down + dy * step * RISE / 3) for dx, dy in CORNERS]

    for cell, seat in sight.state.board.items():
        scene.add(Line(outline(cell.x, cell.y), weight=1))
        scene.add(Circle(*centre(cell.x, cell.y), step * 0.8, fill="board", spot=str(cell)))
        if seat is not None:
            scene.add(Token(*scene.at(cell), seat_colour(seat), size=step * 0.8))
    for n in range(size):
        scene.add(Line(outline(n, 0)[2:5], colour=seat_colour(0), weight=4))
        scene.add(Line(outline(n, last)[5:] + outline(n, last)[1:2], colour=seat_colour(0), weight=4))
        scene.add(Line(outline(0, n)[4 : 7 if n < last else 6], colour=seat_colour(1), weight=4))
        scene.add(Line(outline(last, n)[1 : 4 if n else 3], colour=seat_colour(1), weight=4))
        scene.add(Text(centre(n, 0)[0], bottom + step * 0.6 + 11, str(Cell(n, 0))[0], colour="muted", align="centre"))
        across, down = centre(0, n)
        scene.add(Text(across - step / 2 - 9, down - 4, str(n + 1), colour="muted", align="right"))
    for seat, aim in enumerate(("bottom to top", "left to right")):
        active = seat == sight.player
        scene.add(Token(24 + 126 * seat, scene.height - 22, seat_colour(seat), size=18))
        scene.add(Text(38 + 126 * seat, scene.height - 22, aim, colour="accent" if active else "muted", bold=active))
    for option in sight.options:
        if option.kind == "swap":
            scene.add(Button(scene.width - 76, scene.height - 38, 64, 30, str(option).capitalize(), spot="swap"))
        scene.tie(option, getattr(option.action, "cell", "swap"))
    if (last := sight.last_move) and last.kind == "place":
        scene.mark(last.action.cell)
    return scene
