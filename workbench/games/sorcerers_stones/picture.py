"""The table of Sorcerer's Stones: the ring, what is being asked, and what each click plays."""

from typing import Any

from workbench.picture import Box, Button, Circle, Line, Pawn, Ring, Scene, Sight, Text, Tile, Token, phrase

from .notation import (
    NAMES,
    OFF_RING,
    RING,
    CashSet,
    Curse,
    Destroy,
    DestroyLooseKey,
    DestroySetKey,
    DoneGiving,
    Give,
    KeepSets,
    Move,
    NoTrade,
    Play,
    Rebuild,
    Start,
    Take,
    TakeSetKey,
    Trade,
)
from .player_picture import draw_player

WIDTH, HEIGHT = 780, 586
X, Y, RADIUS = 208, 212, 166
PROMPT_TOP = 428
PLAIN_TILES = {"alchemy": ("teal", "flask"), "curse": ("purple", "cross"), "miracle": ("orange", "sun")}
BUTTONS = (Rebuild, NoTrade, DoneGiving, CashSet, KeepSets)


def draw(sight: Sight) -> Scene:
    scene = Scene(WIDTH, HEIGHT)
    _draw_ring(scene, sight)
    _draw_centre(scene, sight)
    _draw_prompt(scene, sight)
    height = min(186, (HEIGHT - 12) / sight.seats)
    for seat in range(sight.seats):
        draw_player(scene, sight, seat, 418, 8 + seat * height, WIDTH - 426, height - 5)
    for option in sight.options:
        for spot in _spots_of(option, sight):
            if spot in scene.spots:
                scene.tie(option, spot)
    if (mover := _last_to_move(sight)) is not None:
        scene.mark(f"place {sight.state.pawns[mover]}")
    return scene


def _last_to_move(sight: Sight) -> int | None:
    seat: int | None = sight.state.acting
    return seat if seat is not None and sight.state.moved[seat] and sight.player is not None else None


