"""Reads a Schema off a game's description."""

from __future__ import annotations

import functools
import itertools
import string
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from workbench.bots.learned import schema
from workbench.bots.learned.boards import BORDER
from workbench.bots.learned.pieces import MOST_PIECES, pieces_of
from workbench.bots.learned.schema import (
    BITS,
    CATEGORY,
    NOBODY,
    NUMBER,
    REAL,
    SEAT,
    SEATS,
    Leaf,
    Part,
    Schema,
    Value,
    name_of,
    sort_of,
)
from workbench.bots.learned.spans import spans_of
from workbench.bots.learned.tilings import tilings_of
from workbench.bots.learned.vicinities import ground_pieces, mapped_boards, place_kinds, vicinities_of
from workbench.engine.blueprint import Variant
from workbench.engine.compiler import abi
from workbench.engine.components import Component, Form, is_seat
from workbench.engine.description import description_of
from workbench.engine.kernels import words
from workbench.engine.kinds import (
    INT,
    NONE,
    TEXT,
    CollectionKind,
    Kind,
    RecordKind,
    TupleKind,
    UnionKind,
    holds_collections,
)
from workbench.rules.boards import BITS_A_WORD, Cell
from workbench.rules.cards import PlayingCard
from workbench.rules.fields import SeenBy
from workbench.rules.records import Action, Event, holes_of, wording_of
from workbench.rules.zones import MOST_FACTS

SCORE, SCORE_STEP, ALL_SCORES = "score", "score step", "all scores"  # among the scales, and among what is tried
ODDS = "odds of "  # before a kind of action that is tried in several guesses
SEQUEL = "sequel of "  # and before one that is tried together with the seat's next choice
AFTERSTATES = "afterstates of "  # and before one whose positions are valued
_USUAL_SCALE = 4.0
_SHORT_ROW, _FEW_CARDS = 16, 16
_FIRST_OF_A_TUPLE = 6  # the items of an action's tuple that count singly, as well as in the whole
_MOST_UNDER_WAY = 32  # fields that an answer takes in
_MOSAIC = 27  # squares a side. Tiles farther out wrap round
_MOST_DERIVED = 48  # values. A larger derived field is an index for speed, and only repeats what others say


@dataclass(frozen=True)
class Survey:
    """What a little random play showed. It is kept with a network, whose features rest on it."""

    scales: dict[str, float] = field(default_factory=dict)  # the usual size of each number
    tried: list[str] = field(default_factory=list)  # the kinds of action whose effects are worked out
    is_varied: bool = False  # whether luck makes games differ even if the players never do
    has_blind_choices: bool = False  # whether a seat ever chooses in secret

    def __hash__(self) -> int:
        return hash(tuple(self.tried))


