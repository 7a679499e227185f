"""Language changes what is shown, and nothing else."""

import base64
import json
import random
import re
import zipfile
from enum import Enum
from pathlib import Path
from typing import ClassVar

import pytest
from polars.testing import assert_frame_equal

import workbench as wb
from workbench.languages import speaking
from workbench.picture import Scene, Token
from workbench.rules import Action, Array, Event, Rules, Seat, Zone, hand, param, per_seat, phrase, pile, zone
from workbench.ui.table import showing

HANGUL, ENGLISH = re.compile("[가-힣]"), re.compile(r"[A-Za-z][a-z]{2,}")
DESIGNS = {"harmonious-dice": {}, "sorcerers-stones": {}, "tir-na-nog": {"matchup": ("Fianna", "Sidhe")}}


class Fruit(Enum):
    APPLE = "apple"
    MELON = "melon"
    QUINCE = "quince"


class Sell(Action):
    fruit: Fruit


class Picked(Event, text="seat {player} picks {fruit}", secret="seat {player} picks a fruit"):
    player: Seat
    fruit: Fruit


class Orchard(Rules):
    class Params:
        price: int = param(3, 1, 9, "What a melon fetches")

    translations: ClassVar = {
        "ko": {
            "Orchard": "과수원",
            "sell {fruit}": "{fruit} 팔기",
            "sell": "팔기",
            "seat {player} picks {fruit}": "{player}번이 {fruit}을(를) 땁니다",
            "seat {player} picks a fruit": "{player}번이 과일을 땁니다",
            "apple": "사과",
            "melon": "수박",
            "quince": "모과",
            "sold out": "매진",
        }
    }
    tree: Zone[Fruit] = pile(5)
    baskets: Array[Zone[Fruit]] = per_seat(hand(2))
    scores: Array[int] = per_seat()
    player: Seat

    def setup(self):
        self.tree.extend([Fruit.QUINCE, Fruit.APPLE, Fruit.APPLE, Fruit.MELON, Fruit.APPLE])

    async def turn(self):
        basket = self.baskets[self.player]
        self.log(Picked(self.player, self.tree.top))
        self.tree.deal(basket)
        fruit = (await self.choose(self.player, (Sell(it) for it in basket))).fruit
        basket.remove(fruit)
        self.scores[self.player] += self.params.price if fruit == Fruit.MELON else self.roll(2)
        if len(self.tree) == 1:
            self.end(self.leaders(), reason="sold out")
        self.player = self.next_seat(self.player)


def played(game, steps):
    match, chance = game.new(1), random.Random(1)
    while not match.over and len(match.history) < steps:
        match.apply(chance.choice(match.actions()))
    return match


def texts_in(scene):
    return [*(shape.text for layer in scene.layers() for shape in layer if hasattr(shape, "text")), scene.description]


def words_in(report):
    """With those in its charts, and without its scripts and styles."""
    page = Path(report).read_text(encoding="utf-8")
    charts = [base64.b64decode(it).decode() for it in re.findall(r"svg\+xml;base64,([\w+/=]+)", page)]
    return re.sub(r"(?s)<(script|style)\b.*?</\1>|<[^>]*>", " ", " ".join([page, *charts]))


def test_a_games_own_words_are_translated_with_their_particles(korean):
    table = wb.table(played(wb.load(Orchard), 1), viewpoint=1)._table
    assert [text for _, _, text in showing.log(table)] == [
        "1턴",
        "0번이 과일을 땁니다.",
        "0번 플레이어: 사과 팔기.",
        "2턴",
        "1번이 수박을 땁니다.",
    ]
    assert table.match.actions() == ["sell melon"]
    assert "수박" in texts_in(table.match.scene())
    table.match.apply("수박 팔기")
    assert table.match.history == ["sell apple", "sell melon"]


@pytest.mark.parametrize("name", DESIGNS)
def test_the_three_designs_are_wholly_korean(name, korean):
    game = wb.load(name, **DESIGNS[name])
    match = played(game, 120)
    texts = [text for _, _, text in showing.log(wb.table(match)._table)]
    texts += [text for step in range(0, len(match.history), 15) for text in texts_in(match.at(step).scene())]
    described = game.description
    names = [it.name for it in (*described.actions, *described.cards) if not re.fullmatch(r"\w\w", it.name)]
    names += [text for name, it in game.parameters.items() for text in (name, it.doc, it.group)]
    texts += map(game.words, [game.title, *described.score_parts, *names])
    assert {word for text in texts for word in ENGLISH.findall(text)} <= {"random"}  # a value to type


