"""The table without a browser: requests go in as the page sends them, and the state comes back as it gets it."""

import json
import threading

import ipywidgets
import pytest

import workbench as wb
from tests.sample_games import Auction, Market
from workbench.picture import Scene
from workbench.rules import Action, Rules, Seat, param
from workbench.ui.table import advice


class Add(Action):
    amount: int


class Count(Rules):
    """Take turns to add 1 or 2. Reaching the goal wins, and each number said scores `worth`."""

    class Params:
        goal: int = param(7, 2, 30)
        worth: int = param(1, 0, 99)
        most: int = param(2, 1, 3)
        fault_at: int = param(99, 0, 99)

    total: int
    player: Seat

    async def turn(self):
        self.total += (await self.choose(self.player, (Add(n + 1) for n in range(self.params.most)))).amount
        self.random(self.params.fault_at - self.total)
        if self.total >= self.params.goal:
            self.end(self.player, reason="goal")
        self.player = self.next_seat(self.player)

    def score(self, seat) -> int:
        return self.total * self.params.worth if seat == 0 else 0


class Page:
    def __init__(self, subject, *actions, **options):
        self.table = wb.table(wb.load(subject).new(seed=1) if isinstance(subject, type | str) else subject, **options)
        self.play(*actions)

    def __getitem__(self, key):
        return json.loads(json.dumps(self.table._parts.state))[key]

    def send(self, request, **details):
        self.table._answer({"do": request, **details})
        state = self.table._table
        for task in state.mover, state.adviser, state.charter, self.table._safekeeping.saver:
            task.wait()

    def play(self, *actions):
        for action in actions:
            self.send("play", action=f"add {action}" if isinstance(action, int) else action)

    def change(self, **params):
        self.table._change(self.table.match.game.replace(**params))

    def run_on(self):
        while self["due"]:
            self.send("tick")

    def lines(self):
        return ["".join(action[-1] for action in line.history) for line in self.table.branches]

    def totals(self, which="score"):
        return [seat[which] and seat[which]["total"] for seat in self["seats"]]


def test_playing_on_from_an_earlier_step_loses_no_line():
    page = Page(Count, 1, 1, 1)
    page.send("go", step=1)
    assert page.table.match.history == ["add 1"] and page["end"] == 3
    page.play(1)
    assert page.lines() == ["111"]  # the same action only steps on
    page.play(2, 2)
    assert page.lines() == ["111", "1122"] and page["branch"] == 1
    page.send("go", step=2)
    page.play(1)
    assert page.lines() == ["111", "1122"] and page["branch"] == 0


def test_the_match_passed_in_is_not_played_on():
    match = wb.load(Count).new(seed=1)
    assert Page(match, 1).lines() == ["1"] and match.history == []


def test_what_code_does_to_the_match_reaches_the_table():
    page = Page(Count, 1, 1)
    match = page.table.match
    match.undo()
    match.apply("add 2")
    page.table._cell_ran()
    match.apply("add 2")
    match.annotate("From code")
    page.table._cell_ran()
    assert page.lines() == ["11", "122"] and page["step"] == 3 and page["notes"][0]["text"] == "From code"


def test_a_late_or_illegal_click_changes_nothing():
    page = Page(Count)
    place = page["place"]
    for _ in range(2):
        page.send("play", action="add 1", place=place)
    page.play(5)
    assert page.lines() == ["1"] and "'add 5' is not legal" in page["error"]


def test_new_points_stand_beside_the_old_as_play_goes_on():
    page = Page(Count, 2, 1)
    page.change(worth=10)
    assert (page.totals("old"), page.totals(), page["whatIf"]["step"]) == ([3, 0], [30, 0], None)
    page.play(2)
    assert (page.totals("old"), page.totals()) == ([5, 0], [50, 0])
    page.send("go", step=1)
    assert (page.totals("old"), page.totals()) == ([2, 0], [20, 0])


def test_a_what_if_says_where_and_why_play_differs_and_bots_finish_it():
    page = Page(Count, 1, 1, 2, 1)
    page.change(goal=4)
    assert page["whatIf"]["text"] == "Play differs from step 3. The game now ends here (goal)."
    assert page["status"] == "Seat 0 wins (goal)" and page["over"]
    page.change(goal=7, most=1)
    assert "Only 2 of the 4 steps" in page["whatIf"]["text"] and not page["over"]
    page.send("finish")
    assert page.lines() == ["1121", "1111111"] and not page["finishing"]
    assert [action.by for action in page.table.match.played] == ["person"] * 2 + ["greedy"] * 5


def test_a_longer_game_differs_from_where_the_old_one_ended():
    page = Page(Count, 1, 1)
    page.change(goal=9)
    page.play(2, 2)
    assert page["whatIf"]["step"] is None and page["compared"] == "old → new"
    page.play(1)
    assert page["whatIf"]["text"] == "Play differs from step 5. The game no longer ends here."
    page.play(2)
    assert (page.totals("old"), page.totals(), page["compared"]) == ([7, 0], [9, 0], "old result → new result")
    assert page["whatIf"]["text"].endswith("The old result, after 5 steps: Seat 0 wins (goal).")


