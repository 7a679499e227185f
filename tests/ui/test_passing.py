"""Several people at one screen."""

import json

import pytest

import workbench as wb
from tests.sample_games import Auction, Market
from tests.ui.test_table import Add, Count, Page
from workbench.rules import Array, Rules, Zone, hand, param, per_seat
from workbench.ui.table import advice


class Blind(Rules):
    """Its only secret is a choice made together. Seat 0 wins by adding 2."""

    async def turn(self):
        picks = await self.choose_together(lambda seat: (Add(1), Add(2)))
        self.end(0 if picks[0].amount == 2 else 1)


def told(page):
    table = page.table
    return json.dumps([table._parts.state, table._parts.log, table._picture()[0], table._scene.to_json()])


def lift(page):
    page.send("uncover", seat=page["cover"]["seat"])


@pytest.mark.parametrize(
    ("rules", "options", "passing"),
    [
        (Market, {"seats": ["person", "random", "person"]}, True),
        (Blind, {"seats": "person"}, True),
        (Market, {}, False),
        (Market, {"seats": "person", "viewpoint": None}, False),
        (Market, {"seats": "person", "viewpoint": 1}, False),
        (Market, {"seats": ["person", "random", "random"]}, False),
        (Count, {"seats": "person"}, False),
    ],
)
def test_it_is_the_default_for_people_who_are_listed_in_a_game_with_secrets(rules, options, passing):
    page = Page(rules, **options)
    assert (page["passing"], bool(page["cover"])) == (passing, passing)


def test_the_cover_is_the_same_whatever_was_dealt_chosen_or_written():
    def covered(seed, bid):
        page = Page(wb.load(Auction), seed=seed, seats="person", names=["Ana", "민수", None])
        lift(page)
        page.send("draft", note=None)
        page.send("save", text=f"I will {bid}", author="")
        page.play(bid)
        assert page["cover"]["name"] == "민수"
        return page

    one, other = covered(1, "bid 1"), covered(2, "bid 5")
    assert told(one) == told(other)
    one.play("bid 0", "no such move")
    assert len(one.table.match.history) == 1 and told(one) == told(other)
    lift(one)
    assert one["viewpoint"] == 1 and one.table._parts.log[-1][2] == "Ana makes a secret choice." and not one["notes"]


def test_neither_a_branchs_name_nor_the_curve_tells_a_sealed_choice(monkeypatch):
    monkeypatch.setattr(advice, "CURVE_SIMULATIONS", 8)
    monkeypatch.setattr("workbench.players.asking.native_for", lambda *_, **__: None)

    def seen_by_the_second(first, then):
        page = Page(Blind, seats="person")
        for amount in first, then:
            page.send("go", step=0)
            lift(page)
            page.play(amount)
        lift(page)
        page.send("curve", on=True)
        assert page["curve"]["points"] and page["branches"][1] == "2. From step 0: makes a secret choice (1 step)"
        return told(page)

    assert seen_by_the_second(1, 2) == seen_by_the_second(2, 1)


def test_the_holder_watches_the_bots_and_looks_back_from_their_own_seat():
    page = Page(Auction, seats=["person", "random", "person"])
    lift(page)
    page.play("bid 1")
    assert (page["cover"], page["viewpoint"], page["actions"]) == (None, 0, [])
    page.run_on()
    assert page["cover"]["seat"] == 2
    page.send("uncover", seat=0)  # a click on an earlier cover
    assert page["cover"]
    lift(page)
    page.send("go", step=0)
    assert (page["viewpoint"], page["actions"], page["handOver"]) == (2, [], "Seat 0")
    page.send("hand_over")
    assert page["cover"]["seat"] == 0


def test_hands_are_shown_only_at_the_end_and_only_there():
    page = Page(Blind, seats="person", names=["Ana", "Ben"])
    lift(page)
    page.send("show_hands", on=True)
    assert page["viewpoint"] == 0
    page.play(2)
    lift(page)
    page.play(1)
    assert page["status"] == "Ana wins" and page["canShowHands"] and "Ana: add 2" not in told(page)
    page.send("show_hands", on=True)
    assert page["viewpoint"] is None and "Ana: add 2" in told(page)
    page.send("restart")
    assert page["cover"]["name"] == "Ana"


class Hoard(Rules):
    class Params:
        turns: int = param(1, 1, 3)

    hands: Array[Zone[int]] = per_seat(hand(1, redraw=range(1, 7)))
    played: int

    def setup(self):
        for cards in self.hands:
            cards.append(self.roll())

    async def turn(self):
        await self.choose(0, Add(1))
        self.played += 1
        if self.played == self.params.turns:
            self.end(self.leaders())

    def score(self, seat) -> int:
        return sum(self.hands[seat])


def test_the_old_result_of_a_what_if_does_not_tell_a_score_that_is_still_hidden():
    page = Page(Hoard, viewpoint=0)
    page.change(turns=2)
    page.play(1)
    assert page["compared"] == "old result → new" and page.totals("old") == [page.totals()[0], None]


def test_one_click_starts_it_and_another_ends_it():
    page = Page(Market)
    assert page["canPass"] and not Page(Count)["canPass"]
    page.send("passing", on=True)
    assert page["cover"]["seat"] == 0
    page.send("passing", on=False)
    assert (page["cover"], page["viewpoint"]) == (None, None)


@pytest.mark.parametrize(("names", "cause"), [("Ana", "must have 2 entries"), (["Ana", 2], "name is a text")])
def test_bad_names_are_refused(names, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        Page(Count, names=names)
