"""The rules text language."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.games.tir_na_nog.scenarios import rows
from workbench.games.tir_na_nog.cards import Aim, CardType, Effect, Verb, When
from workbench.games.tir_na_nog.text import read_text

UNIT, RESOURCE, RITUAL, INSTANT = CardType
FUZZ = settings(derandomize=True, max_examples=400, deadline=None, database=None)


def meaning(text, card_type):
    income, abilities = read_text(text, card_type)
    return income, [ability.replace(text="") for ability in abilities]


def test_a_card_with_everything():
    text = "pay 2, exhaust, main step only: give enemy unit -1/+2 this turn, exhaust it; on effect end: draw 3"
    activated, ending = read_text(text, UNIT)[1]
    assert (activated.when, activated.cost, activated.exhausts, activated.main_only) == (When.ACTIVATED, 2, True, True)
    assert activated.target is Aim.ENEMY_UNIT
    assert activated.effects[0] == Effect(Verb.BUFF_THIS_TURN, Aim.IT, -1, 2)
    assert (activated.effects[1].verb, activated.effects[1].aim) == (Verb.EXHAUST, Aim.IT)
    assert (ending.when, ending.effects) == (When.EFFECT_END, (Effect(Verb.DRAW, Aim.YOUR_LEADER, 3),))


@pytest.mark.parametrize(
    ("card_type", "plain", "typed"),
    [
        (UNIT, "on discard: deal 2 to enemy leader", " On  Discard : Deal two damage to the enemy leader. "),
        (UNIT, "on death: draw 1; on attack: gain 2", "On death:\r\n draw a card.\r\nOn attack: gain 2 resources."),
        (UNIT, "on end step: heal self by 1", "on end：heal １ to this unit"),
        (UNIT, "", "-"),
        (RESOURCE, "income 3", "Income +1; income 2"),
        (RITUAL, "draw 2, discard 1", "Draw 2 cards. Then discard a card."),
        (RITUAL, "draw 2, enemy discards 1", "you draw 2 and the opponent discards 1 card"),
        (INSTANT, "give a unit -1/-1 this turn", "Give target unit −1 / –1 until end of turn"),
        (INSTANT, "draw 1; on discard: gain 1", "on discard: gain 1; draw 1"),
    ],
)
def test_other_ways_to_say_it(card_type, plain, typed):
    assert meaning(typed, card_type) == meaning(plain, card_type)


@pytest.mark.parametrize(
    ("card_type", "text", "message"),
    [
        (INSTANT, "dael 2 to enemy leader", "'dael' is not understood.*Did you mean 'deal 2 to enemy leader'"),
        (INSTANT, "deal 2 to enemey unit", "'enemey' is not understood.*Did you mean 'deal 2 to enemy unit'"),
        (INSTANT, "deal 7", "missing after '7'.*Did you mean 'deal 7 to "),
        (INSTANT, "draw 1.5", "'1.5' is not understood.*Did you mean 'draw 1'"),
        (INSTANT, "draw -1", "'-1' is not understood"),
        (INSTANT, "draw 100", "the limit is 99"),
        (INSTANT, "destroy enemy leader", "'leader' is not understood.*'destroy enemy unit'"),
        (INSTANT, "destroy a unit, ready your unit", "second target"),
        (INSTANT, "deal 1 to any target, exhaust it", "must be a unit"),
        (INSTANT, "ready it", "no target before it"),
        (INSTANT, "ready self", "not a unit on the battlefield"),
        (INSTANT, "", "needs an effect"),
        (INSTANT, "on deploy: draw 1", "Did you mean 'draw 1'"),
        (INSTANT, "give all units +1/+1 this turn; on effect end: destroy it", "several units"),
        (UNIT, "on deth: draw 1", "'deth' is not understood.*Did you mean 'on death'"),
        (UNIT, "draw 1", "Did you mean 'on deploy: draw 1'"),
        (UNIT, "on death:", "no effect"),
        (UNIT, "on death, pay 1: draw 1", "stand alone"),
        (UNIT, "on death: draw 1, on attack: draw 1", "Put ';'"),
        (UNIT, "on effect end: draw 1", "needs an effect to end"),
        (UNIT, "income 1", "on a resource"),
        (UNIT, "on deth: draw 1; on attack: drow 1", "'deth'.*Also, 'drow'"),
        (RESOURCE, "on attack: draw 1", "needs a unit"),
        (RITUAL, "draw 1, " * 60, "the limit is 400"),
    ],
)
def test_a_mistake_names_the_word_and_what_would_work(card_type, text, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        read_text(text, card_type)


def test_the_starter_pool_uses_the_whole_language():
    pool = wb.load("tir-na-nog").variant.params.pool
    abilities = [ability for design in pool for ability in design.abilities]
    assert {design.type for design in pool} == set(CardType)
    assert {ability.when for ability in abilities} == set(When)
    assert {effect.verb for ability in abilities for effect in ability.effects} == set(Verb) - {Verb.INCOME}
    assert any(design.income for design in pool)
    assert {ability.main_only for ability in abilities if ability.when is When.ACTIVATED} == {True, False}


WORDS = """on deploy death attack upkeep end step discard effect pay exhaust main only deal heal draw gain income give
destroy return ready counter to by hand self it a an unit units all your enemy leader any target item this turn and then
0 1 2 99 100 +1/+1 -2/+0 / : , ; . N B ² ٣ 피해""".split()  # noqa: SIM905


@FUZZ
@given(st.text(max_size=60) | st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join), st.sampled_from(CardType))
def test_any_text_gives_a_result_or_a_clear_error(text, card_type):
    try:
        _, abilities = read_text(text, card_type)
    except wb.WorkbenchError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert all(ability.effects for ability in abilities)


AIMS = st.sampled_from([aim.value for aim in Aim if aim is not Aim.NOTHING])
FORMS = ("deal 2 to {}", "heal {} by 1", "give {} +1/-1", "give {} -1/+1 this turn", "destroy {}", "return {} to hand")
EFFECTS = st.builds(str.format, st.sampled_from([*FORMS, "exhaust {}", "ready {}"]), AIMS) | st.sampled_from(
    ["counter", "each player draws 1", "discard 2", "enemy discards 1", "gain 3"]
)
OPENINGS = st.sampled_from(["", "", "pay 0: ", "exhaust: ", *(f"{when.value}: " for when in list(When)[2:])])
SENTENCES = st.builds(
    lambda opening, effects: opening + ", ".join(effects), OPENINGS, st.lists(EFFECTS, min_size=1, max_size=2)
)


@settings(FUZZ, max_examples=15)
@given(st.lists(SENTENCES, min_size=40, max_size=40), st.randoms(use_true_random=False, note_method_calls=False))
def test_every_card_that_is_accepted_can_be_played(sentences, chance):
    texts = [*sentences, *map("; ".join, pairwise(sentences))]
    cards = [("Cub", "unit", 0, 1, 2, "")]
    for text in texts:
        for card_type in CardType:
            try:
                read_text(text, card_type)
            except wb.WorkbenchError:
                continue
            stats = (1, 2) if card_type is UNIT else (None, None)
            cards.append((f"Card {len(cards)}", card_type.value, 1, *stats, text))
    decks = [{"deck": "All", "card": card[0], "count": 1} for card in cards]
    game = wb.load("tir-na-nog", cards=rows(cards), decks=decks, deck_size=len(cards) + 10, hand_limit=3, draw_count=3)
    match = game.new(seed=chance.randrange(100))
    for step in range(120):
        if not match.over:
            match.apply(match.actions()[step * 7919 % len(match.actions())])
    assert all(0 <= side["resources"] <= 10 and side["life"] <= 20 for side in match.view(None)["sides"])
