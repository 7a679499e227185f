from enum import Enum
from itertools import combinations

from workbench.rules import (
    Action,
    Array,
    Event,
    Rules,
    Seat,
    Struct,
    WorkbenchError,
    Zone,
    array,
    bounded,
    hand,
    param,
    per_seat,
    teams,
    under_way,
)

from .picture import draw

MISSIONS, NEEDED = 5, 3
SPIES = {5: 2, 6: 2, 7: 3, 8: 3}  # by the number of players


class Side(Enum):
    LOYAL = "loyal"
    SPY = "spy"


class Propose(Action, text="send {team}"):
    team: tuple[Seat, ...]


class Approve(Action): ...


class Reject(Action): ...


class Help(Action): ...


class Sabotage(Action): ...


class Voted(Event, text="{ayes} of {voters} approve"):
    ayes: int
    voters: int


class Returned(Event, text="mission {mission} comes back with {sabotages} sabotaged"):
    mission: int
    sabotages: int


class Agent(Struct):
    card: Zone[Side] = hand(1)
    went: Array[bool] = array(MISSIONS)
    approved: Array[bool] = array(MISSIONS)  # at the latest vote on each mission


class Missions(Rules):
    """Vote on who goes on each of five missions. The spies know each other, and win by sabotaging three."""

    class Params:
        players: int = param(5, 5, 8, "Players")
        sizes: tuple[int, ...] = param((2, 3, 2, 3, 3), 1, 5, "Agents on each mission", length=(MISSIONS, MISSIONS))
        proposals: int = param(5, 1, 8, "Teams proposed for a mission. The last goes with no vote")

    picture = staticmethod(draw)

    agents: Array[Agent] = per_seat()
    sabotages: Array[int | None] = array(MISSIONS)  # on each mission so far
    mission: int = bounded(0, MISSIONS - 1)
    rejected: int = bounded(0, 7)
    leader: Seat

    proposed: Array[bool] = under_way(per_seat())

    @teams(Side)
    def side(self, seat: int) -> Side:
        return self.agents[seat].card.top

    def setup(self) -> None:
        cards = [Side.SPY if card < SPIES[self.seats] else Side.LOYAL for card in range(self.seats)]
        self.shuffle(cards)
        for agent, card in zip(self.agents, cards, strict=True):
            agent.card.append(card)
        self.spies_meet()

    def spies_meet(self) -> None:
        """The spies open their eyes. That tells them who is loyal too."""
        for seat in range(self.seats):
            if self.side(seat) == Side.SPY:
                for agent in self.agents:
                    agent.card.reveal(to=seat)

    async def turn(self) -> None:
        teams = combinations(range(self.seats), self.params.sizes[self.mission])
        team = (await self.choose(self.leader, (Propose(team) for team in teams))).team
        self.proposed = [seat in team for seat in range(self.seats)]
        if self.rejected + 1 >= self.params.proposals or await self.vote():
            await self.go(team)
        else:
            self.rejected += 1
        self.leader = self.next_seat(self.leader)

    async def vote(self) -> bool:
        votes = await self.choose_together(lambda seat: [Approve(), Reject()])
        for agent, vote in zip(self.agents, votes, strict=True):
            agent.approved[self.mission] = vote == Approve()
        ayes = votes.count(Approve())
        self.log(Voted(ayes, self.seats))
        return 2 * ayes > self.seats

    async def go(self, team: tuple[int, ...]) -> None:
        """The loyal must help. Only the number of sabotages is shown, and one is enough to fail the mission."""
        deeds = await self.choose_together(
            lambda seat: [Help(), Sabotage()] if self.side(seat) == Side.SPY else [Help()], among=team
        )
        self.sabotages[self.mission] = deeds.count(Sabotage())
        for seat in team:
            self.agents[seat].went[self.mission] = True
        self.log(Returned(self.mission + 1, deeds.count(Sabotage())))
        successes = self.sabotages.count(0)
        if successes == NEEDED:
            self.unmask(Side.LOYAL, "three successes")
        if self.mission + 1 - successes == NEEDED:
            self.unmask(Side.SPY, "three failures")
        self.mission, self.rejected = self.mission + 1, 0

    def unmask(self, winners: Side, reason: str) -> None:
        for agent in self.agents:
            agent.card.reveal()
        self.end(winners, reason=reason)

    def loaded(self) -> None:
        cards = [card for agent in self.agents for card in agent.card]
        if len(cards) != self.seats or cards.count(Side.SPY) != SPIES[self.seats]:
            raise WorkbenchError(f"In the position, each agent needs a card, and {SPIES[self.seats]} must be spies.")
        if [count is not None for count in self.sabotages] != [each < self.mission for each in range(MISSIONS)]:
            raise WorkbenchError("In the position, `sabotages` must have a number for each mission before `mission`.")
        self.spies_meet()
