from itertools import permutations

from workbench.picture import Button, Panel, Scene, Sight, Symbol, Text, Token, seat_colour

WIDTH, ROW, FIRST, STEP = 560, 42, 270, 60


def draw(sight: Sight) -> Scene:
    """A row for each agent, and a column for each mission."""
    state, bottom = sight.state, 84 + ROW * sight.seats
    scene = Scene(WIDTH, bottom + 76)
    scene.add(Text(16, 26, f"Mission {state.mission + 1}", size=18, bold=True))
    scene.add(Text(16, 50, f"Proposal {state.rejected + 1} of {sight.params.proposals}", colour="muted"))
    for mission, (size, sabotages) in enumerate(zip(sight.params.sizes, state.sabotages, strict=True)):
        x = FIRST + STEP * mission
        if sabotages is None:
            scene.add(Token(x, 34, "paper", size=38, text=str(size)))
        else:
            scene.add(Token(x, 34, "red" if sabotages else "green", size=38, symbol="cross" if sabotages else "tick"))
            scene.add(Text(x, 66, f"{sabotages} against" * bool(sabotages), size=11, colour="muted", align="centre"))
    for seat, agent in enumerate(state.agents):
        top, active = 80 + ROW * seat, seat == sight.player
        scene.add(Panel(12, top, WIDTH - 24, ROW - 6, f"Seat {seat}", colour=seat_colour(seat), active=active))
        scene.add(
            Button(150, top + 4, 76, ROW - 14, agent.card[0].value if agent.card[0] else "?", spot=f"seat {seat}")
        )
        if seat == state.leader:
            scene.add(Symbol(124, top + 17, "crown"))
        for mission, (went, approved) in enumerate(zip(agent.went, agent.approved, strict=True)):
            x = FIRST + STEP * mission
            if went or (mission == state.mission and state.proposed[seat]):
                scene.add(Token(x - 10, top + 18, seat_colour(seat) if went else "grey", size=24, symbol="shield"))
            if mission < state.mission or (mission == state.mission and state.rejected):
                scene.add(Symbol(x + 14, top + 18, "tick" if approved else "cross", size=14, colour="muted"))
    scene.add(
        Text(
            16,
            bottom + 8,
            "A shield marks who was sent, and a tick or a cross the latest vote.",
            size=11,
            colour="muted",
        )
    )
    for place, option in enumerate(sight.options):
        if option.kind == "propose":
            for order in permutations(option.action.team):
                scene.tie(option, *(f"seat {seat}" for seat in order))
        else:
            scene.add(Button(12 + 120 * place, bottom + 26, 110, 38, option.kind.capitalize(), spot=option.kind))
            scene.tie(option, option.kind)
    if sight.options and sight.options[0].kind == "propose":
        scene.add(Text(16, bottom + 44, f"Click the cards of {sight.params.sizes[state.mission]} agents.", bold=True))
    return scene
