import workbench as wb
from workbench.rules import Action, Record, Rules, Zone, zone


class Dish(Record):
    name: str
    kind: str


class Guest(Record, text="{name}"):
    name: str
    hunger: int


class Wait(Action):
    pass


class Supper(Rules):
    dishes: Zone[Dish] = zone(2)
    guests: Zone[Guest] = zone(1)

    def setup(self):
        self.dishes.append(Dish("Barley tea", "drink"))
        self.dishes.append(Dish("호떡", "food"))
        self.guests.append(Guest("Fox", 3))

    async def turn(self):
        await self.choose(0, Wait())
        self.end(0)


def test_a_view_gives_all_records_of_a_kind_in_one_form():
    view = wb.load(Supper).new(seed=0).view(0)
    assert view["dishes"] == ["Barley tea drink", "호떡 food"]
    assert view["guests"] == [{"name": "Fox", "hunger": 3}]


def test_a_position_spells_out_what_could_be_misread_and_loads_back():
    position = wb.load(Supper).new(seed=0).position()
    assert position["dishes"] == [{"name": "Barley tea", "kind": "drink"}, "호떡 food"]
    assert wb.load(Supper).new(position=position).position() == position
