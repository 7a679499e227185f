"""Pig solved by value iteration. Tables are indexed [at stake, own score, other's score], for the seat to choose."""

from functools import cache

import numpy as np


def optimal(view, actions, rng):
    """The function bot that wins most often."""
    seat, scores = view["player"], view["scores"]
    return "hold" if holds(scores[seat], scores[1 - seat], view["turn_total"], view.params.goal) else "roll"


def holds(score, other, at_stake, goal=100):
    """Whether optimal play holds."""
    return score + at_stake >= goal or bool(_solved(goal)[1][at_stake, score, other])


def win_chance(score=0, other=0, at_stake=0, goal=100):
    """The chance that the seat to choose wins, when both play optimally."""
    return 1.0 if score + at_stake >= goal else float(_solved(goal)[0][at_stake, score, other])


def win_rate(policy, goal=100, seat=None):
    """The exact chance that a policy beats optimal play, from one seat or on average over both.

    `policy(score, other, at_stake)` gives its chance of holding, or True or False. It is asked once for each state
    (505,000 of them at a goal of 100), and is taken to hold whenever that wins the game.
    """
    holding = np.zeros((goal, goal, goal))
    for at_stake in range(goal):
        for score in range(goal - at_stake):
            holding[at_stake, score] = [policy(score, other, at_stake) for other in range(goal)]
    ours = theirs = np.zeros((goal, goal))
    while True:
        before, ours = ours, _turn(theirs, holding)[0][0]
        theirs = _turn(ours, _solved(goal)[1])[0][0]
        if np.abs(ours - before).max() < 1e-11:
            by_seat = (float(ours[0, 0]), 1 - float(theirs[0, 0]))
            return sum(by_seat) / 2 if seat is None else by_seat[seat]


@cache
def _solved(goal):
    start = np.full((goal, goal), 0.5)
    while True:
        chances, holding = _turn(start)
        if np.abs(chances[0] - start).max() < 1e-11:
            return chances, holding
        start = chances[0]


def _turn(opponent, holding=None):
    """One turn's chances and holds, given the opponent's chances as its own turn starts. By default it plays best."""
    goal = len(opponent)
    passed = 1 - opponent.T
    chances, best = np.ones((goal + 6, goal, goal)), np.zeros((goal, goal, goal), bool)
    for at_stake in reversed(range(goal)):
        short = goal - at_stake  # the scores that holding would leave short of the goal
        roll = (passed[:short] + chances[at_stake + 2 : at_stake + 7, :short].sum(axis=0)) / 6
        hold = passed[at_stake:]
        if at_stake:  # holding nothing is never best, and allowing it here would let both seats pass for ever
            best[at_stake, :short] = hold > roll
        share = (best if holding is None else holding)[at_stake, :short]
        chances[at_stake, :short] = roll + share * (hold - roll)
    return chances, best
