from workbench.picture import Box, Button, Panel, Pile, PlayingCard, Scene, Sight, Text, seat_colour


def draw(sight: Sight) -> Scene:
    scene, state = Scene(480, 236), sight.state
    stakes = state.stakes
    for seat, hand in enumerate(state.hands):
        left = 12 + 316 * seat
        note = f"{state.scores[seat]:+}" if sight.player is None else ""
        colour, active = seat_colour(seat), seat == sight.player
        scene.add(Panel(left, 12, 140, 156, f"Seat {seat}", colour=colour, note=note, active=active))
        scene.add(PlayingCard(left + 70, 88, hand[0] and str(hand[0]), width=60))
        scene.add(Text(left + 70, 150, f"Staked {stakes[seat]}", align="centre"))
    scene.add(Text(240, 28, f"Round {state.round}", colour="muted", align="centre"))
    scene.add(Pile(198, 88, len(state.deck), width=60))
    if state.board:
        scene.add(PlayingCard(278, 88, str(state.board[0]), width=60))
    else:
        scene.add(Box(248, 46, 60, 84, fill=None, stroke="line", dashed=True))
    scene.add(Text(240, 152, f"Pot {sum(stakes)}", size=18, bold=True, align="centre"))
    owed, more = abs(stakes[0] - stakes[1]), sight.params.raise_sizes[state.round - 1]
    labels = {"fold": "Fold", "call": f"Call {owed}" if owed else "Check", "raise": f"Raise {more}"}
    for option in sight.options:
        scene.add(
            Button(78 + 112 * list(labels).index(option.kind), 184, 100, 40, labels[option.kind], spot=option.kind)
        )
        scene.tie(option, option.kind)
    return scene
