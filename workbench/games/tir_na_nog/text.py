"""Reads a card's rules text into abilities."""

from __future__ import annotations

import functools
import re

from workbench.errors import WorkbenchError, brief
from workbench.games.tir_na_nog import wordings
from workbench.games.tir_na_nog.cards import Ability, Aim, CardType, Effect, Verb, When

LONGEST_TEXT = 400
_PICKED = (Aim.UNIT, Aim.YOUR_UNIT, Aim.ENEMY_UNIT, Aim.ANY_TARGET, Aim.ITEM)
_ON_LEADERS = (Verb.DAMAGE, Verb.HEAL)
_SPELLS = (CardType.RITUAL, CardType.INSTANT)
_UNITS_ONLY = (When.DEATH, When.ATTACK)
_IN_PLAY_ONLY = (When.ACTIVATED, When.DEPLOY, When.UPKEEP, When.END_STEP)


@functools.lru_cache(maxsize=4096)
def read_text(text: str, card_type: CardType) -> tuple[int, tuple[Ability, ...]]:
    """A card's income and abilities. Every sentence at fault is named in one WorkbenchError."""
    if len(text) > LONGEST_TEXT:
        raise WorkbenchError(f"the text has {len(text):,} characters, and the limit is {LONGEST_TEXT}.")
    income, abilities, problems = 0, [], []
    for sentence in _sentences(text, card_type):
        try:
            ability = _ability(sentence)
            _check_fit(ability, card_type)
        except WorkbenchError as error:
            problems.append(str(error))
            continue
        if ability.effects[0].verb is Verb.INCOME:
            income += ability.effects[0].amount
        else:
            abilities.append(ability)
    if problems:
        raise WorkbenchError(" Also, ".join(problems))
    _check_whole(abilities, card_type)
    return income, _numbered(abilities)


def _sentences(text: str, card_type: CardType) -> list[str]:
    """A spell's plain sentences are one ability, and come first."""
    lines = ";".join(map(wordings.tidy, re.sub(r"([:,])\s+", r"\1 ", text).splitlines()))
    sentences = [part.strip() for part in re.split(r";|\.(?![0-9])", lines) if part.strip(" -")]
    plain = [sentence for sentence in sentences if ":" not in sentence]
    if card_type not in _SPELLS or not plain:
        return sentences
    return [", ".join(plain), *(sentence for sentence in sentences if ":" in sentence)]


def _clauses(text: str) -> list[str]:
    return [clause.strip() for clause in re.split(r",|\band\b|\bthen\b", text) if clause.strip()]


def _ability(sentence: str) -> Ability:
    if sentence.count(":") > 1:
        raise WorkbenchError(f"{brief(sentence)} has a second ':'. Put ';' between two abilities.")
    opening, colon, body = sentence.rpartition(":")
    ability = Ability(When.PLAYED, Aim.NOTHING, (), sentence)
    if colon:
        ability = _opened(ability, opening)
    if not _clauses(body):
        raise WorkbenchError(f"{brief(sentence)} has no effect. Add one, such as 'draw 1'.")
    for clause in _clauses(body):
        effect, numbers = wordings.effects().read(clause)
        amount, health = (*(numbers or [1]), 0)[:2]
        ability = _with_effect(ability, effect.replace(amount=amount, health=health), clause)
    return ability


def _opened(ability: Ability, opening: str) -> Ability:
    parts = [wordings.openings().read(clause) for clause in _clauses(opening) or [""]]
    meanings = [meaning for meaning, _ in parts]
    if len(parts) == 1 and isinstance(meanings[0], When):
        return ability.replace(when=meanings[0])
    if any(isinstance(meaning, When) for meaning in meanings):
        raise WorkbenchError(f"in {brief(opening)}, a trigger must stand alone before its ':', as in 'on deploy:'.")
    cost = sum(number for _, numbers in parts for number in numbers)
    return ability.replace(when=When.ACTIVATED, cost=cost, exhausts="exhaust" in meanings, main_only="main" in meanings)