def test_a_shorter_game_stands_beside_the_old_result_which_other_moves_do_not_spoil():
    page = Page(Count, 2, 2, 2, 2)
    page.change(goal=4)
    assert (page.totals("old"), page.totals()) == ([8, 0], [4, 0])
    page.change(goal=7, most=1)
    page.play(1)
    assert page.totals("old") == [None, None] and page["compared"] == ""  # another game by now
    page.send("finish")
    assert (page.totals("old"), page.totals()) == ([8, 0], [7, 0])


class Relay(Rules):
    class Params:
        legs: int = param(1, 1, 3)
        players: int = param(2, 2, 3)

    player: Seat

    async def turn(self):
        for _ in range(self.params.legs):
            await self.choose(self.player, Add(1), Add(2))
        self.player = self.next_seat(self.player)


def test_a_what_if_stops_before_a_move_would_fall_to_another_seat():
    page = Page(Relay, 1, 2, 1, 2)
    page.change(legs=2)
    assert page.lines() == ["1212", "1"] and "Only 1 of the 4 steps" in page["whatIf"]["text"]


def test_a_branch_is_named_for_its_move_and_all_its_values():
    page = Page(Count, 1, 1)
    page.change(worth=2)
    page.play(1)
    page.change(worth=2, goal=9)
    page.send("go", step=1)
    page.play(2)
    assert page["branches"][2:] == [
        "3. What if goal=9, worth=2 (3 steps)",
        "4. From step 1: add 2, with goal=9, worth=2 (2 steps)",
    ]


def test_paused_bots_and_a_new_seat_say_that_they_wait():
    page = Page(Relay, 1, seats=["person", "random"])
    assert not page["paused"]
    page.change(players=3)
    assert page["paused"] and page["newSeats"] == [2]
    page.send("resume")
    page.run_on()
    assert (page["player"], page["paused"], page["newSeats"]) == (2, False, [2])
    page.send("sit", seat=2, who=page["standIn"])
    page.run_on()
    assert page["newSeats"] == [] and [move.by for move in page.table.match.played] == ["person", "random", "random"]


def test_the_bots_finish_from_the_step_on_show_and_lose_no_line():
    page = Page(Count, 1, 1, 1, 1, 1, 1, 1, seats=[lambda view, actions, rng: actions[-1]] * 2)
    page.send("go", step=1)
    page.send("finish")
    assert page.lines() == ["1111111", "1222"]


def test_dragging_keeps_one_what_if_unless_it_was_used():
    page = Page(Count, 1, 1)
    for worth in range(2, 9):
        page.change(worth=worth)
    assert page["branches"] == ["1. Main line (2 steps)", "2. What if worth=8 (2 steps)"]
    page.change(worth=1)
    assert page.lines() == ["11"] and page["whatIf"] is None
    page.change(worth=2)
    page.table.match.annotate("Better")
    page.change(worth=3)
    page.play(2)
    page.change(worth=4)
    assert [line.game.params["worth"] for line in page.table.branches] == [1, 2, 3, 4]


def test_fewer_players_while_looking_from_a_seat_that_goes():
    page = Page(Market, "draw", viewpoint=2)
    page.change(players=2)
    assert (page["viewpoint"], len(page["seats"]), page["error"]) == (None, 2, "")


def test_a_seat_is_told_nothing_that_it_cannot_see():
    def told(hand):
        position = wb.load("harmonious-dice").new(seed=1).position()
        position |= {"hands": [["2C"], hand, [], []], "piles": [["3D"], ["4D"], ["5D"]], "face_up": ["6D", "7D", "8D"]}
        match = wb.load("harmonious-dice").new(seed=1, position=position | {"player": 1})
        for action in "change a die", f"discard {hand[0]}":
            match.apply(action)
        page = Page(match, viewpoint=0)
        page.send("draft", note=None)
        return page.table._parts.state, page.table._parts.log, page.table._picture()

    four_kings, nothing = told(["AS", "KS", "KH", "KD", "KC"]), told(["2H", "9S", "4H", "JD", "7C"])
    assert four_kings == nothing
    state, log, _ = nothing
    assert [seat["score"] is None for seat in state["seats"]] == [False, True, False, False] and not state["actions"]
    assert log[-1][2] == "Seat 1: discard a card."


def test_public_scores_show_to_all_and_sealed_choices_do_not():
    page = Page(Auction, "bid 4", viewpoint=1)
    assert page.totals() == [0, 0, 0] and page.table._parts.log[-1][2] == "Seat 0 makes a secret choice."
    page.send("view", seat=None)
    assert page.table._parts.log[-1][2] == "Seat 0: bid 4."


def test_bots_answer_a_person_but_wait_after_a_rewind():
    page = Page(Count, 2, seats=["person", "random"])
    assert page["viewpoint"] == 0
    page.run_on()
    assert [action.by for action in page.table.match.played] == ["person", "random"]
    page.send("go", step=1)
    assert not page["due"]


