from workbench.picture import Grid, Scene, Sight, Token, seat_colour

SYMBOLS = ("cross", "ring")


def draw(sight: Sight) -> Scene:
    scene = Scene(290, 286)
    board = scene.add(Grid(30, 16, 3, 3, cell=80, style="lines"))
    for row, marks in enumerate(reversed(sight.view["board"])):
        for column, seat in enumerate(marks):
            if seat is not None:
                scene.add(Token(*board.at(column, row), seat_colour(seat), size=60, symbol=SYMBOLS[seat]))
    for action in sight.actions:
        scene.tie(action, action.removeprefix("mark "))
    if sight.last_action:
        scene.mark(sight.last_action.removeprefix("mark "))
    return scene
