"""The table of Harmonious Dice: the board, the piles beside it, and the hands below."""

from collections.abc import Mapping
from typing import Any

from workbench import rules
from workbench.picture import Button, Die, Grid, Panel, Pile, PlayingCard, Scene, Sight, Symbol, Text, spread

from .cardsets import cards_and_jokers
from .notation import COMBINATIONS
from .scoring import best_split

COLOURS = ("yellow", "green", "blue", "red")
WIDTH, MARGIN, BOARD = 700, 10, 360
SIDE = 404  # where the column beside the board starts
HANDS, HAND_HEIGHT = 396, 84
PROMPTS = {
    "move": "Pick a die, then the cell to move it to.",
    "pass": "No die can move as it stands.",
    "discard": "Pick a card to discard.",
    "set": "Pick a die, then its new number.",
    "take": "Pick a face-up card or a pile.",
    "draw": "Pick a pile.",
    "steal": "Pick the opponent to steal from.",
}


def draw(sight: Sight) -> Scene:
    scene = Scene(WIDTH, HANDS + 2 * (HAND_HEIGHT + 6) + 2)
    _board(scene, sight)
    _piles(scene, sight.view)
    _status(scene, sight)
    for seat in range(sight.seats):
        _hand(scene, sight, seat)
    for action in sight.actions:
        if not action.startswith("discard"):  # those are tied card by card, since both jokers must answer
            scene.tie(action, *_clicks(action))
    if moves := [action for action in sight.recent if action.startswith("move")]:
        scene.mark(*_clicks(moves[-1]), arrow=True)
    elif cell := sight.view.get("under_way", {}).get("changed_die"):
        scene.mark(cell)
    return scene


def _clicks(action: str) -> list[str]:
    verb, _, rest = action.partition(" ")
    if verb == "move":
        return rest.split("-")
    if verb == "set":
        cell, pips = rest.split("=")
        return [cell, f"number {pips}"]
    return [rest.replace("from", "seat")] if verb == "steal" else [action]


def _board(scene: Scene, sight: Sight) -> None:
    size = sight.params.board_size
    cell = BOARD / size
    scene.add(Grid(28, MARGIN, size, size, cell=cell))
    for die in sight.view["dice"]:
        x, y = scene.at(die["cell"])
        scene.add(Die(x, y, die["pips"], size=cell * 0.72, colour=COLOURS[die["owner"]]))
        if die["home"] and die["owner"] < sight.seats:
            scene.add(Symbol(x + cell * 0.36, y + cell * 0.36, "house", size=cell * 0.27))


def _piles(scene: Scene, view: Mapping[str, Any]) -> None:
    count = len(view["piles"])
    pitch = min(76, (WIDTH - MARGIN - SIDE) / count)
    width = min(56, pitch - 8)
    for number, (card, pile) in enumerate(zip(view["face_up"], view["piles"], strict=True), 1):
        x = (SIDE + WIDTH - MARGIN) / 2 + pitch * (number - (count + 1) / 2)
        if card is None:
            scene.add(Pile(x, 52, 0, width=width))
        else:
            scene.add(PlayingCard(x, 52, card, width=width, spot=f"take {number}"))
        scene.add(Pile(x, 140, len(pile), f"pile {number}", width=width, spot=f"draw {number}"))


def _status(scene: Scene, sight: Sight) -> None:
    room = WIDTH - MARGIN - SIDE
    scene.add(Text(SIDE, 226, _headline(sight), size=15, bold=True, width=room))
    verb = sight.actions[0].split()[0] if sight.actions else ""
    if verb:
        scene.add(Text(SIDE, 249, PROMPTS[verb], colour="muted", width=room))
    if verb == "set":
        for pips, x in enumerate(spread(6, SIDE, SIDE + room, 38, gap=9), 1):
            scene.add(Die(x, 290, pips, size=38, spot=f"number {pips}"))
    buttons = [action for action in ("change a die", "pass") if action in sight.actions]
    for place, action in enumerate(buttons):
        scene.add(Button(SIDE + 140 * place, 272, 130, 34, action.capitalize(), spot=action))
    if not all(sight.view["piles"]) and sight.player is not None:
        scene.add(Text(SIDE, 332, "A pile is empty: this is the last turn.", colour="bad", width=room))
    scene.add(Symbol(SIDE + 6, 360, "house", size=12))
    scene.add(Text(SIDE + 18, 360, f"has not moved: −{sight.params.home_penalty} at the end", size=12, colour="muted"))


def _headline(sight: Sight) -> str:
    if sight.player is None:
        return "The game is over"
    name, under_way = f"Seat {sight.player} ({COLOURS[sight.player]})", sight.view.get("under_way", {})
    if owed := under_way.get("cards_owed"):
        return f"{name} collects {_cards(owed)}"
    if cell := under_way.get("changed_die"):
        return f"{name} moves the die on {cell}"
    return f"{name} to play"


def _hand(scene: Scene, sight: Sight, seat: int) -> None:
    columns = 1 if sight.seats == 2 else 2
    width = (WIDTH - MARGIN) / columns - MARGIN
    left, top = MARGIN + seat % columns * (width + MARGIN), HANDS + seat // columns * (HAND_HEIGHT + 6)
    hand = sight.view["hands"][seat]
    seen = sorted(rules.PlayingCard.parse(card) for card in hand if card is not None)
    made = _combinations(seen, sight) if len(seen) == len(hand) else []
    title, note, active = f"Seat {seat}", ", ".join([_cards(len(hand)), *made]), seat == sight.player
    scene.add(
        Panel(left, top, width, HAND_HEIGHT, title, colour=COLOURS[seat], note=note, active=active, spot=f"seat {seat}")
    )
    faces = [*map(str, seen), *[None] * (len(hand) - len(seen))]
    for place, x in enumerate(spread(len(hand), left + 10, left + width - 10, 34)):
        card = scene.add(PlayingCard(x, top + 54, faces[place], width=34, spot=f"seat {seat} card {place + 1}"))
        if active and (discard := f"discard {faces[place]}") in sight.actions:
            scene.tie(discard, card.spot)


def _combinations(hand: list[rules.PlayingCard], sight: Sight) -> list[str]:
    counts = best_split(*cards_and_jokers(hand), sight.params.points, sight.params.straights)
    made = zip(COMBINATIONS, counts, strict=True)
    return [kind.value + (f" ×{count}" if count > 1 else "") for kind, count in made if count]


def _cards(count: int) -> str:
    return f"{count} card{'' if count == 1 else 's'}"
