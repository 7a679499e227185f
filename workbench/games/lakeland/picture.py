from workbench.picture import Box, Button, Circle, Panel, Pawn, Polygon, Scene, Sight, Symbol, Text, seat_colour

from .tiles import Terrain, Tile

SIDE, LEFT = 480, 500
PAINTS = {Terrain.FOREST: ("green", "club"), Terrain.LAKE: ("blue", "drop")}
WAYS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # on the page, clockwise from the top


def draw(sight: Sight) -> Scene:
    scene, state = Scene(680, SIDE + 16), sight.state
    xs, ys = ([getattr(cell, axis) for cell in state.table] for axis in "xy")
    size = min(64, SIDE / (max(max(xs) - min(xs), max(ys) - min(ys)) + 3))

    def middle(x: int, y: int) -> tuple[float, float]:
        across, up = x - (min(xs) + max(xs)) / 2, y - (min(ys) + max(ys)) / 2
        return 8 + SIDE / 2 + size * across, 8 + SIDE / 2 - size * up

    for cell, tile in state.table.items():
        _draw_tile(scene, *middle(cell.x, cell.y), size, tile, str(cell))
    for cell, warden in state.wardens.items():
        (x, y), (dx, dy) = scene.at(cell), WAYS[state.table[cell].sides.index(warden.terrain)]
        x, y = x + dx * size * 0.26, y + dy * size * 0.26
        scene.add(Circle(x, y, size * 0.52, fill="paper"))
        scene.add(Pawn(x, y, seat_colour(warden.owner), size=size * 0.42))
    lays = [option for option in sight.options if option.kind == "lay"]
    for cell in dict.fromkeys(option.action.cell for option in lays):
        x, y = middle(cell.x, cell.y)
        scene.add(
            Box(
                x - size / 2 + 2,
                y - size / 2 + 2,
                size - 4,
                size - 4,
                fill=None,
                stroke="line",
                dashed=True,
                spot=str(cell),
            )
        )
    _draw_margin(scene, sight)
    for option in lays:
        scene.tie(option, str(option.action.tile), option.action.cell)
    if laid := next((move for move in sight.moves if move.kind == "lay"), None):
        scene.mark(laid.action.cell)
    return scene


def _draw_margin(scene: Scene, sight: Sight) -> None:
    state, claims = sight.state, [option for option in sight.options if option.kind != "lay"]
    for seat in range(sight.seats):
        colour, active, top = seat_colour(seat), seat == sight.player, 8 + 58 * seat
        note = f"{state.banked[seat]} banked"
        scene.add(Panel(LEFT, top, 172, 52, f"Seat {seat}", colour=colour, note=note, active=active))
        for place in range(state.spare[seat]):
            scene.add(Pawn(LEFT + 18 + 19 * place, top + 38, colour, size=17))
    scene.add(Text(LEFT, 312, f"{len(state.stack)} more in the stack", colour="muted"))
    for place, option in enumerate(claims):
        text = f"Claim the {option.action.terrain.name.lower()}" if option.kind == "claim" else "Pass"
        scene.add(Button(LEFT, 332 + 46 * place, 172, 38, text, spot=text))
        scene.tie(option, text)
    if sight.player is not None and not claims:
        for place, tile in enumerate(dict.fromkeys(state.drawn[-1].turned(quarters) for quarters in range(4))):
            _draw_tile(scene, LEFT + 44 + 82 * (place % 2), 366 + 80 * (place // 2), 68, tile, str(tile))


def _draw_tile(scene: Scene, x: float, y: float, size: float, tile: Tile, spot: str) -> None:
    """Sides of one terrain meet in the middle. A lone side stops short of it."""
    half = size / 2
    scene.add(Box(x - half, y - half, size, size, fill="yellow_tint", radius=0))
    for terrain, (colour, symbol) in PAINTS.items():
        ways = [way for way, side in zip(WAYS, tile.sides, strict=True) if side == terrain]
        for dx, dy in ways:
            depth, breadth = (0, 0) if len(ways) > 1 else (0.35, 0.3)
            corners = ((1, -1), (1, 1), (depth, breadth), (depth, -breadth))
            points = [
                (x + half * (out * dx - along * dy), y + half * (out * dy + along * dx)) for out, along in corners
            ]
            scene.add(Polygon(points, fill=colour))
            scene.add(Symbol(x + half * dx * 0.7, y + half * dy * 0.7, symbol, size=size * 0.2, colour="paper"))
        if len(ways) == 2 and ways[0][0] + ways[1][0] == ways[0][1] + ways[1][1] == 0:
            scene.add(Circle(x, y, size * 0.36, fill=colour))
    scene.add(Box(x - half, y - half, size, size, fill=None, stroke="line", radius=0, spot=spot))
