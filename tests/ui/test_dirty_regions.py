from workbench.picture import Box, Token
from workbench.ui.dirty_regions import Layer, patches, touches

BOARD, RED, BLUE, MOVED = map(
    Layer.of, [Box(0, 0, 400, 400), Token(50, 50, "red"), Token(55, 50, "blue"), Token(300, 50, "blue")]
)


def test_only_where_a_piece_left_and_arrived_is_painted():
    areas = patches([BOARD, RED, BLUE], [BOARD, RED, MOVED])
    assert [area.centre for area in areas] == [(55, 50), (300, 50)]
    assert touches(RED.reach, areas) and not touches(Token(150, 50).area, areas)
    assert patches([BOARD, RED], [BOARD, RED]) == []


def test_pieces_that_change_places_in_the_stack_are_painted_afresh():
    assert patches([BOARD, RED, BLUE], [BOARD, BLUE, RED]) is None
