from workbench.picture import Button, Die, Panel, Scene, Sight, Text, Token, add_board, seat_colour

from .pieces import ROAD_COST, TOWN_COST, VILLAGE_COST, Good

LEFT, WIDTH = 456, 232
COSTS = {"Road": ROAD_COST, "Village": VILLAGE_COST, "Town": TOWN_COST}
COLOURS = dict(zip(Good, ("green", "orange", "purple", "teal"), strict=True))


def draw(sight: Sight) -> Scene:
    scene, state = Scene(700, 540), sight.state
    add_board(scene, sight, "land", 8, 8, width=440)
    for seat in range(sight.seats):
        _draw_seat(scene, sight, seat, 12 + 84 * seat)
    for place, (name, cost) in enumerate(COSTS.items()):
        goods = ", ".join(f"{count} {good.value}" for good, count in cost.items())
        scene.add(Text(LEFT, 362 + 18 * place, f"{name}: {goods}", size=12, colour="muted"))
    for place, pips in enumerate(filter(None, state.dice)):
        scene.add(Die(LEFT + 18 + 42 * place, 438, pips))
    scene.add(Text(LEFT + WIDTH, 438, f"Round {state.round}", colour="muted", align="right"))
    _draw_choices(scene, sight)
    if built := sight.last_move and (sight.last_move.fields.get("edge") or sight.last_move.fields.get("corner")):
        scene.mark(str(built))
    return scene


def _draw_seat(scene: Scene, sight: Sight, seat: int, top: float) -> None:
    state, active = sight.state, seat == sight.player
    note = f"built {state.built[seat]}, line of {state.lines[seat]}"
    scene.add(Panel(LEFT, top, WIDTH, 78, f"Seat {seat}", colour=seat_colour(seat), note=note, active=active))
    for place, (good, count) in enumerate(zip(Good, state.goods[seat], strict=True)):
        x = LEFT + 32 + 56 * place
        scene.add(Token(x, top + 43, COLOURS[good], size=28, text=str(count), symbol="", spot=f"{good.value} {seat}"))
        scene.add(Text(x, top + 67, good.value, size=11, colour="muted", align="centre"))


def _draw_choices(scene: Scene, sight: Sight) -> None:
    """To trade, click the good to give, then the one to take in the row for the market or for an offer."""
    rows = {"exchange": f"Market, {sight.params.rate} for 1:", "offer": "Offer, 1 for 1:"}
    for row, (kind, label) in enumerate(rows.items()):
        if any(option.kind == kind for option in sight.options):
            scene.add(Text(12, 478 + 38 * row, label))
            for place, good in enumerate(Good):
                scene.add(Button(128 + 78 * place, 462 + 38 * row, 72, 32, good.value, spot=f"{kind} {good.value}"))
    buttons = [option for option in sight.options if not vars(option.action)]
    for place, option in enumerate(buttons):
        scene.add(Button(LEFT + 120 * place, 480, 112, 44, option.kind.capitalize(), spot=option.kind))
        scene.tie(option, option.kind)
    if len(buttons) > 1 and (offer := sight.state.offer):
        text = f"Seat {sight.state.player} offers you {offer.give.value} for {offer.take.value}."
        scene.add(Text(LEFT - 16, 502, text, bold=True, align="right"))
    for option in sight.options:
        action = option.action
        if option.kind in rows:
            scene.tie(option, f"{action.give.value} {sight.player}", f"{option.kind} {action.take.value}")
        elif option not in buttons:
            scene.tie(option, str(action.edge if option.kind == "road" else action.corner))
