"""`wb.learn`, the bot "learned", and what is kept of them."""

import io
import json
import re
import zipfile

import pytest

import workbench as wb
from tests.benchmarks.measuring import fresh_process
from tests.bots.learned.small_games import Golf, Pick, Shop, picks
from tests.bots.puzzles import Endless
from workbench.bots.learned.teaching import Teacher
from workbench.estimates.display import to_svg
from workbench.players import lessons, model_cache
from workbench.rules import Rules


@pytest.fixture(autouse=True)
def kept(tmp_path, monkeypatch):
    """No bots yet, though the built code is still to hand."""
    monkeypatch.setattr(model_cache, "_folder", lambda: tmp_path / "bots")
    return tmp_path / "bots"


@pytest.fixture
def given(monkeypatch):
    """The effort of each lesson that is really given, and whether it goes on from a bot."""
    found, begin = [], Teacher.__init__

    def noting(self, variant, native, lesson, start, sparring):
        found.append((pytest.approx(lesson.effort), start is not None))
        begin(self, variant, native, lesson, start, sparring)

    monkeypatch.setattr(Teacher, "__init__", noting)
    return found


def stalls(game, bot):
    return set(wb.simulate(game, 20, bot, seed=0).events["action"])


def test_a_seed_gives_one_bot_where_a_cached_function_is_given_a_parameters_tuple(kept):
    bots = []
    for _ in range(2):
        rules = wb.load("harmonious-dice", players=2)  # laid out afresh, at other addresses
        bots.append((rules, wb.learn(rules, effort=0.002)))
        next(kept.iterdir()).unlink()
    assert bots[0][1] == bots[1][1]


def test_a_seed_gives_one_bot_for_any_number_of_workers(kept):
    game, bots = wb.load("leduc-poker"), []
    for workers in (1, 2, 5):
        bots.append(wb.learn(game, 3, workers=workers))
        next(kept.iterdir()).unlink()
    assert bots[0] == bots[1] == bots[2] != wb.learn(game, 4)
    program = (
        "import workbench as wb; from workbench.players import model_cache; model_cache.by_key = lambda *_: None;"
        "print(wb.learn(wb.load('leduc-poker'), 3).model.digest)"
    )
    assert fresh_process(program, PYTHONHASHSEED="7").strip() == bots[0].model.digest


def test_it_learns_once_and_then_only_adapts(given):
    game, learned = wb.load(Shop), wb.bot("learned", effort=0.02)
    assert stalls(game, learned) == stalls(game, learned) == {"pick 1"}
    assert given == [(0.02, False)]
    assert stalls(game.replace(best=4), learned) == stalls(game.replace(best=4), learned) == {"pick 4"}
    assert given == [(0.02, False), (0.0016, True)]


def test_the_name_means_the_best_taught_bot_and_never_a_weak_one(given):
    game = wb.load(Shop)
    wb.learn(game, effort=0.0005)
    stalls(game, "learned")
    assert given[1:] == [(0.0015, True)]
    longer = wb.learn(game, effort=0.003)
    assert lessons.known_model(game.variant) == longer.model


def test_it_goes_on_from_the_nearest_parameters():
    bots = {goal: wb.learn(wb.load("pig", goal=goal), effort=0.0005) for goal in (10, 30, 90)}
    assert lessons.nearest_model(wb.load("pig", goal=35).variant) == bots[30].model


def test_an_interrupt_keeps_what_was_learned(monkeypatch, capsys):
    def interrupt(teacher, is_over, *_):
        while teacher.games < 20_000 and not is_over():
            pass
        raise KeyboardInterrupt

    game = wb.load(Shop)
    monkeypatch.setattr(lessons, "_watch", interrupt)
    bot = wb.learn(game, effort=3)
    assert "start=bot" in capsys.readouterr().err
    assert wb.simulate(game, 100, bot, seed=0).players["score"].mean() > 9  # 2.4 at random, and 12 at best
    assert lessons.known_model(game.variant) is None and lessons.nearest_model(game.variant) == bot.model
    with pytest.raises(KeyboardInterrupt):
        wb.simulate(game, 1, wb.bot("learned", effort=3))


