from collections.abc import Sequence

from workbench.picture import Button, Panel, Pile, Scene, Sight, Text, Token, seat_colour

from .cards import TOP, Card, Colour

ROW = 116


def draw(sight: Sight) -> Scene:
    state = sight.state
    scene = Scene(560, 152 + ROW * sight.seats + 48)
    scene.add(Panel(12, 12, 536, 130, "Beacons", note=f"{len(state.built)} of {TOP * len(Colour)}"))
    for place, (colour, height) in enumerate(zip(Colour, state.heights, strict=True)):
        x = 56 + 68 * place
        scene.add(Token(x, 74, colour.value, size=52, text=str(height)))
        gone = "".join(sorted(str(card.number) for card in state.discards if card.colour == colour))
        scene.add(Text(x, 112, gone, size=11, colour="muted", align="centre", width=64))
    scene.add(Text(192, 130, "discarded" * bool(state.discards), size=11, colour="muted", align="centre"))
    scene.add(Pile(404, 78, len(state.deck), "deck"))
    scene.add(Text(446, 66, f"Clues: {state.tokens}", bold=True))
    scene.add(Text(446, 90, f"Lives: {state.lives}", bold=True, colour="bad" if state.lives < 2 else "ink"))
    for seat in range(sight.seats):
        _draw_hand(scene, sight, seat, 152 + ROW * seat)
    for place, kind in enumerate(dict.fromkeys(it.kind for it in sight.options if hasattr(it.action, "place"))):
        scene.add(Button(12 + 110 * place, scene.height - 46, 100, 36, kind.capitalize(), spot=kind))
    for option in sight.options:
        action = option.action
        if hasattr(action, "place"):
            scene.tie(option, f"card {sight.player} {action.place}", option.kind)
            continue
        is_colour = hasattr(action, "colour")
        place = list(Colour).index(action.colour) if is_colour else action.number - 1
        x, y, spot = (
            388 + 34 * place,
            152 + ROW * action.to + (46 if is_colour else 82),
            f"{option.kind} {action.to} {place}",
        )
        look = {"colour": action.colour.value} if is_colour else {"colour": "paper", "text": str(action.number)}
        scene.add(Token(x, y, size=30, spot=spot, **look))
        scene.tie(option, spot)
    return scene


def _draw_hand(scene: Scene, sight: Sight, seat: int, top: float) -> None:
    """Under each card is what its holder has been told of it."""
    assert sight.observation is not None
    colour, active = seat_colour(seat), seat == sight.player
    note = "tell of" * any(getattr(option.action, "to", None) == seat for option in sight.options)
    scene.add(Panel(12, top, 536, ROW - 8, f"Seat {seat}", colour=colour, note=note, active=active))
    told = sight.observation.could_be(f"hands[{seat}]", told=True)
    for place, (card, fitting) in enumerate(zip(sight.state.hands[seat], told, strict=True)):
        x, spot = 56 + 68 * place, f"card {seat} {place + 1}"
        colours, numbers = _left(fitting)
        face, number = (card.colour.value, str(card.number)) if card else ("grey", "?")
        scene.add(Token(x, top + 54, face, size=48, text=number, spot=spot))
        for order, each in enumerate(colours if len(colours) < len(Colour) else ()):
            scene.add(Token(x + 14 * (order - (len(colours) - 1) / 2), top + 87, each.value, size=13))
        scene.add(Text(x, top + 100, numbers * (len(numbers) < TOP), size=11, bold=True, align="centre"))


def _left(fitting: Sequence[Card]) -> tuple[list[Colour], str]:
    colours = [colour for colour in Colour if any(card.colour == colour for card in fitting)]
    return colours, "".join(sorted({str(card.number) for card in fitting}))