def everything(language, path):
    with speaking(language):
        game = wb.load(Orchard)
        match, run = played(game, 9), wb.simulate(game, 40, "random", seed=0)
        comparison = wb.compare(game, game.replace(price=9), games=40, bots="random", seed=0)
        playtest = wb.Playtest("A")
        playtest.add(match, run, comparison, run.chart())
        with zipfile.ZipFile(playtest.save(path)) as file:
            members = {name: file.read(name) for name in file.namelist()}
        return match, [match.events, run.players, run.events, run.summary(), comparison.frame], members


def test_a_playtest_is_the_same_in_either_language_and_exports_in_both(tmp_path):
    (one, frames, members), (other, same_frames, same_members) = (
        everything(language, tmp_path / f"{language}.playtest") for language in ("en", "ko")
    )
    assert (one.history, one.position(), one.ending) == (other.history, other.position(), other.ending)
    for frame, same in zip(frames, same_frames, strict=True):
        assert_frame_equal(frame, same)
    assert members == same_members
    opened = wb.Playtest.open(tmp_path / "ko.playtest")
    english = words_in(opened.export(tmp_path / "en.html"))
    assert "sell melon" in english and "Win share by seat" in english and not HANGUL.search(english)
    korean = words_in(opened.export(tmp_path / "ko.html", language="ko"))
    assert all(text in korean for text in ("수박 팔기", "자리별 승률", "과수원 40판", "(매진)", "늘어납니다"))
    untranslated = {"player", "price", "tree", "baskets", "scores", "random", "Tabletop", "Workbench"}
    assert set(ENGLISH.findall(korean)) <= untranslated


def test_a_seats_report_blanks_an_unseen_card_in_any_language(tmp_path, capsys):
    match = played(wb.load(Orchard), 9)
    match.annotate("마지막은 모과였다. The last was a quince.")
    (playtest := wb.Playtest()).add(match)
    words = words_in(playtest.export(tmp_path / "seat.html", seat=0, language="ko"))
    assert "마지막은 [가림]였다. The last was a [가림]." in words


def test_an_earlier_file_keeps_its_words_in_a_korean_report(tmp_path):
    playtest = wb.Playtest.open(Path(__file__).parent.parent / "sharing" / "version-1.playtest")
    words = words_in(playtest.export(tmp_path / "old.html", language="ko"))
    assert "플레이테스트 보고서" in words and playtest.matches[0].history[0] in words


def test_a_result_shows_in_the_language_of_the_moment():
    result = wb.diagnose(wb.load(Orchard), games=40, bots="random", seed=0, progress=False)
    with speaking("ko"):
        text = re.sub(r"<[^>]*>", " ", result._answers_html()) + repr(result)
        specs = json.dumps([chart.to_dict()["description"] for chart in result.charts()], ensure_ascii=False)
    allowed = {"random", "greedy", "mcts", "learned", "simulations", "replay", "picked", "bots", "mistakes"}
    assert set(ENGLISH.findall(text + specs)) <= allowed
    assert not HANGUL.search(repr(result) + result.frame.write_csv())


def test_translations_and_phrases_leave_the_fingerprint_alone():
    def fingerprint(words):
        class Plain(Orchard):
            translations = words

        return wb.load(Plain).variant.blueprint.fingerprint

    assert fingerprint({}) == fingerprint({"ko": {"apple": "능금"}})
    with speaking("ko"):
        assert phrase("Round {number}", number=2) == "Round 2"


@pytest.mark.parametrize(
    ("words", "expected"),
    [({"sell {fruit}": "{friut} 팔기"}, "혹시 'fruit'인가요"), ("none.po", "none.po"), (["a"], "dict나 .po 파일")],
)
def test_a_bad_translation_is_named(words, expected, korean):
    class Faulty(Orchard):
        translations: ClassVar = {"ko": words}

    with pytest.raises(wb.WorkbenchError, match=expected):
        wb.load(Faulty).words(Sell(Fruit.APPLE))


class 색(Enum):
    빨강 = 1
    파란색 = 2


class 내기(Action, text="{카드}을(를) 낸다"):
    카드: 색


class 색깔놀이(Rules):
    translations: ClassVar = {"en": {"{카드}을(를) 낸다": "play {카드}", "빨강": "red"}}
    바닥: 색 | None
    손: Zone[색] = zone(2)

    def setup(self):
        self.손.extend(색)

    async def turn(self):
        self.바닥 = (await self.choose(0, (내기(카드) for 카드 in self.손))).카드
        self.end(0)


def test_rules_in_korean_get_particles_colours_and_english():
    match = wb.load(색깔놀이).new(0)
    assert match.actions() == ["빨강을 낸다", "파란색을 낸다"]
    assert [piece.colour for piece in match.scene().pieces if hasattr(piece, "card")] == ["red", "blue"]
    assert match.game.words(내기(색.빨강)) == "play red"
    assert Scene(9, 9).add(Token(4, 4, "초록색")) == Token(4, 4, "green")