def test_a_damaged_or_unwritable_store_only_costs_a_lesson(kept, given):
    game = wb.load(Shop)
    stalls(game, "learned")
    (file,) = kept.iterdir()
    file.write_bytes(file.read_bytes()[:500])
    model_cache._in_memory.clear()
    assert stalls(game, "learned") == {"pick 1"} and len(given) == 2
    for file in kept.iterdir():
        file.unlink()
    kept.rmdir()
    kept.write_text("in the way")
    assert stalls(game, "learned") == stalls(game, "learned") == {"pick 1"} and len(given) == 3


def test_effort_on_other_rules_does_not_count(given):
    wb.learn(wb.load(Golf), effort=0.0001, start=wb.learn(wb.load(Shop), effort=0.004))
    wb.simulate(wb.load(Golf), 1, "learned")
    assert given[-1] == (0.0019, True)


def test_the_chart_says_when_games_never_end():
    assert "100% of its games never ended" in to_svg(wb.learn(wb.load(Endless), effort=0.0001).chart())


def test_a_saved_bot_plays_the_same_games(tmp_path):
    game = wb.load("leduc-poker")
    bot = wb.learn(game)
    opened = wb.bot(bot.save(tmp_path / "포커.bot"), name="opened")
    runs = [wb.simulate(game, 50, each, seed=0).events for each in (bot, opened)]
    assert runs[0].equals(runs[1]) and str(opened) == "opened"
    with pytest.raises(wb.WorkbenchError, match="learned Leduc poker, and cannot play Pig"):
        wb.simulate(wb.load("pig"), 1, opened)


def rewritten(data, name, change):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("keys", lambda data: data + data[:8], "do not fit"),
        ("levels", lambda data: data[:-64], "damaged"),
        ("scales", lambda data: b"\xff" * len(data), "out of range"),
        ("bot.json", lambda data: json.dumps(json.loads(data) | {"purity": "high"}), "damaged"),
        ("bot.json", lambda data: json.dumps({"format": 99}), "newer release"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, name, change, message):
    path = wb.learn(wb.load(Shop), effort=0.0005).save(tmp_path / "shop.bot")
    path.write_bytes(rewritten(path.read_bytes(), name, change))
    with pytest.raises(wb.WorkbenchError, match=f"shop.bot.*{message}"):
        wb.bot(path)


class Wordy(Rules):
    async def turn(self):
        pick = await self.choose(0, picks(2))
        self.end(len(re.sub("0", "", str(pick.number))))


def test_rules_that_do_not_compile_are_refused_by_line():
    with pytest.raises(wb.WorkbenchError, match=r"cannot learn Wordy.*test_learning.py, line \d+ \(`self.end"):
        wb.learn(wb.load(Wordy))


class Brittle(Rules):
    async def turn(self):
        self.end(1 // (await self.choose(0, Pick(1), Pick(0))).number)


def test_a_fault_in_the_rules_names_its_line():
    with pytest.raises(wb.WorkbenchError, match=r"line \d+ \(`self.end\(1 //"):
        wb.learn(wb.load(Brittle))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: wb.learn(game, effort=0), "effort cannot be 0"),
        (lambda game: wb.learn(game, effort=float("nan")), "effort cannot be nan"),
        (lambda game: wb.learn(game, start="greedy"), "a bot from wb.learn"),
        (lambda game: wb.learn("pig"), "Expected a game"),
        (lambda game: wb.bot("learned").chart(), r"wb.learn\(game\) gives one"),
        (lambda game: wb.bot("missing.bot"), "Cannot read missing.bot"),
        (lambda game: wb.simulate(game, 0, "learned"), "games cannot be 0"),
        (lambda game: wb.simulate(game, 1, wb.bot("learned", avoid="pik")), "Did you mean 'pick'"),
    ],
)
def test_bad_input_is_refused_before_any_lesson(call, message, given):
    with pytest.raises(wb.WorkbenchError, match=message):
        call(wb.load(Shop))
    assert given == []


def test_the_chart_shows_the_way_up():
    bot = wb.learn(wb.load(Golf), effort=0.004)
    first, *_, last = bot.model.lesson.milestones
    assert first.games_learned < last.games_learned == bot.model.lesson.games
    assert "against its final self" in to_svg(bot.chart())


def test_simulate_suggests_it_once_where_no_bot_is_named(capsys):
    class Unadvised(Golf): ...

    for bots in ("greedy", None, None):
        wb.simulate(wb.load(Unadvised), 1, bots)
        wb.simulate(wb.load("pig"), 1, bots)
    assert capsys.readouterr().err.count('bots="learned"') == 1
