from workbench.picture import Button, Meter, Panel, Scene, Sight, Text, seat_colour


def draw(sight: Sight) -> Scene:
    scene, goal, at_stake = Scene(420, 214), sight.params.goal, sight.state.turn_total
    for seat, score in enumerate(sight.state.scores):
        top, colour, active = 12 + 70 * seat, seat_colour(seat), seat == sight.player
        scene.add(Panel(12, top, 396, 60, f"Seat {seat}", colour=colour, note=f"{score} of {goal}", active=active))
        reach = min(score + (at_stake if active else 0), goal)
        scene.add(Meter(24, top + 34, 372, 14, reach, goal, colour="line"))  # what holding would add shows in grey
        if score:
            scene.add(Meter(24, top + 34, 372 * min(score, goal) / goal, 14, 1, 1, colour=colour))
    if sight.player is not None:
        scene.add(Text(16, 178, f"At stake: {at_stake}", size=18, bold=True))
        scene.add(Button(212, 158, 92, 40, "Roll", spot="roll"))
        scene.add(Button(316, 158, 92, 40, "Hold", spot="hold"))
    for option in sight.options:
        scene.tie(option, option.kind)
    return scene