class Describer:
    """`numbers` has each number's parts, by its name among the survey's scales."""

    def __init__(self, variant: Variant, survey: Survey) -> None:
        self._survey, blueprint, description = survey, variant.blueprint, description_of(variant)
        self.numbers: dict[str, list[Part]] = {}
        self._values: dict[tuple[str, Kind], Value] = {}
        self._fields: list[schema.Field] = []
        self._zones: list[schema.Zone] = []
        self._boards: dict[tuple[int, int], schema.Board] = {}
        self._mosaics: dict[Component, list[Leaf]] = {}
        # What a seat's own pool holds is common knowledge, unless cards can be put there in secret.
        zones = () if description.has_secret_actions else description.zones
        self._owned = {zone.kind for zone in zones if zone.declaration.has_own_pool}
        self._cards = {zone.kind for zone in description.zones}
        self._clues = {part.kind: part.at for part in description.root.walk() if part.form is Form.CLUES}
        self._visit(description.root, ())
        mapped = mapped_boards(description.root)
        self._place_kinds = place_kinds(mapped)
        field_at = words(blueprint.shape.size)
        for number, each in enumerate(self._fields):
            field_at[each.at : each.at + each.width] = words([number] * each.width)
        spans = spans_of(self._fields)
        ground_pieces(mapped, self._fields, field_at, list(self._boards.values()))
        kinds = [each.kind for each in (*description.actions, *description.events)]
        # Texts that read alike are named for the first class that has one, so that rewording changes no feature.
        self._readings = {
            _outline(text): (f"{kind} {number}", holes_of(text))
            for kind in sorted(kinds, key=str, reverse=True)
            for number, text in reversed(list(enumerate(_texts(kind))))
        }
        actions, events = (
            _by_tag([self._record(each.kind) for each in schemas])
            for schemas in (description.actions, description.events)
        )
        pieces = list(itertools.islice(pieces_of(description.root, self._fields, field_at), MOST_PIECES))
        for number, piece in enumerate(pieces):
            piece.field.piece = number
        under_way = [it for it in self._fields if any(span.start <= it.at < span.end for span in blueprint.under_way)]
        self._with_scratch = functools.partial(
            Schema,
            seats=variant.seats,
            has_secrets=description.has_secrets,
            score_step=survey.scales.get(SCORE_STEP, 1.0),
            has_hands=any(zone.is_held for zone in self._zones),
            scores_options=SCORE in survey.tried,
            scores_rivals=ALL_SCORES in survey.tried,
            has_gambles=any(each.is_gamble for each in actions),
            can_defeat=blueprint.can_defeat,
            has_teams=bool(blueprint.teams),
            fuel=abi.fuel_for(blueprint.rules.patience),
            score_scale=survey.scales.get(SCORE, 0.0),
            fields=self._fields,
            field_count=len(self._fields),
            field_at=field_at,
            spans=spans,
            span_count=len(spans),
            fixed_cells=sum(each.width for each in self._fields if not each.depth),
            square_count=sum(it.width * it.height for it in self._boards.values() if not it.is_placeless),
            under_way=under_way,
            under_way_count=min(len(under_way), _MOST_UNDER_WAY),
            zones=self._zones,
            zone_count=len(self._zones),
            board_count=len(self._boards),
            pieces=pieces,
            piece_count=len(pieces),
            vicinities=vicinities_of(mapped, self._fields, field_at),
            actions=actions,
            action_slots=len(actions),
            events=events,
            event_slots=len(events),
        )

    def new_schema(self) -> Schema:
        """For one thread: the tables are shared, but not the room that kernels write in."""
        tilings = list(tilings_of(self._mosaics))
        return self._with_scratch(
            changed_zones=words(len(self._zones)),
            boards=[
                _new_board(it.name, it.width, it.height, it.origin, it.is_placeless) for it in self._boards.values()
            ],
            tilings=tilings,
            tiling_count=len(tilings),
            facts=words(MOST_FACTS),
        )

    def _visit(self, part: Component, rosters: tuple[int, ...], board: int = -1, square: int = 0) -> None:
        if part.place.private or (part.declaration.derived and len(list(part.place.walk())) > _MOST_DERIVED):
            return
        if part.form is Form.VALUE and isinstance(part.kind, CollectionKind):
            self._collection(part, part.kind, part.at, rosters, "")
        elif part.form is Form.VALUE and part.kind:
            value = self._value(part.family, part.kind, skips_zero=True)
            self._add_field(part, part.at, part.kind.width, value, rosters, board, square)
        elif part.holds_cards:
            self._zones.append(self._zone(part))
        elif part.form is Form.CELL_SET:
            (width, height), board = part.size, self._board(*part.size)
            for word in range(-(-(width + 1) * height // BITS_A_WORD)):
                bits = _value_of([Part(sort=BITS, name=name_of(f"bits {word}"), offset=0)])
                self._add_field(part, part.at + len(part.size) + word, 1, bits, rosters, board, word * BITS_A_WORD)
        elif part.form is Form.MOSAIC and part.kind:
            self._mosaics[part] = list(_leaves(part.kind, "", 0, -1, 0))
            board, value = self._board(_MOSAIC, _MOSAIC, _MOSAIC // 2), self._value(part.family, part.kind)
            self._add_field(part, part.at, 1, self._value(f"{part.family} tiles", INT, skips_zero=True), rosters)
            for index in range(part.size[0]):
                at = part.place.item(index).at
                self._add_field(part, at + 2, part.kind.width, value, (*rosters, part.at, index), board, cell_at=at)
        elif part.form is Form.ROSTER:
            self._add_field(part, part.at, 1, self._value(part.family, INT, skips_zero=True), rosters)
            for index, item in enumerate(part.parts):
                self._visit(item, (*rosters, part.at, index))
        else:
            has_squares = part.form in (Form.GRID, Form.HEXES) and part.kind
            board, used = self._board(*part.size) if has_squares else -1, set(part.places.values())
            for index, item in enumerate(part.parts):
                if not part.is_board or item in used:
                    self._visit(item, rosters, board, index * (part.form in (Form.GRID, Form.HEXES)))

    def _collection(self, part: Component, kind: Kind, at: int, rosters: tuple[int, ...], path: str) -> None:
        """Like a roster: its length, and each item that is there. The members of a set have no places."""
        family = part.family + "[]" * path.count("[")
        if isinstance(kind, CollectionKind):
            length = at + kind.LENGTH
            self._add_field(part, length, 1, self._value(f"{family} length", INT, skips_zero=True), rosters, path=path)
            for index in range(kind.capacity):
                first, inner = at + kind.FIRST + index * kind.item.width, f"{path}[{'' if kind.is_set else index}]"
                self._collection(part, kind.item, first, (*rosters, length, index), inner)
        elif isinstance(kind, TupleKind) and holds_collections(kind):
            for number, (item, offset) in enumerate(zip(kind.items, kind.offsets, strict=True)):
                self._collection(part, item, at + offset, rosters, f"{path}.{number}")
        else:
            self._add_field(part, at, kind.width, self._value(family, kind), rosters, path=path)

    def _add_field(
        self,
        part: Component,
        at: int,
        width: int,
        value: Value,
        rosters: tuple[int, ...],
        board: int = -1,
        square: int = 0,
        cell_at: int = 0,
        path: str = "",
    ) -> None:
        if width:
            where: dict[str, Any] = {"rosters": words(rosters), "board": board, "square": square, **_names(part)}
            where |= {"ground": words(0), "neighbours": words(0), "is_placeless": cell_at != 0}
            where |= {"cell_at": cell_at, "is_in_list": path != "", "name": name_of(part.place.seatless_path + path)}
            where["is_mute_at_zero"] = width == 1 and not cell_at and all(it.skips_zero for it in value.parts)
            self._fields.append(schema.Field(at=at, width=width, value=value, depth=len(rosters) // 2, **where))

    def _board(self, width: int, height: int, origin: int = 0) -> int:
        if (width, height) not in self._boards:
            name = name_of(f"board {len(self._boards)}")
            self._boards[width, height] = _new_board(name, width, height, origin, origin != 0)
        return list(self._boards).index((width, height))

    def _zone(self, zone: Component) -> schema.Zone:
        declared, shape, capacity = zone.declaration, zone.shape, zone.shape.capacity
        card = self._value(f"card {shape.card}", shape.card)
        in_order = declared.ordered and capacity > 1
        # A seat's face-up cards, such as its discards, count towards its own pool of such cards.
        is_pooled = zone.kind in self._owned and (declared.has_own_pool or zone.seen_by is SeenBy.EVERYONE)
        return schema.Zone(
            at=zone.at,
            stride=shape.stride,
            card=card,
            kind=shape.card.tag,
            detail=card.count if capacity <= _FEW_CARDS or not declared.ordered else card.identity,
            has_top=in_order,
            has_places=in_order and capacity <= _SHORT_ROW and not declared.top_first,
            pool=name_of(f"pool {zone.kind}") if is_pooled and zone.owner is not None else 0,
            clues=self._clues.get(zone.kind, 0),
            is_held=declared.seen_by in (SeenBy.OWNER, SeenBy.OTHERS),
            **_names(zone),
        )

    def _record(self, kind: RecordKind) -> schema.Record:
        wording, offsets = wording_of(kind.cls), dict(zip(kind.named, kind.fields.offsets, strict=True))
        text, secret = _texts(kind)
        cells = [offsets[each] for each, part in kind.named.items() if getattr(part, "cls", None) is Cell]
        places = [(offsets[each], it.width, it.tag) for each, it in kind.named.items() if it in self._place_kinds]
        card, card_at = next(((it, offsets[each]) for each, it in kind.named.items() if it in self._cards), (None, 0))
        rank_at, suit_at = _rank_and_suit(self._value(f"card {card}", card)) if card else (-1, -1)
        witnesses = [offsets[each] for each in wording.seen_by if kind.named[each] == INT]
        value = self._value(str(kind), kind.fields if len(kind.parts) != 1 else kind.parts[0])
        if cells and self._mosaics:  # where a cell of one lies tells nothing
            value = _value_of([it for it in value.parts if not any(0 <= at - it.offset < it.width for at in cells)])
        tuples = [
            self._members(f"{kind}.{each}[]", it, offsets[each])
            for each, it in kind.named.items()
            if isinstance(it, CollectionKind) and issubclass(kind.cls, Action)
        ]
        return schema.Record(
            tag=kind.tag,
            width=kind.width,
            value=value,
            tuples=tuples,
            tuple_count=len(tuples),
            is_answer=kind.width <= 1 and not card and all(part.sort == CATEGORY for part in value.parts),
            cells=words(cells),
            cell_count=len(cells),
            card_kind=card.tag if card else 0,
            card_at=card_at,
            rank_at=rank_at,
            suit_at=suit_at,
            has_aces=getattr(card, "cls", None) is PlayingCard,
            places=words([word for place in places for word in place]),
            place_count=len(places),
            name=name_of(str(kind)),
            is_public=wording.secret is None,
            wording=self._reading(text),
            told=self._told(kind, text),
            secret_wording=self._reading(secret),
            secret_told=self._told(kind, secret),
            witnesses=words(witnesses),
            witness_count=len(witnesses),
            is_tried=str(kind) in self._survey.tried,
            is_gamble=ODDS + str(kind) in self._survey.tried,
            has_afterstates=AFTERSTATES + str(kind) in self._survey.tried,
            has_sequel=SEQUEL + str(kind) in self._survey.tried,
        )

    def _members(self, family: str, kind: CollectionKind, at: int) -> schema.Members:
        value = self._value(family, kind.item)
        return schema.Members(name=name_of(family), at=at + kind.LENGTH, stride=kind.item.width, value=value)

    def _reading(self, text: str) -> int:
        return name_of(self._readings[_outline(text)][0]) if text else 0

    def _told(self, kind: RecordKind, text: str) -> Value:
        """The fields that a text spells out, under the names that they have in the first text that reads alike."""
        offsets, parts = dict(zip(kind.named, kind.fields.offsets, strict=True)), []
        for name, hole in sorted(dict(zip(self._readings[_outline(text)][1], holes_of(text), strict=True)).items()):
            if hole in kind.named and not (hole == "player" and issubclass(kind.cls, Event)):
                told = kind.named[hole]
                sort = sort_of(told) if told == INT else CATEGORY
                if isinstance(told, CollectionKind) and told.item == INT and is_seat(told.item):
                    sort = SEATS
                parts.append(Part(sort=sort, name=name_of(name), offset=offsets[hole], width=told.width))
        return _value_of(parts)

    def _value(self, family: str, kind: Kind, skips_zero: bool = False) -> Value:
        """What tells a value apart comes first: its texts if it has any, or else the whole of it."""
        if (family, kind) not in self._values:
            leaves = list(_leaves(kind, "", 0, -1, 0))
            parts = [self._part(family, *leaf, skips_zero) for leaf in leaves]
            texts = [part for part, leaf in zip(parts, leaves, strict=True) if leaf.kind == TEXT]
            if len(parts) > 1 and not texts and not any(part.sort == SEAT for part in parts):
                texts = [Part(sort=CATEGORY, name=name_of("whole"), offset=0, width=kind.width, skips_zero=skips_zero)]
            value = self._values[family, kind] = _value_of(texts + [part for part in parts if part not in texts])
            value.identity = len(texts) or len(parts)
        return self._values[family, kind]

    def _part(self, family: str, kind: Kind, path: str, offset: int, guard: int, tag: int, skips_zero: bool) -> Part:
        sort = sort_of(kind)
        width = 1 if isinstance(kind, UnionKind) else kind.width  # of a union, only the tag
        part = Part(sort=sort, name=name_of(path), offset=offset, width=width, guard=guard, tag=tag)
        part.skips_zero = skips_zero and guard < 0 and sort != SEAT
        if sort in (NUMBER, REAL):
            part.scale = self._survey.scales.get(family + path, _USUAL_SCALE)
            self.numbers.setdefault(family + path, []).append(part)
        return part


def _leaves(kind: Kind, path: str, offset: int, guard: int, tag: int) -> Iterator[Leaf]:
    if isinstance(kind, UnionKind):
        members = [member for member in kind.members if member != NONE]
        if len(members) > 1 or not members[0].width:
            yield Leaf(kind, path, offset, guard, tag)
        for member in members:
            yield from _leaves(member, f"{path}|{member}", offset + 1, offset, member.tag)
    elif isinstance(kind, RecordKind) and kind.cls is not Cell:
        yield from _leaves(kind.fields, path, offset, guard, tag)
    elif isinstance(kind, TupleKind):
        for number, (item, inner) in enumerate(zip(kind.items, kind.offsets, strict=True)):
            yield from _leaves(item, f"{path}.{number}", offset + inner, guard, tag)
    elif isinstance(kind, CollectionKind):
        yield Leaf(INT, f"{path} length", offset + kind.LENGTH, guard, tag)
        for number in range(min(kind.capacity, _FIRST_OF_A_TUPLE)):
            yield from _leaves(
                kind.item, f"{path}.{number}", offset + kind.FIRST + number * kind.item.width, guard, tag
            )
    elif kind.width:
        yield Leaf(kind, path, offset, guard, tag)


def _rank_and_suit(card: Value) -> tuple[int, int]:
    printed = [part for part in card.parts[card.identity :] if part.guard < 0]
    rank, suit = (next((part.offset for part in printed if part.sort == sort), -1) for sort in (NUMBER, CATEGORY))
    return rank if suit >= 0 else -1, suit


def _texts(kind: RecordKind) -> tuple[str, str]:
    """For those who are in on any secret, and for the rest."""
    wording = wording_of(kind.cls)
    # A text of the author's own making could hide anything, so it tells only which class it is of.
    text = wording.text if kind.cls.__str__ is Action.__str__ or not wording.text else f"<{kind}>"
    return text, text if wording.secret is None or not text else wording.secret


def _outline(template: str) -> str:
    """A text without what fills its holes, so that one action can pass for another."""
    return "".join(piece + "{}" * (hole is not None) for piece, hole, _, _ in string.Formatter().parse(template))


def _value_of(parts: list[Part]) -> Value:
    return Value(parts=parts, count=len(parts), identity=len(parts))


_describer = functools.lru_cache(maxsize=4)(Describer)


def schema_of(variant: Variant, survey: Survey) -> Schema:
    return _describer(variant, survey).new_schema()


def _new_board(name: int, width: int, height: int, origin: int, is_placeless: int) -> schema.Board:
    squares = words((width + 2 * BORDER) * (height + 2 * BORDER))
    return schema.Board(
        name=name, width=width, height=height, squares=squares, origin=origin, is_placeless=is_placeless
    )


def _names(part: Component) -> dict[str, int]:
    """The seats' copies of a field share a name: kernels add whose it is, counting from the viewer."""
    owner = NOBODY if part.owner is None else part.owner
    return {"name": name_of(part.place.seatless_path), "family": name_of(part.family), "owner": owner}


def _by_tag(records: list[schema.Record]) -> list[schema.Record]:
    """The shortest table in which each record has the remainder of its tag to itself."""
    slots = next(size for size in itertools.count(1) if len({each.tag % size for each in records}) == len(records))
    placed = {record.tag % slots: record for record in records}
    return [placed.get(slot, records[0]) for slot in range(slots)] if records else []
