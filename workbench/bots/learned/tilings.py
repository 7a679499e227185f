"""Which of a game's mosaics hold terrain, where a tile's sides lie, and which hold the seats' pieces."""

from __future__ import annotations

import collections
from collections.abc import Iterator, Mapping, Sequence

from workbench.bots.learned.regions import SPAN
from workbench.bots.learned.schema import NOBODY, SEAT, Layer, Leaf, Part, Tiling, name_of, sort_of
from workbench.engine.components import Component
from workbench.engine.kernels import words
from workbench.engine.kinds import INT, TEXT, EnumKind, Kind
from workbench.rules.boards import ORTHOGONAL
from workbench.rules.hex_boards import HEX_WAYS


def tilings_of(mosaics: Mapping[Component, Sequence[Leaf]]) -> Iterator[Tiling]:
    """From the leaves of each one's tile. A seat's own mosaic goes only with that seat's pieces."""
    for mosaic, leaves in mosaics.items():
        ways = ORTHOGONAL if mosaic.declaration.outline is None else HEX_WAYS
        sides = _sides(leaves, len(ways))
        has_pieces = _owner(leaves) is not None
        if sides and not (has_pieces and sides[0] is sides[1] and len(mosaics) > 1):
            layers = [it for it in mosaics if it.owner == mosaic.owner and _owner(mosaics[it])]
            yield Tiling(
                name=name_of(f"regions of {mosaic.family}"),
                owner=NOBODY if mosaic.owner is None else mosaic.owner,
                tiles=_layer(mosaic, (), INT),
                way_count=len(ways),
                steps=words([step for way in ways for step in way]),
                sides=words([side.offset for side in sides]),
                markers=[
                    _layer(it, mosaics[it] if it is not mosaic else [*filter(_is_seat, leaves)], sides[0].kind)
                    for it in layers
                ],
                marker_count=len(layers),
                squares=words(SPAN * SPAN),
                met=words(mosaic.size[0]),
                found=words(mosaic.size[0]),
                regions=words(mosaic.size[0]),
            )


def _sides(leaves: Sequence[Leaf], count: int) -> list[Leaf]:
    """As many alike as the tile has sides, in the order of `around`; or else its one terrain, all the way round."""
    alike = collections.defaultdict[Kind, list[Leaf]](list)
    for leaf in leaves:
        if leaf.kind.width == 1 and leaf.guard < 0 and not _is_seat(leaf):
            alike[leaf.kind].append(leaf)
    terrains = [found[:1] * count for kind, found in alike.items() if isinstance(kind, EnumKind) or kind == TEXT]
    return next((found for found in (*alike.values(), *terrains) if len(found) == count), [])


def _is_seat(leaf: Leaf) -> bool:
    return sort_of(leaf.kind) == SEAT


def _owner(leaves: Sequence[Leaf]) -> Leaf | None:
    return next(filter(_is_seat, leaves), None)


def _layer(mosaic: Component, leaves: Sequence[Leaf], terrain: Kind) -> Layer:
    owner = _owner(leaves) or Leaf(INT, "", 0, -1, 0)
    return Layer(
        at=mosaic.at,
        first=mosaic.at + mosaic.shape.first,
        stride=mosaic.shape.stride,
        owner=Part(sort=SEAT, name=0, offset=owner.offset, guard=owner.guard, tag=owner.tag),
        terrain=next((leaf.offset for leaf in leaves if leaf.kind == terrain and not _is_seat(leaf)), -1),
    )