def test_autoplay_replays_to_the_end_and_from_there_lets_bots_play():
    page = Page(Count, 1, 1)
    page.send("go", step=0)
    for end in "11", "over":
        page.send("autoplay", on=True)
        page.run_on()
        assert end in (page.lines()[0], "over" * page.table.match.over)
    assert len(page.lines()) == 1 and not page["playing"]


def test_stepping_goes_on_while_a_bot_thinks_and_its_late_move_is_dropped():
    thinking, released = threading.Event(), threading.Event()

    def slow(view, actions, rng):
        thinking.set()
        released.wait(30)
        return actions[0]

    page = Page(Count, 1, seats=["person", slow])
    page.table._answer({"do": "tick"})
    assert thinking.wait(30) and page["status"] == "Seat 1 is thinking…"
    page.table._answer({"do": "go", "step": 0})
    assert page["step"] == 0
    released.set()
    page.send("dismiss")
    assert page.lines() == ["1"] and page["step"] == 0


def test_a_fault_in_the_rules_is_shown_and_the_game_is_kept():
    page = Page(wb.load(Count, fault_at=3), 1, 1, 1)
    assert "self.random(self.params.fault_at" in page["error"] and page.lines() == ["11"]


def test_a_picture_that_fails_at_one_step_can_be_stepped_away_from():
    class Drawn(Count):
        @staticmethod
        def picture(sight):
            return Scene(100 // (2 - sight.view["total"]), 50)

    page = Page(Drawn, 2)
    assert "ZeroDivisionError" in page["error"] and "in picture" in page["error"]
    page.send("go", step=0)
    assert page["error"] == "" and page["board"]["width"] == 50


def test_notes_follow_the_steps_that_branches_share():
    page = Page("tic-tac-toe", "mark a1")
    page.send("draft", note=None)
    page.send("save", text=" ", author="")
    assert "needs some text" in page["error"] and page["draft"]
    page.send("tool", arrow=True)
    for place in "a1", "c3":
        page.send("mark", places=[place])
    page.send("save", text="Corner", author="")
    page.play("mark b2")
    page.send("go", step=1)
    page.play("mark c3")
    page.send("go", step=1)
    page.send("draft", note=page["notes"][0]["id"])
    page.send("save", text="A corner", author="Min")
    notes = [[(note.text, note.author, note.arrows) for note in line.notes] for line in page.table.branches]
    assert notes == [[("A corner", "Min", (("a1", "c3"),))]] * 2


def test_turning_points_are_the_largest_swings_and_never_noise():
    chances = [0.5, 0.55, 0.8, 0.75, 0.2, 0.4, 0.7, 0.7]
    points = [(step, [chance, 1 - chance]) for step, chance in enumerate(chances)]
    assert [point[:2] for point in advice.turning_points(points)] == [(2, 0), (4, 1), (6, 0)]
    assert advice.turning_points(points[:2]) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seats": ["person"]}, "must have 2 entries"),
        ({"seats": ["person", "gredy"]}, "Did you mean 'greedy'"),
        ({"viewpoint": 2}, "from 0 to 1"),
        ({"seed": 1}, "has its seed already"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        Page(Count, **options)


def test_only_a_match_or_a_game_goes_on_a_table():
    with pytest.raises(wb.WorkbenchError, match="takes a match or a game"):
        wb.table("pig")


def test_use_adds_no_widgets_or_threads_and_closing_frees_all():
    Page(Count).table.close()  # the first table also makes what all tables share
    alive = ipywidgets.widgets.widget._instances
    before = set(alive)
    page = Page(Count, 1)
    opened = set(alive)
    for worth in range(2, 12):
        page.send("look", theme="dark", pixels=300 + worth)
        page.change(worth=worth)
    page.send("bot")
    assert set(alive) == opened and "workbench-table" not in {thread.name for thread in threading.enumerate()}
    page.table.close()
    assert set(alive) == before and len(page.table.match.history) == 2


def test_a_seats_curve_rests_on_its_own_decisions_and_ends_in_the_result(monkeypatch):
    monkeypatch.setattr(advice, "CURVE_SIMULATIONS", 2)
    monkeypatch.setattr("workbench.players.asking.native_for", lambda *_, **__: None)  # too small to be worth a compile
    page = Page(Auction, *["bid 1", "bid 0", "bid 0", "guess 1"] * 4, viewpoint=1)
    page.send("curve", on=True)
    assert [step for step, _ in page["curve"]["points"]] == [1, 5, 9, 13, 16] and page["error"] == ""
    assert page["curve"]["points"][-1][1] == [1, 0, 0] and "as seat 1 could tell" in page["curve"]["caption"]


def test_a_what_if_does_not_tell_a_seat_whose_hidden_cards_changed():
    def told(viewpoint):
        page = Page("harmonious-dice", viewpoint=viewpoint)
        page.change(jokers=0)
        return page["whatIf"]["text"]

    assert "piles[" in told(None)
    assert told(0) == "Play differs from step 0. Choose “See everything” for the reason."
