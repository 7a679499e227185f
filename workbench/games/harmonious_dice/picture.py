"""The table of Harmonious Dice: the board, the piles beside it, and the hands below."""

from typing import Any

from workbench import rules
from workbench.picture import Button, Die, Grid, Panel, Pile, PlayingCard, Scene, Sight, Symbol, Text, phrase, spread

from .cardsets import cards_and_jokers
from .notation import COMBINATIONS, ChangeADie, Discard, Draw, Move, Pass, Set, Steal, Take
from .scoring import best_split

COLOURS = ("yellow", "green", "blue", "red")
WIDTH, MARGIN, BOARD = 700, 10, 360
SIDE = 404  # where the column beside the board starts
HANDS, HAND_HEIGHT = 396, 84
PROMPTS = {
    Move: "Pick a die, then the cell to move it to.",
    Pass: "No die can move as it stands.",
    Discard: "Pick a card to discard.",
    Set: "Pick a die, then its new number.",
    Take: "Pick a face-up card or a pile.",
    Draw: "Pick a pile.",
    Steal: "Pick the opponent to steal from.",
}


def draw(sight: Sight) -> Scene:
    scene = Scene(WIDTH, HANDS + 2 * (HAND_HEIGHT + 6) + 2)
    _board(scene, sight)
    _piles(scene, sight.state)
    _status(scene, sight)
    for seat in range(sight.seats):
        _hand(scene, sight, seat)
    for option in sight.options:
        match option.action:
            case Move(start, end):
                scene.tie(option, start, end)
            case Set(cell, pips):
                scene.tie(option, cell, f"number {pips}")
            case Steal(victim):
                scene.tie(option, f"seat {victim}")
            case Take(pile) | Draw(pile):
                scene.tie(option, f"{option.kind} {pile}")
            case Pass() | ChangeADie():
                scene.tie(option, option.kind)
    if moves := [seen.action for seen in sight.moves if isinstance(seen.action, Move)]:
        scene.mark(moves[-1].start, moves[-1].end, arrow=True)
    elif sight.state.changed_die and sight.player is not None:
        scene.mark(sight.state.changed_die)
    return scene


def _board(scene: Scene, sight: Sight) -> None:
    size = sight.params.board_size
    cell = BOARD / size
    scene.add(Grid(28, MARGIN, size, size, cell=cell))
    for die in sight.state.dice:
        x, y = scene.at(die.cell)
        scene.add(Die(x, y, die.pips, size=cell * 0.72, colour=COLOURS[die.owner]))
        if die.home and die.owner < sight.seats:
            scene.add(Symbol(x + cell * 0.36, y + cell * 0.36, "house", size=cell * 0.27))


def _piles(scene: Scene, state: Any) -> None:
    count = len(state.piles)
    pitch = min(76, (WIDTH - MARGIN - SIDE) / count)
    width = min(56, pitch - 8)
    for number, (shown, pile) in enumerate(zip(state.face_up, state.piles, strict=True), 1):
        x = (SIDE + WIDTH - MARGIN) / 2 + pitch * (number - (count + 1) / 2)
        if not shown:
            scene.add(Pile(x, 52, 0, width=width))
        else:
            scene.add(PlayingCard(x, 52, str(shown[0]), width=width, spot=f"take {number}"))
        scene.add(Pile(x, 140, len(pile), phrase("pile {number}", number=number), width=width, spot=f"draw {number}"))


def _status(scene: Scene, sight: Sight) -> None:
    room = WIDTH - MARGIN - SIDE
    scene.add(Text(SIDE, 226, _headline(sight), size=15, bold=True, width=room))
    asked = type(sight.options[0].action) if sight.options else None
    if asked:
        scene.add(Text(SIDE, 249, PROMPTS[asked], colour="muted", width=room))
    if asked is Set:
        for pips, x in enumerate(spread(6, SIDE, SIDE + room, 38, gap=9), 1):
            scene.add(Die(x, 290, pips, size=38, spot=f"number {pips}"))
    buttons = [option for cls in (ChangeADie, Pass) for option in sight.options if isinstance(option.action, cls)]
    for place, option in enumerate(buttons):
        scene.add(Button(SIDE + 140 * place, 272, 130, 34, str(option).capitalize(), spot=option.kind))
    if not all(sight.state.piles) and sight.player is not None:
        scene.add(Text(SIDE, 332, "A pile is empty: this is the last turn.", colour="bad", width=room))
    scene.add(Symbol(SIDE + 6, 360, "house", size=12))
    scene.add(
        Text(
            SIDE + 18,
            360,
            phrase("has not moved: −{points} at the end", points=sight.params.home_penalty),
            size=12,
            colour="muted",
        )
    )


def _headline(sight: Sight) -> str:
    if sight.player is None:
        return "The game is over"
    name = phrase("Seat {seat} ({colour})", seat=sight.player, colour=COLOURS[sight.player])
    if owed := sight.state.cards_owed:
        return phrase("{name} collects {cards}", name=name, cards=_cards(owed))
    if cell := sight.state.changed_die:
        return phrase("{name} moves the die on {cell}", name=name, cell=cell)
    return phrase("{name} to play", name=name)


def _hand(scene: Scene, sight: Sight, seat: int) -> None:
    columns = 1 if sight.seats == 2 else 2
    width = (WIDTH - MARGIN) / columns - MARGIN
    left, top = MARGIN + seat % columns * (width + MARGIN), HANDS + seat // columns * (HAND_HEIGHT + 6)
    hand = sight.state.hands[seat]
    seen = sorted(card for card in hand if card is not None)
    made = _combinations(seen, sight) if len(seen) == len(hand) else []
    title, note, active = (
        phrase("Seat {seat}", seat=seat),
        phrase("{parts}", parts=(_cards(len(hand)), *made)),
        seat == sight.player,
    )
    scene.add(
        Panel(left, top, width, HAND_HEIGHT, title, colour=COLOURS[seat], note=note, active=active, spot=f"seat {seat}")
    )
    scene.seat_colours[seat] = COLOURS[seat]
    faces = [*map(str, seen), *[None] * (len(hand) - len(seen))]
    for place, x in enumerate(spread(len(hand), left + 10, left + width - 10, 34)):
        card = scene.add(PlayingCard(x, top + 54, faces[place], width=34, spot=f"seat {seat} card {place + 1}"))
        if active and place < len(seen) and Discard(seen[place]) in (option.action for option in sight.options):
            scene.tie(Discard(seen[place]), card.spot)


def _combinations(hand: list[rules.PlayingCard], sight: Sight) -> list[str]:
    counts = best_split(*cards_and_jokers(hand), sight.params.points, sight.params.straights)
    made = zip(COMBINATIONS, counts, strict=True)
    return [
        phrase("{kind} ×{count}", kind=kind, count=count) if count > 1 else kind.value for kind, count in made if count
    ]


def _cards(count: int) -> str:
    return "1 card" if count == 1 else phrase("{count} cards", count=count)
