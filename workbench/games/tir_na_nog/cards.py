"""What a card is, once its row and rules text have been read."""

from enum import Enum

from workbench.rules import Record


class CardType(Enum):
    UNIT = "unit"
    RESOURCE = "resource"
    RITUAL = "ritual"
    INSTANT = "instant"

    @classmethod
    def _missing_(cls, value: object) -> "CardType | None":
        return {"유닛": cls.UNIT, "자원": cls.RESOURCE, "의식": cls.RITUAL, "순간": cls.INSTANT}.get(str(value))


class When(Enum):
    """What sets an ability off."""

    PLAYED = "when played"
    ACTIVATED = "activated"
    DEPLOY = "on deploy"
    DEATH = "on death"
    ATTACK = "on attack"
    UPKEEP = "on upkeep"
    END_STEP = "on end step"
    DISCARD = "on discard"
    EFFECT_END = "on effect end"


class Verb(Enum):
    DAMAGE = "deal"
    HEAL = "heal"
    DRAW = "draw"
    DISCARD = "discard"
    GAIN = "gain"
    INCOME = "income"
    BUFF = "give"
    BUFF_THIS_TURN = "give this turn"
    DESTROY = "destroy"
    RETURN = "return"
    EXHAUST = "exhaust"
    READY = "ready"
    COUNTER = "counter"


class Aim(Enum):
    """What an effect acts on. A leader stands for its player, who may draw, discard or gain."""

    NOTHING = "nothing"
    SELF = "self"
    IT = "it"
    YOUR_LEADER = "your leader"
    ENEMY_LEADER = "enemy leader"
    BOTH_LEADERS = "both leaders"
    ALL_UNITS = "all units"
    ALL_YOUR_UNITS = "all your units"
    ALL_ENEMY_UNITS = "all enemy units"
    UNIT = "a unit"
    YOUR_UNIT = "your unit"
    ENEMY_UNIT = "enemy unit"
    ANY_TARGET = "any target"
    ITEM = "an item"


class Effect(Record):
    verb: Verb
    aim: Aim  # IT is the ability's target
    amount: int = 0  # of a buff, its attack
    health: int = 0


class Ability(Record):
    when: When
    target: Aim  # what its player picks. IT is no pick: it is the unit whose buff has ended
    effects: tuple[Effect, ...]
    text: str
    cost: int = 0
    exhausts: bool = False
    main_only: bool = False
    number: int = 0  # from 1, on a card with several activated abilities


class Card(Record, text="{name}"):
    """A card in a zone. `row` is its place in the pool."""

    name: str
    row: int


class Design(Record):
    """All that is printed on a card. The effects of a ritual or an instant are its first ability."""

    name: str
    type: CardType
    cost: int
    attack: int
    health: int
    income: int
    abilities: tuple[Ability, ...]
    text: str
