from collections import Counter

from workbench.picture import Button, Card, Panel, Pile, Scene, Sight, Text, seat_colour, spread

from .cards import Design

WIDTH, CARD, PER_ROW = 700, 90, 7
COLOURS = {"coin": "yellow", "point": "green", "action": "purple"}


def draw(sight: Sight) -> Scene:
    state, designs = sight.state, {design.name: design for design in sight.params.cards}
    top = 10 + 116 * -(-len(designs) // PER_ROW)
    scene = Scene(WIDTH, top + 308)
    for row, design in enumerate(designs.values()):
        x, y, left = 59 + 97 * (row % PER_ROW), 64 + 116 * (row // PER_ROW), state.supply[row]
        colour, status = (COLOURS[design.kind], f"{left} left") if left else ("grey", "empty")
        scene.add(_card(x, y, design, 108, f"buy {design.name}", colour, status))
    _draw_turn(scene, sight, top + 2)
    _draw_hand(scene, sight, designs, top + 66)
    _draw_seats(scene, sight, top + 198)
    for option in sight.options:
        if card := getattr(option.action, "card", None):
            scene.tie(option, f"{'buy' if option.kind == 'buy' else 'hand'} {card.name}")
    if (last := sight.last_move) and last.kind == "buy":
        scene.mark(f"buy {last.action.card.name}")
    return scene


def _card(x: float, y: float, design: Design, height: int, spot: str, colour: str, status: str) -> Card:
    gains = {"card": design.cards, "action": design.actions, "buy": design.buys, "coin": design.coins}
    plus = "+" if design.kind == "action" else ""
    lines = [plus + _count(count, noun) for noun, count in gains.items() if count]
    lines += [f"Trash up to {design.trash}"] if design.trash else []
    lines += [_count(design.points, "point")] if design.points else []
    text, cost = "\n".join(lines), str(design.cost)
    return Card(
        x,
        y,
        design.name,
        text,
        width=CARD,
        height=height,
        colour=colour,
        symbol="",
        cost=cost,
        status=status,
        spot=spot,
    )


def _draw_turn(scene: Scene, sight: Sight, top: float) -> None:
    state = sight.state
    note = f"Round {state.round}, {len(state.trash)} in the trash"
    if sight.player is None:
        scene.add(Panel(12, top, WIDTH - 24, 56, "The game is over", note=note))
        return
    left = ", ".join(_count(state[f"{noun}s"], noun) for noun in ("action", "buy", "coin"))
    title = f"Trash up to {state.may_trash}" if state.may_trash else left
    played = ", ".join(f"{card}" + f" ×{count}" * (count > 1) for card, count in Counter(state.played).items())
    scene.add(Panel(12, top, 548, 56, title, note=note))
    scene.add(Text(22, top + 40, f"Played: {played or 'nothing'}", colour="muted", width=528))
    for option in sight.options:
        if not hasattr(option.action, "card"):
            scene.add(Button(568, top + 8, 120, 40, str(option).capitalize(), spot=option.kind))
            scene.tie(option, option.kind)


def _draw_hand(scene: Scene, sight: Sight, designs: dict[str, Design], top: float) -> None:
    """The viewer's hand, with equal cards in one stack so that a long hand can still be read."""
    seat = sight.state.player if sight.seat is None else sight.seat
    held = Counter(card.name for card in sight.state.players[seat].hand if card)
    scene.add(Panel(12, top, WIDTH - 24, 124, f"Seat {seat}'s hand", colour=seat_colour(seat)))
    names = [name for name in designs if held[name]]
    for x, name in zip(spread(len(names), 22, WIDTH - 22, CARD), names, strict=True):
        design, status = designs[name], f"×{held[name]}" if held[name] > 1 else ""
        scene.add(_card(x, top + 74, design, 86, f"hand {name}", COLOURS[design.kind], status))


def _draw_seats(scene: Scene, sight: Sight, top: float) -> None:
    width = (WIDTH - 16) / sight.seats
    points = {design.name: design.points for design in sight.params.cards}
    for seat, player in enumerate(sight.state.players):
        left, active = 12 + width * seat, seat == sight.player
        cards = [*player.deck, *player.hand, *player.discards]
        cards += sight.state.played if active else []
        note = (
            _count(len(cards), "card") if None in cards else _count(sum(points[card.name] for card in cards), "point")
        )
        scene.add(Panel(left, top, width - 8, 100, f"Seat {seat}", colour=seat_colour(seat), note=note, active=active))
        for place, part in enumerate(("deck", "hand", "discards")):
            scene.add(Pile(left + (width - 8) * (0.19 + 0.3 * place), top + 54, len(player[part]), part, width=30))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
