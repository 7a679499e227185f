"""The pages of a kit that are read: the components, what changed, the values, and the score sheet."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from workbench.messages import _, capitalised, joined, ngettext
from workbench.play.game import Game
from workbench.rules.records import field_names, field_values
from workbench.rules.tables import Table
from workbench.runs.scoresheets.headings import printed_headings
from workbench.sharing.paper import bits
from workbench.sharing.paper.designs import Basis, Design, Quantity
from workbench.sharing.paper.holders import CARD, TILE, sheets_of
from workbench.sharing.paper.inventory import Inventory
from workbench.sharing.paper.typesetting import Node, node, table

_MOST_ROWS = 200
_MOST_APART = 16  # designs of a family that each get a row
_SCORE_ROWS = 18


def _count(quantity: Quantity) -> str:
    return f"{quantity.copies:,}" + ("" if quantity.is_sure else " ?")


def _total(shape: str, count: int) -> str:
    if shape == CARD:
        return ngettext("{count:,} card", "{count:,} cards", count)
    if shape == TILE:
        return ngettext("{count:,} tile", "{count:,} tiles", count)
    return ngettext("{count:,} token", "{count:,} tokens", count)


def components(box: Inventory, boards: Sequence[str]) -> Iterator[Node]:
    yield node("h2", _("Components"))
    if not all(it.quantity.is_sure for it in (*box.designs, *box.bits)):  # type: ignore[attr-defined]
        yield node(
            "blockquote",
            _(
                "A number with ? could not be read from the rules, and may be too low or too high. Check it before "
                "you cut. The option counts= sets any number yourself."
            ),
        )
    families: dict[tuple[object, str], list[Design]] = defaultdict(list)
    for design in box.designs:
        families[design.family or design.sheet, design.shape].append(design)
    for (family, shape), designs in families.items():
        total = _total(shape, sum(it.quantity.copies for it in designs if it.quantity.basis is not Basis.SPARE))
        name = box.game.words.name(getattr(family, "name", None) or family.table.name)  # type: ignore[attr-defined]
        is_shared = sum(other == shape for each, other in families) > 1
        yield node("h3", joined([capitalised(name) if is_shared else "", total], ": "))
        yield _quantities((box.name_of(it), it.quantity) for it in designs)
    if box.bits:
        yield node("h3", _("Pieces"))
        rows = [(bit.name, bit.quantity if bit.markup else _not_printed(bit.quantity)) for bit in box.bits]
        yield _quantities(rows)
    others = [*boards, *_secrets(box)]
    if by_pencil := [it.name for it in box.gauges if it not in bits.printable(box.gauges)]:
        others.append(_("A pencil and paper, to keep count of: {names}.", names=joined(by_pencil, ", ")))
    others.append(_("A sheet of values, and score sheets."))
    yield node("h3", _("Also"))
    yield node("ul", *(node("li", line) for line in others))


def _not_printed(quantity: Quantity) -> Quantity:
    return quantity._replace(why=joined([quantity.why, _("Bring your own.")]))


def _quantities(things: Iterable[tuple[str, Quantity]]) -> Node:
    """Those that are alike in number and in its grounds share a row, if there are many."""
    listed, alike = list(things), defaultdict[object, list[tuple[str, Quantity]]](list)
    for at, (name, quantity) in enumerate(listed):
        alike[quantity if len(listed) > _MOST_APART else at].append((name, quantity))
    rows = []
    for group in alike.values():
        quantity, names = group[0][1], Counter(name for name, each in group)
        is_one = len(group) == 1
        count = _count(quantity) if is_one else _("{count} each", count=_count(quantity))
        named = joined((name + f" ×{times}" * (times > 1) for name, times in names.items()), ", ")
        rows.append((named, count.replace(" ", "\xa0"), quantity.why))
    return table([_("Name"), _("Number"), _("How that is known")], rows, numeric=[1], shares=[5, 0, 5])


def _secrets(box: Inventory) -> Iterator[str]:
    printed = {holder.family for design in box.designs if design.family for holder in design.family.holders}
    zones = {zone.family: zone for zone in box.game.description.zones if zone.declaration.redraw}
    for zone in (zone for family, zone in zones.items() if family not in printed):
        values = list(dict.fromkeys(zone.declaration.redraw))
        among = joined([*map(box.game.words, values[:12]), "…" * (len(values) > 12)], ", ")
        yield _(
            "Something to hide {name} with, which is one of: {among}.", name=box.game.words.name(zone.name), among=among
        )


def _value(game: Game, name: str) -> str:
    value = game.params[name]
    if isinstance(game.parameters[name], Table):
        return ngettext("a table of {count:,} row", "a table of {count:,} rows", len(value))
    return (_("yes") if value else _("no")) if isinstance(value, bool) else game.words(value)


def values(box: Inventory) -> Iterator[Node]:
    """The groups with points in them come first."""
    game, words, parts = box.game, box.game.words, box.game.description.score_parts
    groups: dict[str, list[str]] = defaultdict(list)
    for name, parameter in game.parameters.items():
        if not isinstance(parameter, Table):
            groups[parameter.group].append(name)

    def points_in(group: str) -> int:
        return sum(name in parts or "point" in f"{name} {game.parameters[name].doc}".lower() for name in groups[group])

    yield node("h2", _("Points and other values"))
    if parts:
        yield node("p", _("A score is the sum of: {parts}.", parts=joined(map(words.name, parts), ", ")))
    for group in sorted(groups, key=lambda group: -points_in(group)):
        rows = []
        for name in groups[group]:
            parameter, value = game.parameters[name], _value(game, name)
            shown = node("strong", value, " *" * (name in game.changes))
            rows.append((capitalised(words.name(name)), shown, words(parameter.doc)))
        yield from [node("h3", words(group))] * bool(group)
        yield table([_("Name"), _("Value"), _("Meaning")], rows, shares=[3, 2, 7])
    if any(name in game.changes for names in groups.values() for name in names):
        yield node("small", _("* Changed from the game's default."))
    if not groups:
        yield node("p", _("This game has no numbers to tune."))
    for sheet in sheets_of(game.description):
        if not any(design.sheet and design.sheet.table is sheet.table for design in box.designs):
            yield node("h3", words(sheet.table.doc) if sheet.table.doc else capitalised(words.name(sheet.table.name)))
            cells = [["" if it is None else words(it) for it in field_values(row)] for row in sheet.rows[:_MOST_ROWS]]
            yield table(list(map(words.name, field_names(sheet.table.type))), cells)
            if len(sheet.rows) > _MOST_ROWS:
                yield node("small", _("The first {shown} of {rows:,} rows.", shown=_MOST_ROWS, rows=len(sheet.rows)))


def changed_values(old: Game, new: Game) -> Iterator[Node]:
    shared = (name for name, it in new.parameters.items() if name in old.parameters and not isinstance(it, Table))
    changed = [name for name in shared if old.params[name] != new.params[name]]
    if changed:
        rows = [(capitalised(new.words.name(it)), _value(old, it), node("strong", _value(new, it))) for it in changed]
        yield node("h3", _("Values that changed"))
        yield table([_("Name"), _("Before"), _("Now")], rows)


def score_sheet(game: Game) -> Mapping[str, Any]:
    """A row for each player, under the headings that `wb.collect` reads."""
    headings = printed_headings(game)
    return {
        "title": _("{game}: scores", game=game.words(game.title)),
        "note": _(
            "Seat the players in the order of their first turns, and write yes or no under Won. "
            "Write 0 for no points, and leave empty what you did not count. To chart these games, type them into a "
            "spreadsheet under the same headings, and give it to wb.collect."
        ),
        "headings": list(headings.values()),
        "wide": list(headings).index("name"),
        "seats": game.seats,
        "games": max(1, _SCORE_ROWS // game.seats),
    }
