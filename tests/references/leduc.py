"""How much a best response wins from a policy in Leduc poker, with the default parameters.

A policy is `policy(match) -> {action: probability}`. It is asked once at each of the 936 information states, on a match
of its own that was played from the deal, and must go by what `match.player` can see. An action left out has no chance.
The best response works on this module's own model of the game, which shares nothing with the shipped rules.
"""

from functools import cache
from itertools import count, permutations
from typing import NamedTuple

import workbench as wb
from workbench.players.asking import think_about

CARDS = ("JS", "JH", "QS", "QH", "KS", "KH")  # in OpenSpiel's order, as are the actions
ACTIONS = ("fold", "call", "raise")
DEALS = tuple(permutations(CARDS, 3))  # seat 0's card, seat 1's, and the board card


class Betting(NamedTuple):
    history: tuple = ()
    this_round: tuple = ()
    stakes: tuple = (1, 1)
    round: int = 1

    @property
    def seat(self):
        return len(self.this_round) % 2

    def actions(self):
        """Empty once the hand is over."""
        if self.round == 3 or "fold" in self.history:
            return ()
        raises = self.this_round.count("raise")
        return ("fold",) * (raises > 0) + ("call",) + ("raise",) * (raises < 2)

    def after(self, action):
        stakes, history = list(self.stakes), (*self.history, action)
        if action != "fold":
            stakes[self.seat] = max(stakes) + 2 * self.round * (action == "raise")
        if action == "call" and self.this_round:
            return Betting(history, (), tuple(stakes), self.round + 1)
        return Betting(history, (*self.this_round, action), tuple(stakes), self.round)

    def known(self, deal):
        """The information state of the seat to bet."""
        return deal[self.seat], deal[2] if self.round == 2 else None, self.history

    def chips(self, deal, seat):
        """What a seat has won, once the hand is over."""
        if "fold" in self.history:
            lead = 1 if seat == self.seat else -1
        else:
            ours, theirs = ((card[0] == deal[2][0], "JQK".index(card[0])) for card in (deal[seat], deal[1 - seat]))
            lead = (ours > theirs) - (ours < theirs)
        return lead * min(self.stakes)


def uniform(match):
    return dict.fromkeys(match.actions(), 1 / len(match.actions()))


def policy_of(bot, seeds=4):
    """A learned bot's chances, read from its memory. They differ a little with its guess at the hidden cards."""
    known = {}

    def policy(match):
        key = str(match.view(match.player)), tuple(match.history)
        if key not in known:
            actions, settings = match.actions(), bot.settings(match.variant)
            lineups = (think_about(match, settings, seed)[1] for seed in range(seeds))
            found = [lineup.players[0].agent.chances[: len(actions)] for lineup in lineups]
            known[key] = {action: sum(row[at] / sum(row) for row in found) / seeds for at, action in enumerate(actions)}
        return known[key]

    return policy


def exploitability(policy):
    """In chips a hand: the mean, over the two seats, of what a best response wins. That is NashConv / 2."""
    table = tabulate(policy)
    return (
        sum(sum(_respond(table, seat, Betting(), dict.fromkeys(DEALS, 1 / len(DEALS))).values()) for seat in (0, 1)) / 2
    )


def openspiel_exploitability(policy):
    """The same figure from OpenSpiel, which comes with the `benchmark` extra."""
    import pyspiel
    from open_spiel.python.algorithms import exploitability as theirs
    from open_spiel.python.policy import TabularPolicy

    game, table = pyspiel.load_game("leduc_poker"), tabulate(policy)
    tabular = TabularPolicy(game)
    for row, state in enumerate(tabular.states):
        cards = [CARDS[step.action] for step in state.full_history() if step.player < 0]
        history = tuple(ACTIONS[step.action] for step in state.full_history() if step.player >= 0)
        chances = table[cards[state.current_player()], cards[2] if len(cards) == 3 else None, history]
        assert list(chances) == [ACTIONS[action] for action in state.legal_actions()]
        tabular.action_probability_array[row] = [chances.get(action, 0) for action in ACTIONS]
    return float(theirs.exploitability(game, tabular))


def tabulate(policy):
    """The chance of each legal action, by (own card, board card or None, the betting so far)."""
    table = {}
    for known, match in _information_states().items():
        given = policy(match.at(len(match.history)))
        chances = {action: float(given.get(action, 0)) for action in match.actions()}
        total = sum(chances.values())
        if set(given) - set(chances) or min(chances.values()) < 0 or not abs(total - 1) < 1e-4:
            raise ValueError(f"At {known}, {given} is not a distribution over {match.actions()}.")
        table[known] = {action: chance / total for action, chance in chances.items()}
    return table


def bettings(betting=None):
    """Every course that the betting can take, finished or not."""
    betting = betting or Betting()
    yield betting
    for action in betting.actions():
        yield from bettings(betting.after(action))


def replay(deal, history=()):
    """A match with these cards and this betting."""
    match = _dealt()[deal].at(0)
    for action in history:
        match.apply(action)
    return match


@cache
def _dealt():
    game, found = wb.load("leduc-poker"), {}
    for seed in count():
        match = game.new(seed)
        view = match.view(None)
        found.setdefault((view["hands"][0][0], view["hands"][1][0], view["deck"][0]), match)
        if len(found) == len(DEALS):
            return found


@cache
def _information_states():
    deals = {betting.known(deal): deal for betting in bettings() if betting.actions() for deal in DEALS}
    return {known: replay(deal, known[2]) for known, deal in deals.items()}


def _respond(table, seat, betting, reach):
    """For each deal, what `seat` wins from here by best play, times the chance that the policy lets it get here."""
    if not betting.actions():
        return {deal: chance * betting.chips(deal, seat) for deal, chance in reach.items()}
    if betting.seat != seat:
        branches = [
            _respond(table, seat, betting.after(action), {d: reach[d] * table[betting.known(d)][action] for d in DEALS})
            for action in betting.actions()
        ]
        return {deal: sum(branch[deal] for branch in branches) for deal in DEALS}
    branches = [_respond(table, seat, betting.after(action), reach) for action in betting.actions()]
    alike, values = {}, {}
    for deal in DEALS:
        alike.setdefault(betting.known(deal), []).append(deal)
    for deals in alike.values():  # one choice must serve all the deals that the seat cannot tell apart
        best = max(branches, key=lambda branch, deals=deals: sum(branch[deal] for deal in deals))
        values.update({deal: best[deal] for deal in deals})
    return values
