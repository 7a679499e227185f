"""What the cells of each game say: who sat where, their points, and who won. What they do not say stays None."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from workbench import messages
from workbench.errors import WorkbenchError, brief, listing, notify, suggest, together
from workbench.messages import _, joined
from workbench.play.game import Game
from workbench.rules.cells import folded
from workbench.rules.columns import Column, is_nothing
from workbench.runs.scoresheets.customs import Customs
from workbench.runs.scoresheets.headings import (
    FIRST,
    NAME,
    PLAYERS,
    RANK,
    ROLE,
    SEAT,
    TEAM,
    TOTAL,
    TURNS,
    WINNER,
    WON,
    numbered,
    part_column,
)
from workbench.runs.scoresheets.layouts import Played, Player, Text

_UNIT = re.compile(r"(?<=\d) ?(점|등|위|번째?|턴|명|인|pts?|points?|vp|turns?|st|nd|rd|th)$", re.IGNORECASE)
_UNKNOWN = re.compile(r"[?？]+|unknown|모름", re.IGNORECASE)
_LIST = re.compile(r"\s*(?:[,/&·+;]|\band\b)\s*")
_WINS = ("w", "win", "won", "winner", "victory", "success", "v", "*", "★", "승", "승리", "승자", "우승", "성공", "이김")
_LOSSES = ("l", "loss", "lose", "lost", "loser", "defeat", "fail", "failed", "패", "패배", "실패", "짐")
_DRAWS = ("d", "draw", "drawn", "tie", "tied", "무", "무승부", "비김", "공동", "공동 우승")
_NOBODY = ("nobody", "no one", "none", "없음")
_FLAG = Column("won", bool, {}, None)


@dataclass
class Outcome:
    """Of one player in one game."""

    name: str | None = None
    seat: int | None = None
    team: str | None = None
    role: str | None = None
    parts: dict[str, float | None] = field(default_factory=dict)
    total: float | None = None
    team_total: float | None = None
    won: bool | None = None


@dataclass
class Result:
    row: int
    players: list[Outcome]
    turns: int | None


def player_count(game: Played) -> int | None:
    listed = _names_in(game)
    if game.players or listed:
        return len(game.players or listed)
    count = _UNIT.sub("", game.cells[PLAYERS].text) if PLAYERS in game.cells else ""
    return int(count) if count.isdecimal() else None


def _names_in(game: Played) -> list[str]:
    """Of a game that has all its players in one cell."""
    texts = [game.cells[it].text for it in (NAME, PLAYERS) if it in game.cells]
    return next((_LIST.split(it) for it in texts if it and not _UNIT.sub("", it).isdecimal()), [])


class Reader:
    def __init__(self, file: str, game: Game, played: Sequence[Played], decimal_comma: bool) -> None:
        self.file, self.game, self.played, self.decimal_comma = file, game, played, decimal_comma
        self.description, self.customs = game.description, Customs(game)
        self._mistakes: list[str] = []
        self._doubts: dict[str, list[int]] = defaultdict(list)  # the rows of each
        self._filled = {column for it in played for cells in _all_cells(it) for column in cells if cells[column].text}
        self._verdicts = {
            column: {it.text for game in played for it in _texts(game, column)} for column in (WON, WINNER)
        }
        self._seat_base = self._first_number()

    def results(self) -> list[Result]:
        results = [Result(it.row, self._players(it), self._turns(it)) for it in self.played]
        self._refuse()
        self._sign_penalties(results)
        for played, result in zip(self.played, results, strict=True):
            for player in result.players:
                self._add_up(player, result.row)
            self._place_in_teams(result)
            self._decide(played, result)
        self._refuse()
        for doubt, rows in self._doubts.items():
            which = listing(dict.fromkeys(rows), 6)
            notify(_("{file}, the games from row {rows}: {doubt}", file=self.file, rows=which, doubt=doubt))
        return results

    def _refuse(self) -> None:
        if self._mistakes:
            raise WorkbenchError(together(self._mistakes))

    def _wrong(self, cell: Text, problem: object) -> None:
        self._mistakes.append(
            _(
                "{file}, row {row}, column {column}: {problem}",
                file=self.file,
                row=cell.row,
                column=cell.heading,
                problem=problem,
            )
        )

    def _number(self, cell: Text | None, is_whole: bool = True) -> float | None:
        if cell is None or _UNKNOWN.fullmatch(cell.text):
            return None
        try:
            if cell.fault:
                raise WorkbenchError(cell.fault)
            column = Column(cell.heading, int if is_whole else float, {}, None)
            number: float | None = column.read(_UNIT.sub("", cell.text), self.decimal_comma)
        except WorkbenchError as error:
            self._wrong(cell, error)
            return None
        return number

    def _turns(self, game: Played) -> int | None:
        turns = {it for cell in _texts(game, TURNS) if (it := self._number(cell)) is not None}
        if len(turns) > 1 or min(turns, default=1) < 1:
            self._wrong(next(_texts(game, TURNS)), _("A game has one number of turns, from 1 up. Write it once."))
        return int(max(turns)) if turns else None

    def _players(self, game: Played) -> list[Outcome]:
        if not game.players:  # one row speaks for the whole table
            shared = {it: text for it, text in game.cells.items() if it not in (NAME, SEAT)}
            is_one_side = self.description.is_cooperative or self.game.seats == 1
            names = _names_in(game) or [""] * self.game.seats
            game.players = [Player({**(shared if is_one_side else {}), NAME: Text(it, game.row, "")}) for it in names]
        outcomes = list(map(self._player, game.players))
        self._seat(game, outcomes)
        for column, values in (
            (NAME, [it.name and folded(it.name) for it in outcomes]),
            (SEAT, [it.seat for it in outcomes]),
        ):
            if twice := [at for at, it in enumerate(values) if it is not None and it in values[:at]]:
                cell = game.players[twice[0]].cells.get(column, Text("", game.row, column))
                self._wrong(cell, _("{text} is in this game twice.", text=brief(cell.text)))
        return outcomes

    def _player(self, player: Player) -> Outcome:
        cells, blueprint = player.cells, self.game.variant.blueprint
        wholes = {part: str(kind) == "int" for part, kind in blueprint.score_parts.items()}
        parts = {part: self._number(cells.get(part_column(part)), is_whole) for part, is_whole in wholes.items()}
        is_summed = TOTAL in cells and cells[TOTAL].fault and parts and None not in parts.values()
        return Outcome(
            name=cells[NAME].text or None if NAME in cells else None,
            team=self._label(cells.get(TEAM), self.description.teams),
            role=self._label(cells.get(ROLE), self.description.roles),
            parts=parts,
            total=None if is_summed else self._number(cells.get(TOTAL), blueprint.whole_scores),
        )

    def _label(self, cell: Text | None, labels: Sequence[str]) -> str | None:
        if cell is None or not labels or not cell.text or is_nothing(cell.text) or _UNKNOWN.fullmatch(cell.text):
            return None
        if (label := self._named(cell.text, labels)) is None:
            self._wrong(
                cell, joined([_("The rules have no {text}.", text=brief(cell.text)), suggest(cell.text, labels)])
            )
        return label

    def _named(self, text: str, labels: Sequence[str]) -> str | None:
        for language in messages.languages():
            with messages.speaking(language):
                for label in labels:
                    if folded(text).removesuffix("팀") in (folded(label), folded(self.game.words(label))):
                        return label
        return None

    def _first_number(self) -> int:
        """Seats count from 0 in the workbench, and from 1 on paper."""
        numbers = {player.number for it in self.played for player in it.players}
        cells = (cell for it in self.played for column in (SEAT, FIRST) for cell in _texts(it, column))
        numbers |= {_seat_number(cell.text) for cell in cells}
        if numbers <= {None} and not self._is_flags(WINNER):
            numbers = {_seat_number(text) for text in self._verdicts[WINNER]}
        return 0 if 0 in numbers else 1

    def _seat(self, game: Played, outcomes: list[Outcome]) -> None:
        seats = self.game.seats
        for player, outcome in zip(game.players, outcomes, strict=True):
            cell = player.cells.get(SEAT, Text("", game.row, SEAT))
            is_typed = cell.text and not is_nothing(cell.text) and not _UNKNOWN.fullmatch(cell.text)
            number = _seat_number(cell.text) if is_typed else player.number
            if number is not None and 0 <= number - self._seat_base < seats:
                outcome.seat = number - self._seat_base
            elif is_typed:
                first, last = self._seat_base, self._seat_base + seats - 1
                self._wrong(
                    cell, _("{text} is no seat from {first} to {last}.", text=brief(cell.text), first=first, last=last)
                )
        flags = [it.cells[FIRST].text if FIRST in it.cells else "" for it in game.players]
        starters = [it for it, flag in zip(outcomes, flags, strict=True) if _flag(flag)]
        if len(starters) != 1 and (named := next(_texts(game, FIRST), None)) and _flag(named.text) is not False:
            starters = self._whom(named, outcomes)
        if len(starters) == 1 and starters[0].seat != 0 and not any(_texts(game, SEAT)):
            shift = starters[0].seat
            for outcome in outcomes:  # numbered players sit in that order, round from whoever starts
                outcome.seat = None if shift is None or outcome.seat is None else (outcome.seat - shift) % seats
            starters[0].seat = 0
        if len(unseated := [it for it in outcomes if it.seat is None]) == 1:
            unseated[0].seat = min(set(range(seats)) - {it.seat for it in outcomes})

    def _whom(self, cell: Text, players: Sequence[Outcome]) -> list[Outcome]:
        """The players whom a cell names, by name, team or seat."""
        names = {folded(it.name): it for it in players if it.name}
        found: list[Outcome] = []
        for word in [cell.text] if folded(cell.text) in names else _LIST.split(cell.text):
            number, team = _seat_number(word), self._named(word, self.description.teams)
            seat = None if number is None else number - self._seat_base
            strangers = [
                it for it in players if it.name is None and it.seat is None and not any(it is f for f in found)
            ]
            if folded(word) in names:
                found.append(names[folded(word)])
            elif team and (members := [it for it in players if it.team == team]):
                found += members
            elif seated := [it for it in players if seat is not None and it.seat == seat]:
                found += seated
            elif strangers and not team and (seat is None or 0 <= seat < len(players)):
                strangers[0].name, strangers[0].seat = word if seat is None else None, seat
                found.append(strangers[0])
            else:
                problem = _("{text} is nobody in this game.", text=brief(word))
                self._wrong(
                    cell, joined([problem, suggest(word, [it.name for it in players if it.name]) if names else ""])
                )
        return found

    def _sign_penalties(self, results: Sequence[Result]) -> None:
        """People often write a penalty of two points as 2."""
        players = [player for result in results for player in result.players]
        unsettled = [it for it in players if it.total is None or not _is_equal(it.total, _sum(it))]
        for part in self.description.score_parts:
            points = [it.parts[part] or 0 for it in players]
            checked = [
                it for it in players if it.total is not None and it.parts[part] and None not in it.parts.values()
            ]
            is_confirmed = any(it not in unsettled for it in checked) and all(it not in unsettled for it in checked)
            if unsettled and min(points) >= 0 < max(points) and not is_confirmed and part in self.customs.penalties:
                notify(
                    _(
                        "{file}: {part} only ever takes points away, so its numbers were read as minus.",
                        file=self.file,
                        part=brief(self.game.words.name(part)),
                    )
                )
                for player in players:
                    player.parts[part] = (typed := player.parts[part]) and -typed

    def _add_up(self, player: Outcome, row: int) -> None:
        blanks = [part for part, points in player.parts.items() if points is None]
        is_all_typed = len(blanks) < len(player.parts) and all(part_column(it) in self._headed for it in blanks)
        if player.parts and not blanks:
            if player.total is not None and not _is_equal(player.total, _sum(player)):
                self._doubts[_("A total is not the sum of its parts. Both are kept as they were typed.")].append(row)
            player.total = _sum(player) if player.total is None else player.total
        elif is_all_typed and player.total is not None and _is_equal(player.total, _sum(player)):
            self._doubts[_("Empty parts count as 0 where the other parts already add up to the total.")].append(row)
            player.parts |= dict.fromkeys(blanks, 0)
        elif any(part_column(part) in self._filled for part in blanks):
            doubt = _("An empty part is unknown, and that game is left out of the part's average. Write 0 for none.")
            self._doubts[doubt].append(row)

    @property
    def _headed(self) -> set[str]:
        return {column for cells in _all_cells(self.played[0]) for column in cells} | self._filled

    def _place_in_teams(self, result: Result) -> None:
        teams, players = self.description.teams, result.players
        if not teams:
            return
        if self.description.is_cooperative:
            by_seat: Iterable[str | None] = [teams[0]] * len(players)
        elif any(it.team for it in players):
            by_seat = [it.team for it in players]
        elif self.customs.teams_by_seat and all(it.seat is not None for it in players):
            by_seat = [self.customs.teams_by_seat[it.seat or 0] for it in players]
        elif all(it == Outcome(parts=it.parts) for it in players):  # nobody in particular
            by_seat = self.customs.teams_by_seat or (self.customs.team_sizes or Counter()).elements()
        else:
            by_seat = []
        for player, team in zip(players, by_seat, strict=False):
            player.team = team
        for player in (it for it in players if it.team):
            totals = [it.total for it in players if it.team == player.team]
            known = [total for total in totals if total is not None]
            if known and self.customs.partners_share_a_score:
                player.team_total = known[0] if len(set(known)) == 1 else None
            elif len(known) == len(totals):
                player.team_total = sum(known)
        for player in (it for it in players if it.total is None and it.team_total is not None):
            player.total = player.team_total

    def _is_flags(self, column: str) -> bool:
        """Whether the column says yes or no of each player, and does not name the winner."""
        texts = self._verdicts[column]
        is_own = any(column in player.cells for it in self.played for player in it.players)
        is_own |= self.description.is_cooperative or self.game.seats == 1
        return is_own and all(_flag(it) is not None or it.casefold() in _DRAWS for it in texts)

    def _decide(self, game: Played, result: Result) -> None:
        players = result.players
        winners = self._marked_winners(game, players)
        if winners is None:
            winners = self._winners_by_score(result)
        if winners is not None:
            teams = {it.team for it in winners} - {None}
            for player in players:
                player.won = any(player is it for it in winners) or player.team in teams

    def _marked_winners(self, game: Played, players: list[Outcome]) -> list[Outcome] | None:
        for column in (WON, WINNER):
            cells = list(_texts(game, column))
            if cells and self._is_flags(column):
                plain = _FLAG.shorthand(self._verdicts[column])
                texts = [it.cells[column].text if column in it.cells else "" for it in game.players]
                flags = [it.casefold() in _DRAWS or _flag(plain.get(it, it)) for it in texts]
                if any(flags) or None not in flags or self.description.is_cooperative:
                    return [player for player, flag in zip(players, flags, strict=True) if flag]
            elif cells:
                words = {it.text.casefold() for it in cells}
                if words <= {*_DRAWS, *_NOBODY} and not words & {(it.name or "").casefold() for it in players}:
                    return [] if words <= set(_NOBODY) else _leaders(players) or players
                return [it for cell in {it.text: it for it in cells}.values() for it in self._whom(cell, players)]
        ranks = [self._number(it.cells.get(RANK)) for it in game.players]
        return [player for player, rank in zip(players, ranks, strict=True) if rank == 1] or None

    def _winners_by_score(self, result: Result) -> list[Outcome] | None:
        leaders = _leaders(result.players)
        has_teams = all(it.team for it in result.players) or not self.description.teams
        if not (leaders and has_teams and self.customs.highest_score_wins):
            doubt = _("Who won is not known, so these are left out of the win shares. A column Winner says who.")
        elif len({it.team or id(it) for it in leaders}) > 1 and not self.customs.ties_are_shared:
            doubt = _("The top score is tied, so these are left out of the win shares. A column Winner says who won.")
        else:
            return leaders
        self._doubts[doubt].append(result.row)
        return None


def _all_cells(game: Played) -> list[dict[str, Text]]:
    return [game.cells, *(player.cells for player in game.players)]


def _texts(game: Played, column: str) -> Iterator[Text]:
    """Those that say something."""
    cells = (cells[column] for cells in _all_cells(game) if column in cells)
    return (
        it
        for it in cells
        if it.text and not _UNKNOWN.fullmatch(it.text) and (it.text.casefold() in _NOBODY or not is_nothing(it.text))
    )


def _seat_number(text: str) -> int | None:
    plain = _UNIT.sub("", text).removesuffix(".0")
    return int(plain) if plain.isdecimal() and len(plain) < 4 else numbered(text)


def _flag(text: str) -> bool | None:
    if text.casefold() in _WINS + _LOSSES:
        return text.casefold() in _WINS
    try:
        flag: bool | None = _FLAG.read(text)
    except WorkbenchError:
        return None
    return flag


def _sum(player: Outcome) -> float:
    return sum(points or 0 for points in player.parts.values())


def _is_equal(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=1e-6)


def _leaders(players: Sequence[Outcome]) -> list[Outcome]:
    totals = [it.team_total if it.team else it.total for it in players]
    known = [total for total in totals if total is not None]
    if len(known) < len(totals):
        return []
    return [player for player, total in zip(players, known, strict=True) if total == max(known)]
