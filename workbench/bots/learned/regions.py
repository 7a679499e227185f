"""Regions of a mosaic: like sides that are joined, with how large each is, how open, and whose pieces are in it."""

from __future__ import annotations

from workbench.bots.learned.features import HALF, ONE, Features, add, add_size, is_there, whose
from workbench.bots.learned.schema import Layer, Tiling
from workbench.engine.kernels import Words
from workbench.rules.chance import mix

SPAN = 32  # squares a side. Tiles farther out wrap round
_USUAL_SIZE = 4.0
_CHANGED = 1 << 40


def add_regions(features: Features, tiling: Tiling, cells: Words) -> None:
    _lay_out(tiling, cells, 1)
    for slot in range(cells[tiling.tiles.at]):
        for way in range(tiling.way_count):
            _add_region(features, tiling, cells, slot, way, tiling.name, HALF)
    _lay_out(tiling, cells, 0)


def add_changed_regions(features: Features, tiling: Tiling, old: Words, new: Words) -> None:
    """Those at a tile or a piece that has just been laid, less what they were."""
    for number in range(tiling.marker_count + 1):
        layer = tiling.markers[number] if number < tiling.marker_count else tiling.tiles
        if new[layer.at] > old[layer.at]:
            at = _item(layer, new[layer.at] - 1)
            _add_regions_at(features, tiling, new, new[at], new[at + 1], ONE)
            _add_regions_at(features, tiling, old, new[at], new[at + 1], -ONE)
            return


def _add_regions_at(features: Features, tiling: Tiling, cells: Words, x: int, y: int, weight: int) -> None:
    """Those on a tile, or those that reach an empty cell."""
    _lay_out(tiling, cells, 1)
    here = _slot_at(tiling, x, y)
    for way in range(tiling.way_count):
        slot = here if here >= 0 else _slot_at(tiling, x + tiling.steps[2 * way], y + tiling.steps[2 * way + 1])
        if slot >= 0:
            side = way if here >= 0 else _facing(tiling, way)
            _add_region(features, tiling, cells, slot, side, tiling.name ^ _CHANGED, weight)
    _lay_out(tiling, cells, 0)


def _add_region(features: Features, tiling: Tiling, cells: Words, slot: int, way: int, name: int, weight: int) -> None:
    if tiling.met[slot] >> way & 1:
        return
    terrain, size, done, ends = _side(tiling, cells, slot, way), 1, 0, 0
    tiling.region += 1
    tiling.found[0], tiling.regions[slot] = slot, tiling.region
    while done < size:
        slot, done = tiling.found[done], done + 1
        at = _item(tiling.tiles, slot)
        for side in range(tiling.way_count):
            if _side(tiling, cells, slot, side) == terrain:
                tiling.met[slot] |= 1 << side
                near = _slot_at(tiling, cells[at] + tiling.steps[2 * side], cells[at + 1] + tiling.steps[2 * side + 1])
                ends += near < 0
                is_new = near >= 0 and tiling.regions[near] != tiling.region
                if is_new and _side(tiling, cells, near, _facing(tiling, side)) == terrain:
                    tiling.found[size], tiling.regions[near] = near, tiling.region
                    size += 1
    holders = _holders(features, tiling, cells, terrain)
    name = whose(features, name, tiling.owner)
    context = mix(name ^ holders ^ min(ends, 5) << 8)
    if holders:
        add(features, context, weight)
        add_size(features, context, size / _USUAL_SIZE, weight)
    add(features, mix(context ^ terrain) ^ min(size, 4), weight)
    add_size(features, mix(name ^ holders ^ terrain << 8), size / _USUAL_SIZE, weight)


def _holders(features: Features, tiling: Tiling, cells: Words, terrain: int) -> int:
    """Of the latest region: 0 if it has no pieces, and otherwise who has any, and who has most."""
    own = others = 0
    for number in range(tiling.marker_count):
        layer = tiling.markers[number]
        for index in range(cells[layer.at]):
            at = _item(layer, index)
            slot = _slot_at(tiling, cells[at], cells[at + 1])
            is_within = slot >= 0 and tiling.regions[slot] == tiling.region and is_there(layer.owner, cells, at + 2)
            if is_within and (layer.terrain < 0 or cells[at + 2 + layer.terrain] == terrain):
                is_own = cells[at + 2 + layer.owner.offset] == features.viewer
                own, others = own + is_own, others + (not is_own)
    return (own > 0) | (others > 0) << 1 | (own > others) << 2 | (own < others) << 3


def _lay_out(tiling: Tiling, cells: Words, is_laid: int) -> None:
    """Notes which tile is on each square, or wipes that out again."""
    for slot in range(cells[tiling.tiles.at]):
        at = _item(tiling.tiles, slot)
        tiling.squares[_square(cells[at], cells[at + 1])], tiling.met[slot] = (slot + 1) * is_laid, 0


def _item(layer: Layer, index: int) -> int:
    return layer.first + index * layer.stride


def _side(tiling: Tiling, cells: Words, slot: int, way: int) -> int:
    return cells[_item(tiling.tiles, slot) + 2 + tiling.sides[way]]


def _facing(tiling: Tiling, way: int) -> int:
    half = tiling.way_count >> 1
    return way + half if way < half else way - half


def _slot_at(tiling: Tiling, x: int, y: int) -> int:
    return tiling.squares[_square(x, y)] - 1


def _square(x: int, y: int) -> int:
    return (y & SPAN - 1) * SPAN + (x & SPAN - 1)
