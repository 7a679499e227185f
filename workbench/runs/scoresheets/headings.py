"""The headings of a sheet of scores: those that a kit prints, and those that people write."""

from __future__ import annotations

import re

from workbench import messages
from workbench.messages import _, capitalised
from workbench.play.game import Game
from workbench.rules.cells import folded

GAME, DATE, SEAT, NAME, TEAM, ROLE = "game", "date", "seat", "name", "team", "role"
TOTAL, WON, WINNER, RANK, FIRST, TURNS = "total", "won", "winner", "rank", "first", "turns"
PLAYERS, LOSER, IGNORED = "players", "loser", "ignored"
OF_A_PLAYER = (NAME, SEAT, TEAM, ROLE, TOTAL, WON, RANK)
COLUMNS = (GAME, DATE, *OF_A_PLAYER, WINNER, FIRST, TURNS, PLAYERS)
_NUMBERED = re.compile(
    r"(?:player|seat|p|플레이어|좌석|자리)#?(\d{1,2})|(\d{1,2})(?:p|(?:st|nd|rd|th)(?:player|seat)|번(?:플레이어|자리)?)"
)

_WRITTEN = {
    GAME: "game, game no, game #, game number, game id, match, match no, match #, play, session, "
    "게임, 게임 번호, 판, 회차, 경기",
    DATE: "date, day, evening, night, when, played on, 날짜, 일자, 일시",
    SEAT: "seat, seat no, seat number, order, turn order, play order, player order, "
    "좌석, 자리, 순서, 차례, 턴 순서, 플레이 순서",
    NAME: "name, player, player name, who, person, 이름, 플레이어, 참가자, 닉네임, 성명, 선수",
    TEAM: "team, side, 팀, 진영, 편",
    ROLE: "role, 역할",
    TOTAL: "total, score, points, pts, vp, sum, final score, total score, total points, victory points, team score, "
    "총점, 점수, 합계, 승점, 최종 점수, 총합, 득점",
    WON: "won, won?, win, win?, wins, result, outcome, victory, w/l, 승리, 승패, 결과, 승, 승리 여부, 성공",
    WINNER: "winner, winner?, winners, won by, who won, winning team, 승자, 우승, 우승자, 승리자, 승리 팀",
    RANK: "rank, place, placing, ranking, finish, 순위, 등수",
    FIRST: "first, first player, start player, starting player, starter, went first, started, "
    "선, 선공, 선 플레이어, 시작 플레이어",
    LOSER: "loser, 패자",
    PLAYERS: "players, names, player count, number of players, 인원, 인원 수, 플레이어 수, 멤버",
    IGNORED: "notes, note, comments, comment, minutes, mins, time, duration, length, rounds, version, rating, margin, "
    "location, 메모, 비고, 시간, 분, 소요 시간, 플레이 시간, 라운드 수, 버전, 평점, 장소",
    TURNS: "turns, turn count, number of turns, 턴, 턴 수, 차례 수",
}
_OF_LAST_RESORT = {GAME: "#, no, nr, id, round, 번호, 라운드", SEAT: "position"}  # where no plainer heading is there


def part_column(part: str) -> str:
    """A part of the score may be called "total" or "team"."""
    return f"part {part}"


def is_part(column: str) -> bool:
    return column.startswith("part ")


def numbered(text: str) -> int | None:
    """The number in "Player 2", "P2", "2P" or "2번"."""
    found = _NUMBERED.fullmatch(folded(text))
    return int(found[1] or found[2]) if found else None


def printed_headings(game: Game) -> dict[str, str]:
    """By column, in the language now spoken."""
    description = game.description
    has_teams = len(description.teams) > 1
    return {
        GAME: _("Game"),
        SEAT: _("Turn order"),
        NAME: _("Name"),
        **({TEAM: _("Team")} if has_teams else {}),
        **({ROLE: _("Role")} if description.roles else {}),
        **{part_column(part): capitalised(game.words.name(part)) for part in description.score_parts},
        TOTAL: _("Total"),
        WON: _("Won"),
        TURNS: _("Turns"),
    }


def known_headings(game: Game) -> dict[str, str | None]:
    """From each folded heading to its column. The game's own words outrank ours."""
    known: dict[str, str | None] = {
        folded(it): column for column, texts in _WRITTEN.items() for it in texts.split(", ")
    }
    for language in messages.languages():
        with messages.speaking(language):
            known |= {folded(str(it)): column for column, it in printed_headings(game).items() if column in _WRITTEN}
    for language in messages.languages():
        with messages.speaking(language):
            for part in game.description.score_parts:
                for name in (part, str(game.words.name(part))):
                    known |= {folded(name + unit): part_column(part) for unit in ("", " points", " pts", " 점수")}
    return known


def vague_headings() -> dict[str, str]:
    return {folded(it): column for column, texts in _OF_LAST_RESORT.items() for it in texts.split(", ")}
