import pytest

import workbench as wb


@pytest.fixture
def korean():
    wb.language("ko")
    yield
    wb.language("en")
