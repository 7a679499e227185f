from workbench.picture import Button, Panel, PlayingCard, Scene, Sight, Text, seat_colour, spread

WIDTH = 640
# By seat, counting on from the viewer: the top left of its panel, and the middle of its card in the trick.
PANELS = ((12, 300), (12, 118), (230, 12), (448, 118))
TRICK = ((320, 238), (256, 190), (320, 144), (384, 190))


def draw(sight: Sight) -> Scene:
    scene, state, me = Scene(WIDTH, 466), sight.state, sight.seat if sight.seat is not None else sight.player or 0
    scene.add(Text(16, 24, f"Deal {state.deal} of {sight.params.deals}", colour="muted"))
    scene.add(Text(16, 46, f"Seats 0 and 2: {state.scores[0]}", bold=True))
    scene.add(Text(16, 66, f"Seats 1 and 3: {state.scores[1]}", bold=True))
    for place, (left, top) in enumerate(PANELS):
        seat = (me + place) % 4
        width, height, card_width = (180, 88, 30) if place else (WIDTH - 24, 110, 44)
        bid = state.bids[seat]
        note = "no bid yet" if bid is None else f"took {state.tricks[seat]} of {bid or 'nil'}"
        colour, active = seat_colour(seat % 2), seat == sight.player
        scene.add(Panel(left, top, width, height, f"Seat {seat}", colour=colour, note=note, active=active))
        cards = sorted(state.hands[seat], key=lambda card: (card.suit, (card.rank - 2) % 13) if card else (4, 0))
        for x, card in zip(spread(len(cards), left + 8, left + width - 8, card_width, gap=2), cards, strict=True):
            face = card and str(card)
            scene.add(PlayingCard(x, top + 14 + height / 2, face, width=card_width, spot=face or ""))
    for order, card in enumerate(state.trick):
        seat = (state.leader + order) % 4
        scene.add(PlayingCard(*TRICK[(seat - me) % 4], str(card), width=52, spot=str(card)))
        if seat == state.winning:
            scene.mark(str(card))
    if state.played and not state.trick:
        scene.add(Text(320, 150, f"Last trick, to seat {state.leader}", colour="muted", align="centre"))
        for x, card in zip(spread(4, 230, 410, 36), state.played[-4:], strict=True):
            scene.add(PlayingCard(x, 194, str(card), width=36))
    for option in sight.options:
        if option.kind == "bid":
            tricks = option.action.tricks
            scene.add(Button(12 + 44.3 * tricks, 420, 40, 36, str(tricks or "Nil"), spot=f"bid {tricks}"))
            scene.tie(option, f"bid {tricks}")
        else:
            scene.tie(option, str(option.action.card))
    return scene
