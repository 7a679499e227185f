"""Where everything that a seat may see lies in a game's cells, as tables that kernels read.

A name is a digest of a field's path. It stays the same when parameters change, so a network carries over.
"""

from __future__ import annotations

import hashlib
from typing import NamedTuple

from workbench.engine.components import is_seat
from workbench.engine.kernels import Words
from workbench.engine.kinds import FLOAT, INT, Kind
from workbench.engine.structs import Struct

NUMBER, REAL, CATEGORY, SEAT, BITS, SEATS = range(6)  # the last is a tuple of them, in a text
NOBODY = -1


def name_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=7).digest()) | 1


def sort_of(kind: Kind) -> int:
    return SEAT if kind == INT and is_seat(kind) else NUMBER if kind == INT else REAL if kind == FLOAT else CATEGORY


class Leaf(NamedTuple):
    """A Part, as the description has it."""

    kind: Kind
    path: str
    offset: int
    guard: int
    tag: int


class Part(Struct):
    """One number, seat or other plain thing within a value."""

    sort: int
    name: int
    offset: int
    width: int = 1
    guard: int = -1  # within a union: the offset of its tag,
    tag: int = 0  # and the tag with which this part is there
    skips_zero: int = 0  # whether its blank value goes unmentioned, which keeps observations short
    scale: float = 1.0  # of a number: about its usual size


class Value(Struct):
    parts: list[Part]
    count: int
    identity: int  # how many of the first parts are enough to tell one value from another


class Field(Struct):
    """A public value of the state. Its `family` is its name without the indexes of arrays."""

    at: int
    width: int
    value: Value
    name: int
    family: int
    owner: int
    rosters: Words  # for each roster around it: the cell with its size, and this item's index
    depth: int  # how many those are
    after_roster: int = 0  # the number of the first field beyond the innermost, to skip to if this one is absent
    is_in_list: bool  # or in a dict or a set
    is_mute_at_zero: bool  # whether it is one word, of which a 0 adds no feature
    board: int = -1  # its place in Schema.boards, if it lies on one
    square: int = 0  # which square; for a word of a CellSet, the number of its first bit
    cell_at: int = 0  # of a mosaic's tile: where its Cell lies, which says the square instead
    is_placeless: int = 0  # whether it is told only by what it is, and not by where it lies
    ground: Words  # of a seat's piece: the fields of the terrain under and beside it
    ground_count: int = 0
    neighbours: Words  # and where the same field of each next place lies
    neighbour_count: int = 0
    piece: int = -1  # its place in Schema.pieces, if it is the Cell of one


class Span(Struct):
    """The cells of some fields that lie side by side, in the same roster or in none."""

    start: int
    end: int
    size_at: int  # of that roster. They are absent unless it has more items than
    index: int
    is_in_list: bool
    after_roster: int = 0  # the number of the first span beyond it


class Piece(Struct):
    field: Field  # its Cell, which may be None
    at: int  # where its column and row lie
    traits: list[Field]  # the other small fields of the same struct
    trait_count: int


class Zone(Struct):
    at: int
    stride: int
    card: Value
    kind: int  # the tag of its type of card
    name: int
    family: int
    owner: int
    detail: int  # how many parts of each card are noted
    has_top: int
    has_places: int  # whether it is a short row, in which each card's place matters
    pool: int  # the name of its owner's own pool, whose contents are known though their places are not; or 0
    clues: int  # where the Clues about its cards lie, or 0
    is_held: int  # whether how a seat plays can tell something of the cards here


class Board(Struct):
    """All the grids of one size, laid over each other."""

    name: int
    width: int
    height: int
    squares: Words  # a digest of what is on each, with a border around them
    origin: int = 0  # the column and row of Cell(0, 0)
    is_placeless: int = 0  # whether patterns on it hardly ever come again


class Layer(Struct):
    """A mosaic. Each item is a Cell, then a tile or a piece."""

    at: int
    first: int
    stride: int
    owner: Part  # of a piece
    terrain: int  # the offset in a piece of the terrain that it stands on, or -1


class Tiling(Struct):
    """A mosaic of terrain, and the pieces on it."""

    name: int
    owner: int
    tiles: Layer
    way_count: int
    steps: Words  # across and up, for each way
    sides: Words  # and the offset in a tile of the side that faces it
    markers: list[Layer]
    marker_count: int
    squares: Words  # room for the slot of the tile on each, plus 1
    met: Words  # by slot: a bit for each side whose region has been noted
    found: Words  # the slots in the latest region
    regions: Words  # by slot: the number of the last region that it was found in
    region: int = 0


class Vicinities(Struct):
    table: Words  # a hash table of each place's key, and the start and end of its items
    mask: int
    items: Words  # a field's number, then the name of how it lies to the place


class Members(Struct):
    """An action's tuple of any length. Each item counts alike, wherever in it it comes."""

    name: int
    at: int  # the offset of its length, which the items follow
    stride: int
    value: Value


class Record(Struct):
    """A class of action or event. Its wording decides what each seat learns from one."""

    tag: int
    width: int
    value: Value
    tuples: list[Members]
    tuple_count: int
    is_answer: bool  # whether it could be a yes or a no: it has no field, or one bool or enum
    cells: Words  # the offsets of the fields that name a square
    cell_count: int
    card_kind: int  # as in Zone, of the first field that is a card; or 0
    card_at: int
    rank_at: int  # within that card, if it has a number and a suit; or -1
    suit_at: int
    has_aces: int  # whether its 1 is an ace, and so most likely high
    places: Words  # of each field that names a place with a vicinity: its offset, width and tag
    place_count: int
    name: int
    is_public: int
    wording: int  # the name of its text, or 0 if nobody hears of it
    told: Value  # the parts that its text tells
    secret_wording: int  # likewise for the seats outside its secret
    secret_told: Value
    witnesses: Words  # of an event: the offsets of the fields that name the seats that are in on it
    witness_count: int
    is_tried: int = 0  # of an action: whether what it changes is worth finding out
    is_gamble: int = 0  # or whether that turns on a card that the seat knows only by clues
    has_afterstates: int = 0  # whether a decision that starts with one is worth valuing each option's position
    has_sequel: int = 0  # whether the seat's next choice in the turn is worth working out with it


class Schema(Struct):
    seats: int
    has_secrets: int
    has_hands: int  # whether a seat may hold something that the others could infer from its play
    can_defeat: bool
    has_teams: bool
    fuel: int  # what each op starts with
    score_scale: float  # 0 if the score is too slow to read at every decision
    score_step: float  # the least difference in it that counts
    scores_options: int  # whether it is quick enough to read after every option too
    scores_rivals: int  # and then the other seats' as well
    has_gambles: int
    fields: list[Field]
    field_count: int
    field_at: Words  # by cell
    spans: list[Span]
    span_count: int
    fixed_cells: int  # of the fields that are always there
    square_count: int  # on the boards that are searched for patterns
    under_way: list[Field]
    under_way_count: int
    zones: list[Zone]
    zone_count: int
    changed_zones: Words  # room for the numbers of those that an option changes
    boards: list[Board]
    board_count: int
    pieces: list[Piece]
    piece_count: int
    tilings: list[Tiling]
    tiling_count: int
    facts: Words  # room for a name for each
    vicinities: Vicinities
    actions: list[Record]  # each at its tag's remainder
    action_slots: int
    events: list[Record]
    event_slots: int
