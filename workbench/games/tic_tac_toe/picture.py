from workbench.picture import Grid, Scene, Sight, Token, seat_colour

SYMBOLS = ("cross", "ring")


def draw(sight: Sight) -> Scene:
    scene = Scene(290, 286)
    scene.add(Grid(30, 16, 3, 3, cell=80, style="lines"))
    for cell, seat in sight.state.board.items():
        if seat is not None:
            scene.add(Token(*scene.at(cell), seat_colour(seat), size=60, symbol=SYMBOLS[seat]))
    for option in sight.options:
        scene.tie(option, option.action.cell)
    if sight.last_move:
        scene.mark(sight.last_move.action.cell)
    return scene
