"""Matches and files for the tests of sharing."""

import json
import random
import zipfile
from pathlib import Path

import workbench as wb
from tests.sample_games import Market

VERSION_1 = Path(__file__).with_name("version-1.playtest")
MARKUP = "</script></title><script>window.ran=1</script><img src=x onerror=window.ran=1>\"'&amp;{{7*7}}"


def played(rules=Market, steps=1000, seed=1, position=None, **params):
    match, rng = wb.load(rules, **params).new(seed=seed, position=position), random.Random(0)
    while not match.over and len(match.history) < steps:
        match.apply(rng.choice(match.actions()))
    return match


def playtest_of(*things, title="Test"):
    playtest = wb.Playtest(title)
    playtest.add(*things)
    return playtest


def reopened(playtest, folder):
    return wb.Playtest.open(playtest.save(folder / "again.playtest"))


def words(match):
    return [(note.step, note.text) for note in match.notes]


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(source, target, edit):
    """A copy after `edit(contents, members)`, with sound checksums."""
    members = members_of(source)
    contents = json.loads(members["playtest.json"])
    edit(contents, members)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in {**members, "playtest.json": json.dumps(contents)}.items():
            archive.writestr(name, content)
    return target


def first(contents, kind):
    return next(item for item in contents["items"] if item["kind"] == kind)
