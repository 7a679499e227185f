"""Finds how a sheet of scores is laid out, and gives each game as the cells of its players."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from workbench.errors import WorkbenchError, brief, listing, notify
from workbench.messages import _
from workbench.rules.cells import MOST_COLUMNS, Cell, Line, Origin, column_letters, folded
from workbench.rules.columns import is_nothing
from workbench.rules.headings import HEADER_WITHIN, Headings
from workbench.rules.sheets import Found, arrange
from workbench.rules.stray_rows import says_total
from workbench.runs.scoresheets.headings import (
    DATE,
    GAME,
    IGNORED,
    LOSER,
    NAME,
    OF_A_PLAYER,
    PLAYERS,
    SEAT,
    TOTAL,
    WINNER,
    WON,
    is_part,
    numbered,
    vague_headings,
)

_NUMBER = re.compile(r"[+\-−–]?\d[\d., ’']*(e[+-]?\d+)?(점|pts?|points?|vp)?", re.IGNORECASE)


class Text(NamedTuple):
    """A cell, and where to find it."""

    text: str
    row: int
    heading: str
    fault: str = ""


@dataclass
class Player:
    cells: dict[str, Text] = field(default_factory=dict)
    number: int | None = None  # as in the heading "Player 2"


@dataclass
class Played:
    row: int
    players: list[Player]
    cells: dict[str, Text] = field(default_factory=dict)  # about the game as a whole


class Meaning(NamedTuple):
    column: str
    whose: str | int | None = None  # a name or a number; None in a column that is not one player's


class Layout:
    def __init__(self, found: Found, known: Mapping[str, str | None], seats: int, is_one_side: bool) -> None:
        self.name, self.lines, self.known = found.name, found.lines, known
        self.seats, self.is_one_side = seats, is_one_side

    def games(self) -> list[Played]:
        if (labels := self._labels_down_the_side()) is not None:
            return list(self._pads(labels))
        headers = [header for at in range(min(len(self.lines), HEADER_WITHIN)) for header in self._headers_at(at)]
        first = max(headers, key=lambda header: header.weight, default=None)
        if first is None or not any(it.column not in (GAME, DATE, IGNORED) for it in first.meanings.values()):
            raise WorkbenchError(
                _(
                    "{file} has no row of headings that can be read. Give each player a row, under Game, Name and "
                    "Total. Or give each game a row, with the players' names as headings over their scores.",
                    file=self.name,
                )
            )
        sections, at = [first], first.end
        while at < len(self.lines):
            again = [it for it in self._headers_at(at) if it.follows(first)] if not _numbers_in(self.lines[at]) else []
            sections += again[-1:]
            at = again[-1].end if again else at + 1
        ends = [*(header.start for header in sections[1:]), len(self.lines)]
        return [it for header, end in zip(sections, ends, strict=True) for it in self._section(header, end)]

    def _headers_at(self, at: int) -> Iterator[_Header]:
        """That row alone, and that row as names over the next one's headings."""
        texts = [cell.text for cell in self.lines[at].cells[:MOST_COLUMNS]]
        yield _Header(texts, self._meanings(texts, at + 1), at, at + 1)
        if at + 1 < len(self.lines) and not _numbers_in(lower := self.lines[at + 1]) and sum(map(bool, texts)) > 1:
            joined, group = [], ""
            for above, below in itertools.zip_longest(texts, (it.text for it in lower.cells), fillvalue=""):
                group = above or group
                joined.append(f"{group} {below}" if below and below != group else above)
            meanings = self._meanings(joined, at + 2)
            if any(it.whose is not None and it.column != TOTAL for it in meanings.values()):
                yield _Header(joined, meanings, at, at + 2)

    def _meanings(self, texts: Sequence[str], body: int) -> dict[int, Meaning]:
        keys = {at: folded(text) for at, text in enumerate(texts) if text}
        plain = {at: self.known[key] or IGNORED for at, key in keys.items() if key in self.known}
        vague = vague_headings()
        for at, key in keys.items():
            if at not in plain and key in vague:
                plain[at] = IGNORED if vague[key] in plain.values() else vague[key]
        others = {at: texts[at] for at in keys if at not in plain and not _is_number(texts[at])}
        owned = {at: it for at, text in others.items() if (it := self._of_one_player(text, self._is_numeric(at, body)))}
        sharing = Counter(it.column for it in owned.values())
        owned = {at: it for at, it in owned.items() if sharing[it.column] > 1 or isinstance(it.whose, int)}
        if len({it.whose for it in owned.values()}) < 2 and LOSER not in plain.values():
            owned = {}
        meanings = _paired({at: Meaning(column) for at, column in plain.items()} | owned)
        is_by_player = {NAME, SEAT} & set(plain.values()) or any(map(is_part, plain.values()))
        if not (is_by_player or owned or (TOTAL in plain.values() and self.is_one_side)):
            names = {at: Meaning(TOTAL, text) for at, text in others.items() if self._is_numeric(at, body)}
            if len(names) > 1 and not (TOTAL in plain.values() and self._repeats_games(plain, body)):
                meanings |= names
        return meanings

    def _of_one_player(self, heading: str, is_numeric: bool) -> Meaning | None:
        """As in "Player 2", "P2 total", "Score 2" or "Ann flush"."""
        if (number := numbered(heading)) is not None:
            return Meaning(TOTAL if is_numeric else NAME, number)
        splits = [(heading[:at], heading[at:]) for at in range(1, min(len(heading), 80))]
        options = [(one, other) for one, other in splits] + [(other, one) for one, other in splits[::-1]]
        for whose, what in options:
            whose, column = (
                re.sub(r"('s|’s|의)$", "", whose.strip(" _-:.()[]")),
                self.known.get(folded(what.strip("()[]"))),
            )
            if whose and column and (column in OF_A_PLAYER or is_part(column)):
                number = int(whose) if whose.isdecimal() else numbered(whose)
                if number is not None:
                    return Meaning(column, number)
                if re.search(r"[\s_\-:.(]", heading) or not heading.isascii():
                    side = self.known.get(folded(whose))
                    return Meaning(column, side if side in (WINNER, LOSER) else whose)
        return None

    def _is_numeric(self, at: int, body: int) -> bool:
        texts = [text for line in self.lines[body : body + 200] if (text := line.at(at).text) and not is_nothing(text)]
        return bool(texts) and 2 * sum(map(_is_number, texts)) > len(texts)

    def _repeats_games(self, plain: Mapping[int, str], body: int) -> bool:
        games = [line.at(at).text for at, it in plain.items() if it == GAME for line in self.lines[body : body + 2]]
        return len(games) == 2 and games[1] in ("", games[0])

    def _section(self, header: _Header, end: int) -> list[Played]:
        rows = self._rows(header, end)
        columns = {it.column for it in header.meanings.values()}
        if any(it.whose is not None for it in header.meanings.values()):
            return [self._across(number, cells) for number, cells in rows]
        flat = [(number, {it.column: text for it, text in cells.items()}) for number, cells in rows]
        keys = [cells[GAME].text for number, cells in flat if GAME in cells]
        is_listed = any(re.search("[,/&·]", cells[NAME].text) for number, cells in flat if NAME in cells)
        is_together = self.is_one_side and all(keys) and len(set(keys)) == len(keys) and SEAT not in columns
        is_by_player = columns & {NAME, SEAT, TOTAL, WON} or any(map(is_part, columns))
        if (is_together and (keys or is_listed or NAME not in columns)) or not is_by_player:
            return [Played(number, [], cells) for number, cells in flat]
        return self._grouped(flat)

    def _rows(self, header: _Header, end: int) -> list[tuple[int, dict[Meaning, Text]]]:
        """Without totals, notes and spare rows, as in a sheet of cards."""
        body = self.lines[header.end : end]
        read = {str(at): it for at, it in header.meanings.items() if it.column != IGNORED}
        if twice := [it for it, times in Counter(read.values()).items() if times > 1]:
            alike = [header.texts[int(at)] for at, it in read.items() if it == twice[0]]
            raise WorkbenchError(
                _(
                    "{file}: the columns {headings} mean the same. Rename or remove one.",
                    file=self.name,
                    headings=listing(alike),
                )
            )
        unread = [
            text
            for at, text in enumerate(header.texts)
            if text and at not in header.meanings and self._is_numeric(at, header.end)
        ]
        if unread:
            notify(
                _(
                    "{file}: the numbers under {headings} were not read. If they are points, say which, as in "
                    "wb.collect(..., headings={{{first}: 'total'}}). None in place of 'total' passes a column over.",
                    file=self.name,
                    headings=listing(unread),
                    first=brief(unread[0]),
                )
            )
        ids = {at: f"column {column_letters(int(at))}" for at in read}
        label = next((ids[at] for at, it in read.items() if it == Meaning(NAME)), None)
        headings = Headings(list(ids.values()), {folded(it): it for it in ids.values()}, [], label, "wb.collect")
        cells = [Cell(ids.get(str(at), "")) for at in range(len(header.texts))]
        sheet = arrange(self.name, [Line(self.lines[header.start].number, cells), *body], headings, is_file=True)
        rows = []
        for number, texts in sheet.rows:
            if number in sheet.spills and _is_number(sheet.spills[number]):
                raise WorkbenchError(
                    _(
                        "{file}, row {row}: {text} is past the last heading.",
                        file=self.name,
                        row=number,
                        text=brief(sheet.spills[number]),
                    )
                )
            faults = sheet.faults.get(number, {})
            row = {
                it: Text(texts[ids[at]], number, header.texts[int(at)], faults.get(ids[at], ""))
                for at, it in read.items()
            }
            titles = [row[it].text for it in map(Meaning, (GAME, DATE, NAME)) if it in row]
            if title := next(filter(says_total, titles), None):
                notify(
                    _(
                        "{file}, row {row}: {text} is no game, and was left out.",
                        file=self.name,
                        row=number,
                        text=brief(title),
                    )
                )
            else:
                rows.append((number, row))
        return rows

    def _across(self, number: int, cells: Mapping[Meaning, Text]) -> Played:
        """A row for each game. Whoever has an empty column did not play, unless that would leave too few."""
        players: dict[str | int, Player] = {}
        for (column, whose), text in cells.items():
            if whose is not None:
                players.setdefault(whose, Player()).cells[column] = text
        for whose, player in players.items():
            player.number = whose if isinstance(whose, int) else None
            if whose in (WINNER, LOSER):
                player.cells[WON] = Text("yes" if whose == WINNER else "no", number, str(whose))
            elif isinstance(whose, str) and not whose.startswith("\0"):
                player.cells.setdefault(NAME, Text(whose, 0, whose))

        def is_there(player: Player) -> bool:
            typed = [it for it in player.cells.values() if it.row]
            if any((it.text and not is_nothing(it.text)) or it.fault for it in typed):
                return True
            return len(players) == self.seats and not any(it.text for it in typed)

        shared = {it.column: text for it, text in cells.items() if it.whose is None and it.column != TOTAL}
        return Played(number, list(filter(is_there, players.values())), shared)

    def _grouped(self, rows: Sequence[tuple[int, dict[str, Text]]]) -> list[Played]:
        """A row for each player. A game's number or date may be written only once."""
        has_numbers = any(GAME in cells and cells[GAME].text for number, cells in rows)
        gaps = {after for (before, one), (after, other) in itertools.pairwise(rows) if after > before + 1}
        gaps = set() if len(gaps) == len(rows) - 1 else gaps
        games: list[Played] = []
        by_key: dict[tuple[str, ...], Played] = {}
        key, last = {DATE: "", GAME: ""}, None
        for number, cells in rows:
            key |= {column: _key(cells[column].text) for column in key if column in cells and cells[column].text}
            player, now = Player(cells), tuple(key.values())
            game = by_key.get(now)
            if game and (not has_numbers or now != last):  # numbers may start again on another evening
                is_full = len(game.players) >= self.seats and (has_numbers or not (gaps or SEAT in cells))
                if is_full or _clashes(player, game) or (not has_numbers and (number in gaps or now != last)):
                    game = None
            if game is None:
                games.append(game := Played(number, []))
            game.players.append(player)
            by_key[now], last = game, now
        return self._rejoined(games)

    def _rejoined(self, games: Sequence[Played]) -> list[Played]:
        """A slip in a game's number parts it in two, which together have just its players."""
        whole: list[Played] = []
        for game in games:
            fits = whole and len(whole[-1].players) + len(game.players) == self.seats
            is_lone = fits and min(len(whole[-1].players), len(game.players)) == 1
            if is_lone and not any(_clashes(player, whole[-1]) for player in game.players):
                problem = _(
                    "{file}: rows {first} and {second} were read as one game, since each lacks the other's players.",
                    file=self.name,
                    first=whole[-1].row,
                    second=game.row,
                )
                notify(problem)
                whole[-1].players += game.players
            else:
                whole.append(game)
        return whole

    def _labels_down_the_side(self) -> int | None:
        """The column that names the parts, on a score pad that has a column for each player."""
        for at in range(3):
            columns = [self.known.get(folded(line.at(at).text)) for line in self.lines[:200] if _numbers_in(line, at)]
            points = [it for it in columns if it and (it == TOTAL or is_part(it))]
            if len(set(points)) > 1 or (len(points) > 1 and 2 * len(points) >= len(columns)):
                return at
        return None

    def _pads(self, labels: int) -> Iterator[Played]:
        names: dict[int, Text] = {}
        players: dict[int, Player] = {}
        unread, start = [], 0
        for line in [*self.lines, None]:
            label = line.at(labels).text if line else ""
            column = self.known.get(folded(label), "")
            cells = {at: it for at, it in enumerate(line.cells) if at > labels and it.is_filled} if line else {}
            is_names = (
                bool(line and cells)
                and column in ("", NAME, GAME, DATE, PLAYERS)
                and not any(_is_number(it.text) for it in cells.values())
            )
            is_names &= len(cells) > 1 or self.seats == 1
            if players and (line is None or is_names or any(column in it.cells for it in players.values())):
                for at, name in names.items():
                    if at in players or len(names) == self.seats:
                        players.setdefault(at, Player()).number = numbered(name.text)
                        players[at].cells |= {NAME: name} if numbered(name.text) is None else {}
                yield Played(start, [players[at] for at in sorted(players) if at in names or not names])
                players = {}
            if line and is_names:
                names = {
                    at: Text(it.text, line.number, label)
                    for at, it in cells.items()
                    if folded(it.text) not in self.known
                }
            elif line and column and column != IGNORED:
                start = start if players else line.number
                for at, cell in cells.items():
                    fault = (
                        ""
                        if cell.origin is not Origin.UNSAVED_FORMULA
                        else _(
                            "The file holds no value for this formula. Open it in a spreadsheet, recalculate and save."
                        )
                    )
                    players.setdefault(at, Player()).cells[column] = Text(
                        cell.text, line.number, column_letters(at), fault
                    )
            elif line and column == "" and label and _numbers_in(line, labels):
                unread.append(label)
        if unread:
            notify(
                _(
                    "{file}: the numbers beside {headings} were not read. If they are points, say which, as in "
                    "wb.collect(..., headings={{{first}: 'total'}}). None in place of 'total' passes a row over.",
                    file=self.name,
                    headings=listing(dict.fromkeys(unread)),
                    first=brief(unread[0]),
                )
            )


