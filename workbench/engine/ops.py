"""Everything that bots and the run loop may do to a game, at either speed.

A machine is an Interpreter here. Inside a kernel (see compiler/kernels.py) it is the address of a native machine,
and each of these functions is an intrinsic. A fault in the rules raises RulesError here, and `Fault` there.
"""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Any, TypeAlias

from workbench.engine.interpreter import Interpreter, opening
from workbench.engine.kinds import FLOAT, record_kind
from workbench.rules import sides
from workbench.rules.chance import GAMMA, mix

Machine = Any
if TYPE_CHECKING:
    Words: TypeAlias = array[int]
    Numbers: TypeAlias = array[float]
else:
    Words = Numbers = array


def start(machine: Machine, seed: int) -> int:
    """Set up a new game and play to its first decision. Returns the number of options."""
    machine.log.clear()
    machine.begin(opening(machine.variant.blank, seed))
    return len(machine.options)


def apply(machine: Machine, option: int) -> int:
    """Returns the number of options at the next decision: 0 if the game is over or a lookahead has stopped."""
    machine.log.clear()
    machine.apply(option)
    return len(machine.options)


def copy(target: Machine, source: Machine) -> None:
    """The copy is not recording."""
    target.copy_from(source)


def resample(machine: Machine, seat: int, seed: int) -> None:
    """Redeal what `seat` cannot see, and reseed chance. The options on offer stay as they are."""
    machine.resample(seat, seed)


def read(machine: Machine, cell: int) -> int:
    """One of the cells named in header.py."""
    word: int = machine.cells[cell]
    return word


def cells(machine: Machine) -> Words:
    """The whole state, to be read."""
    state: Words = machine.cells
    return state


def as_float(word: int) -> float:
    """What the cell of a float holds."""
    return FLOAT.decode([word], 0)


def first_difference(one: Machine, other: Machine, start: int, end: int) -> int:
    """The first of these cells in which two states differ, or else `end`."""
    return next((cell for cell in range(start, end) if one.cells[cell] != other.cells[cell]), end)


def fuel_left(machine: Machine) -> int:
    """After the latest op. Compiled rules burn one unit for each round of a loop; interpreted ones keep no count."""
    return 0


def set_flag(machine: Machine, cell: int, value: int) -> None:
    """Set header.RECORDING, or one of the STOP_ cells. `start` clears the latter."""
    machine.cells[cell] = value


def evaluate(machine: Machine, seat: int) -> float:
    value: float = machine.evaluate(int(seat))
    return value


def score(machine: Machine, seat: int) -> float:
    """The seat's total. Its parts can then be read with `score_part`."""
    total, machine.last_parts = machine.score(int(seat))
    return float(total)


def score_part(machine: Machine, part: int) -> float:
    return float(machine.last_parts[part])


def team(machine: Machine, seat: int) -> int:
    """Its place in Blueprint.teams, or -1. This and the next three are for rules that declare teams or roles."""
    return int(machine.inspect(sides.team_of, machine.rules, seat))


def role(machine: Machine, seat: int) -> int:
    return int(machine.inspect(sides.role_of, machine.rules, seat))


def partners(machine: Machine, seat: int) -> int:
    """A bit for the seat, and for each other on its team."""
    return int(machine.inspect(sides.partners, machine.rules, seat))


def team_score(machine: Machine, seat: int) -> float:
    return float(machine.team_score(seat))


def option_word(machine: Machine, option: int, word: int) -> int:
    """Word 0 is the tag of the option's class (a key of Blueprint.actions); its fields follow, then zeros."""
    words = _option_words(machine, option)
    return words[word] if word < len(words) else 0


def option_key(machine: Machine, option: int) -> int:
    """A 64-bit digest of an option, the same in every state."""
    total = sum(word * key_factor(place) for place, word in enumerate(_option_words(machine, option)))
    return (total + (1 << 63)) % (1 << 64) - (1 << 63)


def log_length(machine: Machine) -> int:
    """How many words of events the last `start` or `apply` recorded. header.LOG_PREFIX gives their form."""
    return len(machine.log)


def log_word(machine: Machine, index: int) -> int:
    word: int = machine.log[index]
    return word


def key_factor(place: int) -> int:
    return mix(GAMMA * (place + 1)) | 1


def _option_words(machine: Interpreter, option: int) -> list[int]:
    action = machine.options[option]
    kind = record_kind(type(action))
    return [kind.tag, *kind.encode(action)]
