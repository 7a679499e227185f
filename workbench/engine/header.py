"""The cells at the start of every state, which the engine and the bots read. Both speeds share them."""

PLAYER = 0  # the seat to choose, or the last one asked
COUNT = 1  # options on offer; 0 when the game is over or a lookahead has stopped
OVER = 2
WINNERS = 3  # a bit for each winning seat
ENDING = 4  # the code of the reason's text
TURN = 5  # 0 during setup
SEATS = 6
RNG = 7
SEALED = 8  # 1 while seats choose together in secret
GUESSED = 9  # a bit for each seat whose secret pick a resampling has forgotten
RECORDING = 10  # 1 to keep events
STOP_AT_TURN_END = 11  # for lookahead: 1 stops play, for good, when the turn ends
STOP_UNLESS_SEAT = 12  # for lookahead: a seat + 1 stops play, for good, when any other seat is to choose
SIZE = 13

# Those that rules see as fields of their own.
FIELDS = {"seats": SEATS, "_rng": RNG, "_sealed": SEALED, "_guessed": GUESSED}

ALL_SEEING = 1000  # as a seat: a commentator, who sees every card but not the rolls to come
MOST_OPTIONS = 20_000  # in one decision
MOST_LOG_WORDS = 2_000_000  # between two decisions
LOG_PREFIX = 4  # an event is logged as: its length in words, its tag, the player, the turn, then its fields
