"""Events that are not the mover's say whose they are, on the table and in a report."""

import workbench as wb
from tests.ui.test_table import Add, Page
from workbench.rules import Event, Rules, Seat


class Paid(Event, text="gets {coins}"):
    player: Seat
    coins: int


class Woke(Event, text="wakes up"): ...


class Rained(Event, text="it rains"): ...


class Bowed(Event, text="takes a bow"): ...


class Prowled(Event, text="prowls", secret="someone prowls"):
    player: Seat


class Village(Rules):
    seats = 3
    player: Seat

    async def turn(self):
        self.log(Woke())
        amount = (await self.choose(self.player, Add(1), Add(2))).amount
        self.log(Paid(self.player, amount))
        if self.player == 1:
            self.log(Prowled(2))
            for seat in range(3):
                self.log(Paid(seat, 10 + seat))
            for seat in range(2):
                self.player = seat
                self.log(Bowed())
            self.end()
        self.player += 1
        self.log(Rained())


def test_the_table_names_the_seat_of_each_event_that_could_pass_for_the_movers():
    page = Page(Village, 1, 2, viewpoint=0)
    assert [text for _, kind, text in page.table._parts.log if kind != "heading"] == [
        *("Seat 0's turn: wakes up.", "Seat 0: add 1.", "Seat 0: gets 1.", "It rains.", "Seat 1's turn: wakes up."),
        *("Seat 1: add 2.", "Seat 1: gets 2.", "Someone prowls."),
        *("Seat 0: gets 10.", "Seat 1: gets 11.", "Seat 2: gets 12.", "Seat 0: takes a bow.", "Seat 1: takes a bow."),
    ]


def test_so_does_a_report(tmp_path):
    playtest = wb.Playtest()
    playtest.add(Page(Village, 1, 2).table)
    report = wb.Playtest.open(playtest.save(tmp_path / "a.playtest")).export(tmp_path / "a.html", seat=0).read_text()
    assert "Seat 2: gets 12" in report and "s turn: wakes up" in report and "<p>someone prowls" in report