def _with_effect(ability: Ability, effect: Effect, clause: str) -> Ability:
    """The picked target moves from the effect to its ability, and the effect then acts on 'it'."""
    target = ability.target
    if effect.aim in _PICKED:
        if target is not Aim.NOTHING:
            raise WorkbenchError(
                f"{brief(clause)} picks a second target, and an ability has one. Write 'it' for the same one again."
            )
        target, effect = effect.aim, effect.replace(aim=Aim.IT)
    elif effect.aim is Aim.IT and target is Aim.NOTHING:
        if any(earlier.aim is Aim.SELF for earlier in ability.effects):
            effect = effect.replace(aim=Aim.SELF)
        elif ability.when is When.EFFECT_END:
            target = Aim.IT
        else:
            raise WorkbenchError(f"'it' in {brief(clause)} has no target before it. Write 'self' or 'a unit'.")
    elif effect.aim is Aim.IT and (target is Aim.ITEM or (target is Aim.ANY_TARGET and effect.verb not in _ON_LEADERS)):
        raise WorkbenchError(f"'it' in {brief(clause)} must be a unit. Write 'a unit' for {target.value!r}.")
    return ability.replace(target=target, effects=(*ability.effects, effect))


def _check_fit(ability: Ability, card_type: CardType) -> None:
    """Refuses an ability that could never work on this type of card."""
    where, kind = brief(ability.text), card_type.value
    if any(effect.verb is Verb.INCOME for effect in ability.effects):
        if card_type is not CardType.RESOURCE or ability.when is not When.PLAYED or len(ability.effects) > 1:
            raise WorkbenchError(f"'income' in {where} must be a sentence of its own on a resource. Or write 'gain 1'.")
    elif ability.when is When.PLAYED and card_type not in _SPELLS:
        raise WorkbenchError(f"on a {kind}, {where} must say when. Did you mean {brief('on deploy: ' + ability.text)}?")
    if ability.when in _UNITS_ONLY and card_type is not CardType.UNIT:
        raise WorkbenchError(f"{ability.when.value!r} needs a unit, and this card's type is {kind}.")
    if ability.when in _IN_PLAY_ONLY and card_type in _SPELLS:
        opening, _, body = ability.text.partition(":")
        raise WorkbenchError(f"{brief(opening)} needs a unit or a resource. Did you mean {brief(body.strip())}?")
    off_the_field = card_type is not CardType.UNIT or ability.when in (When.DISCARD, When.DEATH)
    if off_the_field and any(effect.aim is Aim.SELF for effect in ability.effects):
        raise WorkbenchError(f"'self' in {where} is not a unit on the battlefield. Write 'your unit' or 'your leader'.")


def _check_whole(abilities: list[Ability], card_type: CardType) -> None:
    if card_type in _SPELLS and not any(ability.when is When.PLAYED for ability in abilities):
        raise WorkbenchError(f"a card of type {card_type.value} needs an effect when played, such as 'draw 1'.")
    buffs = [effect for ability in abilities for effect in ability.effects if effect.verb is Verb.BUFF_THIS_TURN]
    for ending in (ability for ability in abilities if ability.when is When.EFFECT_END):
        if not buffs:
            raise WorkbenchError("'on effect end' needs an effect to end, such as 'give your unit +1/+0 this turn'.")
        if ending.target is Aim.IT and any(buff.aim not in (Aim.IT, Aim.SELF) for buff in buffs):
            raise WorkbenchError(f"'it' in {brief(ending.text)} could be several units. Write 'all your units'.")


def _numbered(abilities: list[Ability]) -> tuple[Ability, ...]:
    activated = [place for place, ability in enumerate(abilities) if ability.when is When.ACTIVATED]
    return tuple(
        ability.replace(number=activated.index(place) + 1) if place in activated and len(activated) > 1 else ability
        for place, ability in enumerate(abilities)
    )
