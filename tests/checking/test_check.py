import pytest

import workbench as wb
from tests.checking import broken_games as games
from tests.sample_games import SAMPLES
from workbench.engine.interpreter import Interpreter
from workbench.estimates.display import describe


def check(rules, **options):
    return wb.check(rules, **{"games": 80, "compiled": False, **options})


def found(report):
    return set(report.findings.select("level", "kind").iter_rows())


@pytest.mark.parametrize(
    ("rules", "kind", "words"),
    [
        (games.Crashes, "crash", "100 // len(self.table)"),
        (games.BadPicture, "crash", "dice"),
        (games.Stuck, "no action", "card.value > 9"),
        (games.Endless, "endless", "1 of 1 random game had not ended"),
        (games.SameText, "same text", "Bet(coins=1) and Bet(coins=2) both read 'bet'"),
        (games.Doubles, "card doubled", "and this turn with 2, in table"),
        (games.ForgetsToRebuild, "position", "`scores`"),
        (games.RefusesItsOwnPosition, "position", "'note' is unknown"),
        (games.ScoreCounts, "scoring changes state", "changed `looks`"),
        (games.EvaluateDraws, "scoring changes state", "evaluate("),
        (games.OffersTheDeck, "secret in options", "Play(self.deck.top)"),
        (games.ShowsTheTop, "secret in view", "The field `coming`"),
        (games.AnnouncesDraws, "secret in log", "Announced.card"),
        (games.BuriesAloud, "secret in log", "hidden in grave"),
        (games.PeeksIntoALocal, "secret in local", "Guess(0), Guess(1)"),
        (games.KeepsAPickInALocal, "secret in local", "While seat 1 chooses"),
        (games.SkipsAForcedPass, "hint", "skip_forced=True"),
        (games.SkipsByHand, "hint", "Pass(), Guess(0)"),
    ],
)
def test_each_fault_is_found_alone_and_can_be_replayed(rules, kind, words):
    report = check(rules)
    assert found(report) == {("fault", kind)}
    assert not report.ok and not report
    finding = report.findings.row(0, named=True)
    assert words in finding["text"] and finding["text"] in repr(report)
    match = report.replay(0)
    assert (match.seed, len(match.history)) == (finding["seed"], finding["step"])


@pytest.mark.parametrize(
    "rules",
    [
        games.Sound,
        games.RuleBehindASwitch,
        games.GuessesTheTop,
        games.KeepsAPickInASecret,
        games.Bluff,
        games.LaysCardsInAField,
        games.CachesItsScore,
        *SAMPLES,
    ],
)
def test_sound_games_raise_no_alarm(rules):
    report = check(rules)
    assert report.findings.is_empty(), report
    assert report.ok and "passes the check." in repr(report)


def test_the_replay_of_a_crash_is_one_action_short_of_it():
    match = check(games.Crashes).replay()
    assert len(match.position()["table"]) == 4
    with pytest.raises(wb.WorkbenchError, match="ZeroDivisionError"):
        match.apply(match.actions()[0])


def test_a_rare_crash_is_found():
    assert found(wb.check(games.CrashesRarely)) == {("fault", "crash")}


def test_changing_a_cached_list_makes_replays_differ():
    assert ("fault", "replay differs") in found(check(games.TwoSpeeds))


def test_a_difference_between_the_two_speeds_is_found(monkeypatch):
    finish = Interpreter.finish
    monkeypatch.setattr(Interpreter, "finish", lambda machine, winners, reason: finish(machine, winners ^ 3, reason))
    assert ("fault", "modes disagree") in found(check(games.Sound, games=10, compiled=True))


def test_what_may_be_meant_is_a_warning():
    lost, dead = check(games.Loses), check(games.DeadRules)
    assert (found(lost), found(dead)) == ({("warning", "card lost")}, {("warning", "never occurs")})
    assert lost.ok and "passes the check, with 2 warnings" in repr(dead)
    assert [text.split(" never")[0] for text in dead.findings["text"]] == ["The action 'pass'", "The event 'jackpot'"]
    with pytest.raises(wb.WorkbenchError, match="No game can be shown"):
        dead.replay(1)


def test_rules_that_score_but_name_no_winner_get_a_warning():
    report = check(games.NamesNoWinner, games=200)
    assert report.ok and ("warning", "always a draw") in found(report) and "self.end(self.leaders())" in repr(report)
    shown = report.replay(0)
    assert shown.winners == [0, 1] and shown.scores[0] != shown.scores[1]
    assert ("warning", "always a draw") not in found(check(games.PlaysForPoints, games=200))


def test_rules_whose_lowest_score_wins_are_told_to_negate_it():
    penalties, negated = (found(check(rules, games=200)) for rules in (games.CountsPenalties, games.NegatesPenalties))
    assert penalties - negated == {("warning", "lowest score wins")}


@pytest.mark.parametrize(("rules", "kind"), [(games.AdmitsItsHint, "hint"), (games.BurnsCards, "card lost")])
def test_a_waived_finding_is_listed_with_its_reason(rules, kind):
    report = check(rules)
    assert found(report) == {("waived", kind)}
    assert report.ok and rules.waivers[kind] in repr(report)


@pytest.mark.parametrize(
    ("waivers", "message"),
    [({"hnit": "why"}, "Did you mean 'hint'"), ({"crash": "why"}, "cannot be waived"), (("hint",), "gives a reason")],
)
def test_a_bad_waiver_is_refused(waivers, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        check(type("Waiving", (games.Sound,), {"waivers": waivers}))


@pytest.mark.parametrize("options", [{"games": 0}, {"games": 10**9}, {"seed": -1}, {"compiled": "no"}])
def test_bad_options_are_refused(options):
    with pytest.raises(wb.WorkbenchError, match=f"{next(iter(options))} cannot be"):
        check(games.Sound, **options)


def test_a_check_repeats_exactly_and_shows_itself():
    class Marked(games.SameText):
        title = "<b>Bets</b>"

    report = check(Marked, games=20)
    assert report.findings.equals(check(Marked, games=20).findings)
    assert "&lt;b&gt;Bets&lt;/b&gt; has 1 fault" in report._repr_html_()
    assert "play (action) 28" in describe(report.chart())  # 14 cards to draw, in each of 2 games
