"""How compiled rules are called, and what lies around a native state.

A native machine is an address. Its state starts there, laid out as the interpreter's cells are, and the control
cells below lie just before it. All work goes through one C function: `int64 entry(op, machine, a, b)`.
A negative result is a fault, and FAULT then says where.
"""

# Control cells, as offsets in words from the machine's address.
ENTRY = -1  # the address of `entry`
BLANK = -2  # the address of the state before setup
PARAMS = -3  # the address of the parameters
OPTIONS = -4  # the address of the options: each is its key, its tag, then its fields, padded with zeros
OPTION_STRIDE = -5  # words from one option to the next
REALLOCATE = -6  # the address of a C `realloc`
LOG_LENGTH = -7  # in words
FUEL = -8  # what loops may still burn before the next decision
HEAP_TOP = -9
FAULT = -10
TOTAL = -11  # a float: what EVALUATE or a later op found
PICKED = -12  # the option being applied
DEPTH = -13  # of recursion
ESCAPED = -14  # the oldest list that has come to hold newer memory
MEMOS = -15  # the address of the answers of cached functions, which machines on one thread may share
# Two blocks of memory grow as they are needed. Each has its address in a cell, and its size in words in the one below.
HEAP = -16  # local lists
LOG = -18  # the events of the last START or APPLY
PYTHON = -20  # the address of `int64 call(operation, words)`, which does one of the translation's operations
TOLL = -21  # for those calls since the last op, in fuel. It counts in a lesson, but makes no loop endless
PARTS = -96  # floats, upwards from here: the parts that SCORE found
CONTROL_CELLS = 96

# Ops. The first three return the number of options.
APPLY = 0  # a: the option
START = 1  # a: the seed
BEGIN = 2  # a: a Stage. Plays on from the state as it was written into memory
COPY = 3  # a: the machine to copy from
RESAMPLE = 4  # a: the seat, b: the seed
EVALUATE = 5  # a: the seat
SCORE = 6  # a: the seat
TEAM, ROLE, PARTNERS, TEAM_SCORE = range(7, 11)  # a: the seat. Only where the rules declare teams or roles

HEAP_CELLS = 8_000_000  # the most that the heap grows to
FUEL_A_SECOND = 400_000_000  # turns the rules' `patience` into fuel
USUAL_LAP = 3  # the fuel for a lap whose code is not measured
MOST_DEPTH = 800  # a little under Python's own limit
COPY_BLOCK = 16  # words. A copy may run this far past the end of a state


def fuel_for(patience: float) -> int:
    return min(1 << 62, int(patience * FUEL_A_SECOND))
