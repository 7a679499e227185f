from workbench.picture import Grid, Region, Scene, Sight, Text, Token, seat_colour

CELL = 52


def draw(sight: Sight) -> Scene:
    scene = Scene(404, 358)
    board = scene.add(Grid(20, 16, 7, 6, cell=CELL, style="holes", colour="board_alt", labels=False))
    for seat, cells in enumerate(sight.state.discs):
        for cell in cells:
            scene.add(Token(*scene.at(cell), seat_colour(seat), size=43))
    for column in range(7):
        x, _ = board.at(column, 0)
        scene.add(Text(x, 343, str(column), colour="muted", align="centre"))
        scene.add(Region(x - CELL / 2, 16, CELL, 6 * CELL, spot=f"drop {column}"))
    for option in sight.options:
        scene.tie(option, f"drop {option.action.column}")
    if sight.last_move:
        column = sight.last_move.action.column
        scene.mark(board.name(column, sight.state.heights[column] - 1))
    return scene