def _draw_ring(scene: Scene, sight: Sight) -> None:
    ring = scene.add(Ring(X, Y, RADIUS, RING, breadth=18))
    for place, laid in enumerate(sight.state.ring):
        tile = "" if laid is None else laid.name.lower()
        x, y = ring.at(place)
        colour, symbol = PLAIN_TILES.get(tile, (tile or "back", None))
        scene.add(
            Line([ring.at(place + 0.42), ring.at(place + 0.58)], weight=1.5, arrow=not sight.params.both_directions)
        )
        scene.add(Tile(x, y, colour, tile or "?", size=58, symbol=symbol, spot=f"place {place}"))
        if tile in NAMES:
            outer_corner = x + (29 if x > X else -29), y + (33 if y > Y + 1 else -27)
            _draw_markers(scene, *outer_corner, sight.state.markers[laid][::-1])
        here = [seat for seat, pawn in enumerate(sight.state.pawns) if pawn == place]
        for number, seat in enumerate(here):
            in_line = min(3, len(here) - number // 3 * 3)
            beside = (number % 3 - (in_line - 1) / 2) * (0.48 if in_line == 2 else 0.36)
            scene.add(Pawn(*ring.at(place + beside, inward=55 + number // 3 * 25), NAMES[seat], size=28))


def _draw_markers(scene: Scene, x: float, y: float, markers: list[int]) -> None:
    if not markers:
        scene.add(Circle(x, y, 20, stroke="line", dashed=True))
        scene.add(Text(x, y, "1", size=12, colour="muted", align="centre"))
    for depth, value in reversed(list(enumerate(markers[:4]))):
        scene.add(Circle(x, y + 3.5 * depth, 23, fill="paper", stroke="grey"))
        if depth == 0:
            scene.add(Text(x, y, str(value), size=14, bold=True, on="paper", align="centre"))


def _draw_centre(scene: Scene, sight: Sight) -> None:
    done, rounds = sight.state.scorings, sight.params.rounds
    scene.add(
        Text(X, Y - 42, phrase("Scorings: {done} of {rounds}", done=done, rounds=rounds), bold=True, align="centre")
    )
    step = min(15, 126 / rounds)
    for number in range(rounds):
        x = X + (number - (rounds - 1) / 2) * step
        scene.add(Circle(x, Y - 22, step * 0.75, fill="orange" if number < done else "panel", stroke="line"))
    for colour, count in enumerate(sight.state.supply):
        x = X + (colour - 2) * 28
        scene.add(Token(x, Y + 8, NAMES[colour], size=23, spot=f"supply {NAMES[colour]}"))
        scene.add(Text(x, Y + 30, str(count), size=12, align="centre"))
    scene.add(Text(X, Y + 48, "supply", size=12, colour="muted", align="centre"))


def _draw_prompt(scene: Scene, sight: Sight) -> None:
    scene.add(Box(8, PROMPT_TOP, 402, HEIGHT - PROMPT_TOP - 9, stroke="faint", radius=9))
    heading, advice = _prompt(sight)
    scene.add(Text(20, PROMPT_TOP + 20, heading, size=15, bold=True, width=378))
    scene.add(Text(20, PROMPT_TOP + 44, advice, colour="muted", width=378, lines=3))
    for number, option in enumerate(option for option in sight.options if isinstance(option.action, BUTTONS)):
        scene.add(Button(20 + 124 * number, HEIGHT - 53, 116, 34, str(option).capitalize(), spot=option.kind))
    if given := [name for name, aside in zip(NAMES, sight.state.set_aside, strict=True) if aside]:
        scene.add(Text(262, HEIGHT - 36, "set aside", size=12, colour="muted", align="right"))
        for number, name in enumerate(given):
            scene.add(Token(282 + 26 * number, HEIGHT - 36, name, size=23))


def _prompt(sight: Sight) -> tuple[str, str]:
    """What is being asked. It comes from the state, since a watching seat is not told the actions."""
    state, params = sight.state, sight.params
    if sight.player is None:
        best = [
            name.capitalize() for name, score in zip(NAMES, state.scores, strict=False) if score == max(state.scores)
        ]
        *first, last = best
        winners = (
            phrase("{first} and {last} win", first=tuple(first), last=last) if first else phrase("{who} wins", who=last)
        )
        return winners, phrase("The game is over. Top score: {score}.", score=max(state.scores))
    who = NAMES[sight.player].capitalize()
    if OFF_RING in state.pawns:
        return phrase(
            "{who} picks a miracle tile to start on", who=who
        ), "The other tiles are turned up once every pawn stands."
    if state.acting is None:
        advice = "High cards act first. The small number is how far a card moves."
        if state.broken[sight.player]:
            advice = phrase("{advice} Rebuild first, or your broken sets score nothing.", advice=advice)
        return phrase("{who} plays a power card", who=who), advice
    if _last_to_move(sight) is None:
        reach = params.movement[state.played[sight.player] - 1]
        tiles = "1 tile" if reach == 1 else phrase("{reach} tiles", reach=reach)
        return phrase("{who} moves", who=who), phrase("Up to {tiles}, then does what the tile says.", tiles=tiles)
    tile, budget = state.ring[state.pawns[state.acting]].name.lower(), state.budget
    target = None if state.target is None else NAMES[state.target].capitalize()
    if tile == "miracle":
        return phrase("{who} has a complete set", who=who), phrase(
            "Cash it for {set_bonus} points, or keep it to score again.", set_bonus=params.set_bonus
        )
    if tile == "curse":
        return phrase(
            "{who} curses {target}", who=who, target=target or "a player"
        ), "One of their keys, or two of their set stones, leave the game."
    if tile == "alchemy":
        swap = "Give at most one stone of each colour, then take as many. A key in a set cannot be taken."
        return (
            phrase("{who} trades with {target}: {budget} to take", who=who, target=target, budget=budget)
            if target
            else phrase("{who} may pick a player to trade with", who=who),
            swap,
        )
    if target:
        prices = phrase(
            "A set stone or a loose key costs 1, and a key in a set {cost} (on a bare tile, 1).",
            cost=params.set_key_cost,
        )
        return phrase("{who} raids {target}: {budget} to spend", who=who, target=target, budget=budget), prices
    return phrase(
        "{who} takes from the supply: {budget} to go", who=who, budget=budget
    ), "Click a stone in the middle of the ring."


def _spots_of(option: Any, sight: Sight) -> list[str]:
    target, me = sight.state.target, sight.player or 0
    match option.action:
        case Start(place):
            return [f"place {place}"]
        case Play(card):
            return [f"seat {me} card {card}"]
        case Move(steps):
            return [f"place {(sight.state.pawns[me] + steps) % RING}"]
        case Curse(seat) | Trade(seat):
            return [f"seat {seat}"]
        case Take(colour) if target is None:
            return [f"supply {NAMES[colour]}"]
        case Take(colour) | Destroy(colour):
            return [f"seat {target} {NAMES[colour]}"]
        case TakeSetKey() | DestroySetKey():
            return [f"seat {target} set keys"]
        case DestroyLooseKey():
            return [f"seat {target} {NAMES[target]}"]
        case Give(colour):
            return [f"seat {me} {NAMES[colour]}", *[f"seat {me} set keys"] * (colour == me)]
    return [option.kind]
