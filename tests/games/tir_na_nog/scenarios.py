"""A small pool with round numbers, so that scenario tests do not depend on the starter cards' balance."""

import functools

import workbench as wb

COLUMNS = ("name", "type", "cost", "attack", "health", "text")
POOL = (
    ("Rock", "unit", 99, 0, 1, ""),
    ("Cub", "unit", 1, 1, 1, ""),
    ("Bear", "unit", 2, 2, 3, ""),
    ("Ox", "unit", 3, 3, 6, ""),
    ("Archer", "unit", 1, 1, 1, "on deploy: deal 1 to enemy unit"),
    ("Bomb", "unit", 1, 1, 1, "on death: deal 2 to enemy leader"),
    ("Sage", "unit", 1, 1, 1, "on death: draw 1"),
    ("Runner", "unit", 1, 2, 2, "on attack: ready self"),
    ("Clock", "unit", 1, 0, 1, "on upkeep: gain 1; on end step: deal 1 to enemy leader"),
    ("Smith", "unit", 1, 1, 2, "pay 1: give self +1/+0; pay 2, main step only: draw 1"),
    ("Piper", "unit", 1, 1, 2, "exhaust: exhaust enemy unit"),
    ("Wail", "unit", 99, 1, 1, "on discard: deal 2 to enemy leader"),
    ("Echo", "unit", 99, 1, 1, "on discard: draw 1"),
    ("Yo-yo", "unit", 0, 1, 1, "on deploy: return self to hand"),
    ("Farm", "resource", 1, None, None, "income 2"),
    ("Well", "resource", 1, None, None, "exhaust: gain 1"),
    ("Zap", "instant", 1, None, None, "deal 3 to any target"),
    ("Mend", "instant", 1, None, None, "heal any target by 5"),
    ("Grow", "instant", 1, None, None, "give your unit +0/+3 this turn"),
    ("Rage", "instant", 1, None, None, "give your unit +2/+0 this turn; on effect end: deal 1 to it"),
    ("Nope", "instant", 1, None, None, "counter an item"),
    ("Gust", "instant", 1, None, None, "return a unit to hand"),
    ("Quake", "ritual", 1, None, None, "deal 5 to both leaders"),
    ("Flood", "ritual", 1, None, None, "deal 1 to all units"),
    ("Doom", "ritual", 1, None, None, "destroy a unit"),
    ("Rob", "ritual", 1, None, None, "enemy discards 2, gain 3"),
    ("Study", "ritual", 1, None, None, "each player draws 2"),
)


def rows(cards):
    return [dict(zip(COLUMNS, card, strict=True)) for card in cards]


@functools.cache
def game(**params):
    return wb.load("tir-na-nog", cards=rows(POOL), decks=[{"deck": "Rocks", "card": "Rock", "count": 1}], **params)


def start(near=None, far=None, *, player=0, **params):
    """Seat 0 is near. Nobody is passed for, nothing is drawn, and each side has 5 resources once its turn starts."""
    sides = [{"deck": ["Rock"] * 10, "resources": 5, **(side or {})} for side in (near, far)]
    params = {"auto_pass": False, "draw_count": 0, "base_income": 0, **params}
    return game(**params).new(seed=0, position={"player": player, "turns_played": 2, "sides": sides})


def play(match, *actions):
    for action in actions:
        match.apply(action)
    return match


def under_way(match):
    return match.view(None)["under_way"]


def side(match, seat):
    return match.view(None)["sides"][seat]


def idle(match):
    match.apply(next(action for action in ("pass", "confirm", "no attack") if action in match.actions()))


def go_to(match, step):
    """Do nothing until the first decision of a step."""
    while under_way(match)["step"] != step:
        idle(match)
    return match


def empty_the_stack(match):
    while not match.over and under_way(match)["stack"]:
        match.apply("pass")
    return match


def stack(match):
    return [item["card"] for item in under_way(match)["stack"]]


def trace(match, event, *columns):
    found = match.events.filter(event=event).select(columns)
    return found.to_series().to_list() if len(columns) == 1 else found.rows()


def steps_of_first_turn(match):
    steps = match.events.filter(event="step")
    return steps.filter(turn=steps["turn"][0])["step"].to_list()
