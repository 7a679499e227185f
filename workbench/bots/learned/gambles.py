"""Where cards are known only by clues: the odds that an option scores, and what a clue points out to its hearer."""

from __future__ import annotations

from workbench.bots.learned.agent import Agent, count_fuel, next_seed, redeal, score_after, score_of
from workbench.bots.learned.effects import count_alike
from workbench.bots.learned.features import HALF, ONE, add, add_size, add_value
from workbench.bots.learned.history import History, read_option
from workbench.bots.learned.observation import card_at, is_seen
from workbench.bots.learned.schema import Zone
from workbench.engine import clues, header, ops
from workbench.engine.kernels import Words
from workbench.rules.chance import mix
from workbench.rules.zones import ALL_FACTS, MOST_FACTS, NO, YES

_GUESSES = 8
_ODDS, _TOLD, _DENIED, _TIP, _LATEST = (number << 40 for number in range(41, 46))
_MOST_PLACES, _UNKNOWN = 60, -1


def weigh_gambles(agent: Agent, history: History) -> None:
    """Plays each of them in several guesses."""
    viewer, agent.tipped = agent.features.viewer, _UNKNOWN
    hand, cells = _hand_of(agent, viewer), ops.cells(agent.guess)
    for number in range(_GUESSES):
        redeal(agent, agent.trial, agent.guess, viewer, next_seed(agent))
        for option in range(ops.read(agent.guess, header.COUNT)):
            if read_option(history, agent.schema, agent.guess, option).is_gamble:
                scores = score_after(agent, option, viewer) > agent.scores[viewer]
                agent.gains[option] = scores + (agent.gains[option] if number else 0)
                if number == 0:
                    place = count_alike(hand, agent.trial, agent.sequel, cells[hand.at])
                    agent.stakes[option] = _told(hand, cells, place, viewer) if place < cells[hand.at] else 0


def add_odds(agent: Agent, name: int, option: int) -> None:
    features, gains, told = agent.features, agent.gains[option], agent.stakes[option]
    yes, no = min(_facts_in(told >> YES), 3), min(_facts_in(told >> NO), 6)
    add(features, name ^ _ODDS ^ gains ^ yes << 8, ONE)
    add(features, name ^ _ODDS ^ gains ^ 1 << 16, ONE)
    add_size(features, name ^ _ODDS, gains / _GUESSES, 2 * ONE)
    add(features, name ^ _TOLD ^ yes, ONE)
    add(features, name ^ _DENIED ^ no, HALF)
    for fact in range(MOST_FACTS):
        if told >> YES + fact & 1:
            add(features, mix(name ^ _TOLD) ^ agent.schema.facts[fact], ONE)


def add_tips(agent: Agent, history: History, option: int) -> None:
    """After a trial: the cards that it has pointed out to another seat, by whether they would score for that seat."""
    features, old, latest = agent.features, ops.cells(agent.guess), 0
    name = mix(ops.option_word(agent.guess, option, 0))
    for hearer in range(agent.schema.seats):
        hand, new = _hand_of(agent, hearer), ops.cells(agent.trial)
        for place in range(min(new[hand.at], _MOST_PLACES) if old[hand.at] == new[hand.at] else 0):
            told = _told(hand, new, place, hearer)
            is_news = (told & ~_told(hand, old, place, hearer)) >> YES & ALL_FACTS != 0
            if is_news and is_seen(hand, old, place, features.viewer):
                if agent.tipped == _UNKNOWN:
                    _find_scoring_places(agent, history, option)
                worth = agent.scoring_places >> place & 1 if hearer == agent.tipped else 2
                latest = 1 << 16 | worth << 8 | min(_facts_in(told >> YES), 3)
                add(features, name ^ _TIP ^ latest, ONE)
                add(features, mix(name ^ _TIP ^ latest) ^ place, HALF)
                add_value(features, hand.card, hand.card.count, old, card_at(hand, place), name ^ latest, HALF)
    add(features, name ^ _LATEST ^ latest, ONE)


def _find_scoring_places(agent: Agent, history: History, clue: int) -> None:
    """Gives the clue again, and this time lets the next seat go on."""
    trial = agent.trial
    ops.copy(trial, agent.guess)
    ops.set_flag(trial, header.STOP_AT_TURN_END, 0)
    ops.set_flag(trial, header.STOP_UNLESS_SEAT, 0)
    count = ops.apply(trial, clue)
    count_fuel(agent, trial)
    seat = agent.tipped = ops.read(trial, header.PLAYER) if count else agent.features.viewer
    hand, score, agent.scoring_places = _hand_of(agent, seat), score_of(agent, trial, seat), 0
    for option in range(min(count, _MOST_PLACES)):
        if read_option(history, agent.schema, trial, option).is_gamble and score_after(agent, option, seat) > score:
            place = count_alike(hand, trial, agent.sequel, ops.cells(trial)[hand.at])
            agent.scoring_places |= 1 << min(place, _MOST_PLACES)


def _hand_of(agent: Agent, seat: int) -> Zone:
    found = 0
    for number in range(agent.schema.zone_count):
        zone = agent.schema.zones[number]
        if zone.clues and zone.is_held and zone.owner == seat:
            found = number
    return agent.schema.zones[found]


def _told(zone: Zone, cells: Words, place: int, seat: int) -> int:
    return cells[card_at(zone, place + 1) - 1] & clues.heard_by(cells, zone.clues, seat) if zone.clues else 0


def _facts_in(word: int) -> int:
    return (word & ALL_FACTS).bit_count()
