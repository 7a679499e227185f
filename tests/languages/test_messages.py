"""Choosing a language, the catalogues, and Korean particles."""

import os
import re
import string
import subprocess
import sys

import pytest

import workbench as wb
from tests import catalogues
from workbench import messages
from workbench.cli import main
from workbench.messages import fill


def fields_in(text):
    return {(name, form) for _, name, form, _ in string.Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("language", messages.languages()[1:])
def test_every_message_has_a_translation_with_its_fields(language):
    wanted, found, wrong = catalogues.messages_in_source(), catalogues.read(language), []
    for message in filter(lambda message: message.id, wanted):
        source = message.id[-1] if message.pluralizable else message.id
        entry = found.get(message.id, message.context)
        texts = [] if entry is None else entry.string if message.pluralizable else [entry.string]
        if not texts or not all(text and fields_in(text) == fields_in(source) for text in texts):
            wrong.append(source)
        elif any(name.endswith(".js") for name, _ in message.locations):
            # The front end is sent only what the catalogue places there, and picks no particles.
            assert {name for name, _ in message.locations} == {name for name, _ in entry.locations}, source
            assert not re.search(r"\}[을이은과]?\([를가는와으이]\)", entry.string), source
    assert wrong == [], "Run python -m tests.catalogues, and translate these"
    assert len(found) == len(wanted)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("검", "검을 검이 검은 검과 검으로 검이라고"),
        ("방패", "방패를 방패가 방패는 방패와 방패로 방패라고"),
        ("활", "활을 활이 활은 활과 활로 활이라고"),
        ("10", "10을 10이 10은 10과 10으로 10이라고"),  # 십
        ("7", "7을 7이 7은 7과 7로 7이라고"),  # 칠
        ("2", "2를 2가 2는 2와 2로 2라고"),  # 이
        ("3%", "3%를 3%가 3%는 3%와 3%로 3%라고"),  # 퍼센트
        ("'검'", "'검'을 '검'이 '검'은 '검'과 '검'으로 '검'이라고"),
        ("3(2~4)", "3(2~4)을 3(2~4)이 3(2~4)은 3(2~4)과 3(2~4)으로 3(2~4)이라고"),
        ("King", "King을 King이 King은 King과 King으로 King이라고"),
        ("Hall", "Hall을 Hall이 Hall은 Hall과 Hall로 Hall이라고"),
        ("Penny", "Penny를 Penny가 Penny는 Penny와 Penny로 Penny라고"),
        ("★", "★을(를) ★이(가) ★은(는) ★과(와) ★(으)로 ★(이)라고"),
    ],
)
def test_particles_follow_the_last_sound(word, expected):
    assert fill("{it}을(를) {it}이(가) {it}은(는) {it}과(와) {it}(으)로 {it}(이)라고", {"it": word}) == expected


@pytest.mark.parametrize("name", ["ko", "KO", " ko-KR", "ko_KR.UTF-8", "Korean", "한국어"])
def test_a_language_is_known_by_any_of_its_names(name):
    try:
        assert wb.language(name) == wb.language() == "ko"
    finally:
        assert wb.language("English") == "en"


@pytest.mark.parametrize("name", ["xx", "", 3, "../ko"])
def test_an_unknown_language_changes_nothing(name):
    with pytest.raises(wb.WorkbenchError, match="Choose from 'en', 'ko'"):
        wb.language(name)
    assert wb.language() == "en"


def test_the_environment_and_the_command_line_choose_it(capsys, monkeypatch):
    program = "import workbench as wb; print(wb.language())"
    for value, printed in (("ko", "ko"), ("klingon", "en")):
        environment = {**os.environ, "WORKBENCH_LANGUAGE": value}
        done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
        assert (done.stdout.strip(), "klingon" in done.stderr) == (printed, value != "ko")
    monkeypatch.setenv("WORKBENCH_LANGUAGE", "")
    try:
        assert main(["simulate", "pig", "--set", "gaol=3", "--language", "ko"]) == 2
    finally:
        wb.language("en")
    assert "'gaol'이라는 설정값이 없습니다. 혹시 'goal'인가요?" in capsys.readouterr().err


def test_common_errors_are_korean(korean, tmp_path):
    sheet = tmp_path / "cards.csv"
    sheet.write_text("name,type,cost,attack,health,text\nWolf,unit,many,1,1,\n")
    for mistake, expected in (
        (lambda: wb.load("pgi"), "'pgi'라는 게임이 없습니다. 혹시 'pig'인가요?"),
        (lambda: wb.load("pig", goal=0), "goal에는 1부터 1000까지의 정수를 넣어야 합니다. 받은 값: 0"),
        (lambda: wb.load("pig").new(0).apply("fly"), "'fly'는 지금 둘 수 없습니다."),
        (lambda: wb.load("tir-na-nog", cards=sheet), "2행 cost 열: 'many'는 숫자가 아닙니다."),
    ):
        with pytest.raises(wb.WorkbenchError, match=re.escape(expected)):
            mistake()
