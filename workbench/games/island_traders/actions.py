from workbench.rules import Action, Corner, Edge, Event

from .pieces import Good


class Road(Action):
    edge: Edge


class Village(Action):
    corner: Corner


class Town(Action):
    corner: Corner


class Exchange(Action, text="exchange {give} for {take}"):
    give: Good
    take: Good


class Offer(Action, text="offer {give} for {take}"):
    give: Good
    take: Good


class Accept(Action): ...


class Decline(Action): ...


class EndTurn(Action): ...


class Rolled(Event, text="seat {player} rolls {number}"):
    player: int
    number: int
