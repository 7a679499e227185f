from workbench.picture import Box, Button, Panel, Pile, PlayingCard, Scene, Sight, Text, seat_colour


def draw(sight: Sight) -> Scene:
    scene, view = Scene(480, 236), sight.view
    stakes = view["stakes"]
    for seat, hand in enumerate(view["hands"]):
        left = 12 + 316 * seat
        note = f"{view['scores'][seat]:+}" if sight.player is None else ""
        colour, active = seat_colour(seat), seat == sight.player
        scene.add(Panel(left, 12, 140, 156, f"Seat {seat}", colour=colour, note=note, active=active))
        scene.add(PlayingCard(left + 70, 88, hand[0], width=60))
        scene.add(Text(left + 70, 150, f"Staked {stakes[seat]}", align="centre"))
    scene.add(Text(240, 28, f"Round {view['round']}", colour="muted", align="centre"))
    scene.add(Pile(198, 88, len(view["deck"]), width=60))
    if view["board"]:
        scene.add(PlayingCard(278, 88, view["board"][0], width=60))
    else:
        scene.add(Box(248, 46, 60, 84, fill=None, stroke="line", dashed=True))
    scene.add(Text(240, 152, f"Pot {sum(stakes)}", size=18, bold=True, align="centre"))
    owed, more = abs(stakes[0] - stakes[1]), sight.params.raise_sizes[view["round"] - 1]
    labels = {"fold": "Fold", "call": f"Call {owed}" if owed else "Check", "raise": f"Raise {more}"}
    for place, (action, label) in enumerate(labels.items()):
        if action in sight.actions:
            scene.add(Button(78 + 112 * place, 184, 100, 40, label, spot=action))
            scene.tie(action, action)
    return scene