class _Header(NamedTuple):
    texts: Sequence[str]
    meanings: Mapping[int, Meaning]
    start: int
    end: int

    @property
    def weight(self) -> float:
        """Any word over a column of numbers may be a name, so those count for less than our own headings."""
        return sum(0.9 if it.column == TOTAL and isinstance(it.whose, str) else 1 for it in self.meanings.values())

    def follows(self, first: _Header) -> bool:
        """Whether it is that header again, perhaps in another order or with other names."""
        columns = [{it.column for it in header.meanings.values()} - {IGNORED} for header in (self, first)]
        return len(self.meanings) > 1 and columns[0] == columns[1]


def _paired(meanings: dict[int, Meaning]) -> dict[int, Meaning]:
    """Headings that repeat, as in "Player 1, Score, Player 2, Score", belong to the player on their left."""
    times = Counter(it.column for it in meanings.values() if it.whose is None)
    whose: str | int | None = None
    for at, it in sorted(meanings.items()):
        if it.whose is not None:
            whose = it.whose
        elif it.column in (WINNER, LOSER) and times[LOSER]:
            meanings[at] = Meaning(NAME, whose := it.column)
        elif times[it.column] > 1 and (it.column in OF_A_PLAYER or is_part(it.column)):
            whose = f"\0{at}" if it.column == NAME and not isinstance(whose, int) else whose  # no name, and no seat
            meanings[at] = Meaning(it.column, whose)
    return meanings


def _key(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".0")


def _clashes(player: Player, game: Played) -> bool:
    own = {column: folded(it.text) for column, it in player.cells.items() if column in (NAME, SEAT) and it.text}
    return any(folded(it.cells[column].text) == text for it in game.players for column, text in own.items())


def _is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def _numbers_in(line: Line, after: int = -1) -> bool:
    return any(_is_number(cell.text) for cell in line.cells[after + 1 :])
