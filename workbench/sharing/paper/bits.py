"""Dice, pawns, tokens, and tracks for the numbers that the players have to keep."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from workbench.messages import _, joined
from workbench.picture import Box, Circle, Die, Line, Pawn, Text, Token, seat_colour
from workbench.picture.excerpts import moved
from workbench.picture.looks import colour_of
from workbench.picture.piece import Piece
from workbench.picture.shapes import Area
from workbench.picture.theme import PIECE_COLOURS, is_own
from workbench.rules.records import field_values
from workbench.sharing.paper import drawings
from workbench.sharing.paper.boards import Table
from workbench.sharing.paper.designs import Basis, Quantity
from workbench.sharing.paper.sampling import Sample
from workbench.sharing.paper.tallies import Tally, go_together, rises

_MOST_LOOKS = 40
_MOST_TRACKS, _MOST_ON_A_TRACK, _MOST_IN_AN_ARRAY = 12, 60, 8
_ROOM = 1.25  # over what sample play needed


class Bit(NamedTuple):
    name: str
    quantity: Quantity
    markup: str = ""  # a die has none, since it cannot be cut from paper
    supply: Tally | None = None


class Gauge(NamedTuple):
    """A track of numbers, with a marker for each seat or for the table."""

    name: str
    low: int
    high: int
    start: int | None
    seats: int  # 0 if it is the table's


def colour_name(colour: str) -> str:
    names = {
        "blue": _("blue"),
        "red": _("red"),
        "yellow": _("yellow"),
        "green": _("green"),
        "purple": _("purple"),
        "orange": _("orange"),
        "teal": _("teal"),
        "pink": _("pink"),
        "white": _("white"),
        "black": _("black"),
        "grey": _("grey"),
    }
    return names.get(colour, colour if is_own(colour) else "")


def _labelled(noun: str, *details: str) -> str:
    return _("{thing} ({details})", thing=noun, details=joined(details, ", ")) if any(details) else noun


def _markup(piece: Piece) -> str:
    return drawings.drawing(Area(0, 0, 60, 60), drawings.shapes_of([piece]))


def pieces_on(table: Table, tallies: Sequence[Tally], anywhere: bool) -> Iterator[Bit]:
    """What the pictures show on the boards. A board that grows has no area, so its pieces may be `anywhere`."""
    has_dice_on_board = any(isinstance(it, Die) and table.is_on_board(it) for s in table.every for it in s.pieces)

    def look(piece: Piece, lettered: bool) -> Piece | None:
        is_on_board, moves = table.is_on_board(piece), piece not in table.fixed
        if isinstance(piece, Die) and (is_on_board or not has_dice_on_board):
            return Die(30, 30, 1, colour=piece.colour) if is_on_board else Die(30, 30, 1)
        if isinstance(piece, Pawn) and (is_on_board or moves):
            return replace(moved(piece, 30 - piece.x, 30 - piece.y), size=52, spot="")
        if not (is_on_board or (anywhere and moves)) or (piece in table.ground and not isinstance(piece, Token)):
            return None
        if isinstance(piece, Token) and piece not in table.ground:
            return Token(30, 30, piece.colour, size=54, text=piece.text if lettered else "", symbol=piece.symbol)
        if isinstance(piece, Text) and table.is_plain:  # a word on a place, which play puts down or takes away
            return Token(30, 30, size=54, text=piece.text)
        colour = piece.fill if isinstance(piece, Circle) else piece.colour if isinstance(piece, Line) else None
        if colour and is_on_board and (colour in PIECE_COLOURS[:-3] or is_own(colour)):
            return Token(30, 30, colour, size=54) if isinstance(piece, Circle) else Box(2, 22, 56, 16, fill=colour)
        return None

    for lettered in True, False:
        looks = [[(look(piece, lettered), piece) for piece in scene.pieces] for scene in table.every]
        moving = {
            it: None
            for scene in looks
            for it, piece in scene
            if it and (piece not in table.fixed or type(it) is not Token)
        }
        if len(moving) <= _MOST_LOOKS:
            break
    counts = [Counter(it for it, piece in scene) for scene in looks]
    cells = [moment.cells for game in table.moments for moment in game]
    per_game = len(table.scenes[0]) if table.scenes else 1
    estimates: dict[object, int] = defaultdict(int)
    for it in moving:
        estimates[_but_colour(it)] = max(estimates[_but_colour(it)], *(count[it] for count in counts))
    for it in moving:
        series = [count[it] for count in counts]
        supply = next((t for t in tallies if _is_conserved(series, list(map(t.read, cells)))), None)
        later = [count for at, count in enumerate(series) if at % per_game]  # setup may ask where they go
        if supply:
            quantity = Quantity(series[0] + supply.read(cells[0]), Basis.RULES, _("On the board or in reserve."))
        elif max(series) in (min(series[::per_game]), min(later)):
            quantity = Quantity(max(series), Basis.RULES, _("On the table at the start."))
        else:
            most = estimates[_but_colour(it)]
            why = _(
                "The limit, if there is one, cannot be read from the rules. {games} random games showed up to "
                "{most} at a time.",
                games=len(table.scenes),
                most=most,
            )
            quantity = Quantity(
                most if isinstance(it, Die) else max(math.ceil(most * _ROOM), most + 2), Basis.PLAY, why
            )
        yield Bit(_name_of(it), quantity, "" if isinstance(it, Die) else _markup(it), supply)


def _but_colour(look: Piece) -> object:
    """Seats are alike, so what one colour was seen to need, the others may need too. Plain pieces are no seat's."""
    return type(look), getattr(look, "text", ""), getattr(look, "colour", "") in ("grey", "paper")


