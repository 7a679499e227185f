"""A yes or no, such as a vote or a challenge: each answer takes in what the question is about.

The state's features have that too. But only an option's are multiplied with the last layer, where the network keeps
what it believes, so only here can it weigh who is on a team by how far it trusts each of them.
"""

from __future__ import annotations

from workbench.bots.learned.features import ONE, Features, add, add_value, is_present, whose
from workbench.bots.learned.history import WHOLE, History, latest_of_turn, read_option
from workbench.bots.learned.schema import Schema
from workbench.engine import header, ops
from workbench.engine.ops import Machine
from workbench.rules.chance import mix


def is_yes_or_no(history: History, schema: Schema, machine: Machine) -> bool:
    if ops.read(machine, header.COUNT) != 2:
        return False
    return read_option(history, schema, machine, 0).is_answer and read_option(history, schema, machine, 1).is_answer


def add_question(features: Features, history: History, schema: Schema, machine: Machine, answer: int) -> None:
    """The fields that are under way, and for rules that keep it in a local variable, what last happened."""
    cells = ops.cells(machine)
    for number in range(schema.under_way_count):
        field = schema.under_way[number]
        if is_present(field, cells):
            name = whose(features, mix(answer ^ field.name), field.owner)
            add_value(features, field.value, field.value.identity, cells, field.at, name, ONE)
    if latest := latest_of_turn(history, features.viewer, cells[header.TURN], WHOLE):
        add(features, mix(answer) ^ latest, ONE)
