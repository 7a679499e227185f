"""All that goes into a game's box."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from workbench.engine.components import Form
from workbench.errors import WorkbenchError, brief, suggest
from workbench.messages import _, joined
from workbench.picture.artwork import images_for_print
from workbench.play.game import Game
from workbench.seeds import whole_number
from workbench.sharing.paper.bits import Bit, Gauge, Numbers, dice_rolled, markers_for, pieces_on, printable
from workbench.sharing.paper.boards import Board, Table, own_table, plain_table
from workbench.sharing.paper.designs import Basis, Design, Quantity, designs_of
from workbench.sharing.paper.faces import Face, faces_of
from workbench.sharing.paper.holders import TILE
from workbench.sharing.paper.sampling import Sample
from workbench.sharing.paper.tallies import tallies_of

MOST_COPIES = 5000


class Inventory:
    def __init__(self, game: Game, card_size: tuple[float, float]) -> None:
        self.game, self._card_size = game, card_size
        with images_for_print():
            self.sample = Sample(game)
            self._tallies = tallies_of(self.sample)
            self.designs = designs_of(self.sample, self._tallies)
            self.faces: dict[Design, Face] = faces_of(self.designs, self.sample)

    def name_of(self, design: Design) -> str:
        return self.faces[design].title

    @cached_property
    def boards(self) -> list[Board]:
        has_tiles = any(design.shape == TILE for design in self.designs)
        table = self._own if self._own and self._own.areas else self._plain
        return list(table.boards(self._card_size, has_tiles))

    @cached_property
    def gauges(self) -> list[Gauge]:
        return self._numbers.gauges()

    @cached_property
    def bits(self) -> list[Bit]:
        dice = dice_rolled(self.sample, any(not bit.markup for bit in self._pieces))
        markers = markers_for(printable(self.gauges), self.sample)
        return [*self._pieces, *dice, *self._numbers.stocks, *markers]

    def set_counts(self, counts: Mapping[str, int], *, strict: bool = True) -> None:
        """The designer's own numbers, by the names in the list of components."""
        if not isinstance(counts, Mapping):
            raise WorkbenchError(_("counts takes a dict from a name to a number, not {given}.", given=brief(counts)))
        for name, count in counts.items():
            given = Quantity(whole_number(f"counts[{name!r}]", count, 0, MOST_COPIES), Basis.GIVEN, _("As you asked."))
            designs = [design for design in self.designs if name in (design.name, self.name_of(design))]
            places = [at for at, bit in enumerate(self.bits) if bit.name == name]
            if strict and not (designs or places):
                known = dict.fromkeys([*map(self.name_of, self.designs), *(bit.name for bit in self.bits)])
                problem = _("The kit has no component called {name}.", name=brief(name))
                raise WorkbenchError(joined([problem, suggest(name, known)]))
            for design in designs:
                design.quantity = given
            for at in places:
                self.bits[at] = self.bits[at]._replace(quantity=given)

    @cached_property
    def _own(self) -> Table | None:
        return own_table(self.sample)

    @cached_property
    def _plain(self) -> Table:
        return plain_table(self.sample)

    @cached_property
    def _pieces(self) -> list[Bit]:
        """A picture may show its pieces as letters or as shading. The plain one always has counters."""
        grows = any(part.form is Form.MOSAIC for part in self.game.description.components.values())
        found = list(pieces_on(self._own, self._tallies, grows)) if self._own else []
        if not found and self._plain.areas:
            return list(pieces_on(self._plain, self._tallies, False))
        return found

    @cached_property
    def _numbers(self) -> Numbers:
        supplies = {it.supply.part.family for it in (*self.designs, *self._pieces) if it.supply}  # type: ignore[attr-defined]
        return Numbers(self.sample, [it for it in self._tallies if it.part.family not in supplies], self._own)