def _is_conserved(shown: Sequence[int], kept: Sequence[int]) -> bool:
    return len(set(shown)) > 2 and len(set(map(int.__add__, shown, kept))) == 1


def _name_of(look: Piece) -> str:
    if isinstance(look, Box):
        return _labelled(_("Bar"), colour_name(look.fill or ""))
    assert isinstance(look, Die | Pawn | Token)
    noun = _("Die") if isinstance(look, Die) else _("Pawn") if isinstance(look, Pawn) else _("Token")
    return _labelled(noun, colour_name(look.colour), str(getattr(look, "text", "")))


def dice_rolled(sample: Sample, has_dice: bool) -> Iterator[Bit]:
    """Those that the rules roll, unless the picture has shown them."""
    for sides, most in sorted(sample.dice.items()):
        if not (has_dice and sides == 6):
            why = _("The most that were rolled between two decisions of a random game.")
            yield Bit(_("Die with {sides} sides", sides=sides), Quantity(most, Basis.PLAY, why))


class Numbers:
    """The tallies that players see change: stocks that pass between a supply and the seats, and all others."""

    def __init__(self, sample: Sample, tallies: Sequence[Tally], table: Table | None) -> None:
        self._sample, self._table = sample, table
        self._fields: dict[str, dict[object, list[Tally]]] = defaultdict(lambda: defaultdict(list))
        for tally in tallies:
            part = tally.part
            is_plain = part.is_listed and part.path.count("[") == (part.owner is not None)
            if is_plain and part.name not in ("scores", "score", "player"):
                self._fields[part.family][tally.key].append(tally)
        self.stocks = list(self._stocks())

    def gauges(self) -> list[Gauge]:
        gauges = []
        for keys in self._fields.values():
            for key, tallies in keys.items() if len(keys) <= _MOST_IN_AN_ARRAY else ():
                low, high = min(it.span[0] for it in tallies), max(it.span[1] for it in tallies)
                if high - low > 1 and self._is_shown(tallies[0]):
                    starts = {play[0] for it in tallies for play in it.series}
                    if high > min(starts):
                        high = 5 * math.ceil(high * _ROOM / 5)
                    floor, ceiling = tallies[0].part.declaration.bounds or (min(low, 0), high)
                    name, seats = self._name(keys, key), len(tallies) * (tallies[0].part.owner is not None)
                    start = min(starts) if len(starts) == 1 else None
                    gauges.append(Gauge(name, max(min(low, 0), floor), min(high, ceiling), start, seats))
        return gauges

    def _stocks(self) -> Iterator[Bit]:
        shared = {name: keys for name, keys in self._fields.items() if _owner(keys) is None}
        owned = {name: keys for name, keys in self._fields.items() if _owner(keys) is not None}
        for supply, kept in shared.items():
            for held, keys in owned.items():
                totals = {key: _total([*kept[key], *keys[key]]) for key in kept} if kept.keys() == keys.keys() else {}
                is_closed = all(max(map(max, it)) == min(play[0] for play in it) for it in totals.values())
                gains = rises(_total([it for each in keys.values() for it in each]))
                falls = rises(_total([it for each in kept.values() for it in each]), -1)
                if (
                    totals
                    and is_closed
                    and held in self._fields
                    and go_together(falls, {at: gains.get(at, 0) for at in falls})
                ):
                    for number, key in enumerate(kept):
                        name, label = self._name(keys, key), self._label(keys, key)
                        colour = colour_of(label) or (seat_colour(number) if len(kept) > 1 else "yellow")
                        letter = "" if colour_of(label) and type(label) is not int else name[:1].upper()
                        quantity = Quantity(totals[key][0][0], Basis.RULES, _("In the supply and with the players."))
                        yield Bit(name, quantity, _markup(Token(30, 30, colour, size=54, text=letter)))
                    del self._fields[supply], self._fields[held]
                    break

    def _name(self, keys: dict[object, list[Tally]], key: object) -> str:
        name = self._sample.words.name(keys[key][0].part.name)
        return name if key is None else _labelled(name, self._sample.words(self._label(keys, key)))

    def _label(self, keys: dict[object, list[Tally]], key: object) -> object:
        """An array has only numbers for its items. Their names are those that actions give when they change."""
        if not isinstance(key, int) or keys[key][0].at is None:
            return key
        agreeing: dict[type[Enum], list[bool]] = defaultdict(list)
        for game, play in enumerate(self._sample.plays):
            for step, moment in enumerate(play):
                members = (
                    [it for it in field_values(moment.action) if isinstance(it, Enum)] if moment.action and step else []
                )
                for member in (it for it in members if len(type(it)) == len(keys)):
                    changed = {
                        at
                        for at, each in keys.items()
                        for it in each
                        if it.series[game][step] != it.series[game][step - 1]
                    }
                    agreeing[type(member)] += [list(type(member)).index(member) in changed] * bool(changed)
        fitting = [cls for cls, each in agreeing.items() if each and sum(each) >= 0.8 * len(each)]
        return list(fitting[0])[key] if fitting else key + 1

    def _is_shown(self, tally: Tally) -> bool:
        """A number that the picture leaves out is the rules' own bookkeeping. One that moves a pawn is on the board."""
        sample, table = self._sample, self._table
        if not sample.has_picture or tally.at is None or table is None:
            return True
        moment = sample.drawn[0][2]
        before, cells = sample.scenes[0][2], moment.cells[:]
        cells[tally.at] += 1 if cells[tally.at] < tally.span[1] else -1
        if (after := sample.scene(cells, moment)) is None:
            return True
        changed = set(before.pieces) ^ set(after.pieces)
        return bool(changed) and not any(isinstance(it, Pawn | Token) and table.is_on_board(it) for it in changed)


def _owner(keys: dict[object, list[Tally]]) -> int | None:
    return next(iter(keys.values()))[0].part.owner


def _total(tallies: Sequence[Tally]) -> list[list[int]]:
    return [list(map(sum, zip(*plays, strict=True))) for plays in zip(*(it.series for it in tallies), strict=True)]


def printable(gauges: Sequence[Gauge]) -> list[Gauge]:
    """The rest are better kept with a pencil."""
    return [it for it in gauges if it.high - it.low <= _MOST_ON_A_TRACK][:_MOST_TRACKS]


def markers_for(gauges: Sequence[Gauge], sample: Sample) -> Iterator[Bit]:
    colours = sample.scenes[0][0].seat_colours if sample.scenes else {}
    needed: Counter[str] = Counter()
    for gauge in gauges:
        needed.update([colours.get(seat, seat_colour(seat)) for seat in range(gauge.seats)] or ["grey"])
    for colour, count in needed.items():
        quantity = Quantity(count, Basis.RULES, _("One for each track."))
        yield Bit(
            _labelled(_("Marker"), colour_name(colour)),
            quantity,
            _markup(Box(12, 12, 36, 36, fill=colour, stroke="line")),
        )
