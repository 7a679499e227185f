"""`python -m tests.catalogues [LANGUAGE]` brings data/locale up to date with the source, or starts another language."""

import ast
import json
import re
import sys
from pathlib import Path

from babel.messages import Catalog, pofile

from workbench import messages
from workbench.engine.glossary import KIT
from workbench.rules import Action, Event, stack
from workbench.rules.records import template_of

ROOT = Path(__file__).parent.parent
_KIT_WORDS = (
    "resolved",
    "fizzled",
    "countered",
    "hand",
    "under way",
)  # that the kit puts into a game's events and pictures
_CALL = re.compile(r"""\b_\(("(?:[^"\\]|\\.)*")""")


def messages_in_source():
    catalogue = Catalog(fuzzy=False)
    for path in sorted([*ROOT.glob("workbench/**/*.py"), *ROOT.glob("widgets/**/*.*")]):
        for context, text in _messages_in(path):
            catalogue.add(text, context=context, locations=[(path.relative_to(ROOT).as_posix(), None)])
    records = [it for it in vars(stack).values() if isinstance(it, type) and it.__module__ == stack.__name__]
    for text in (*(template_of(it) for it in records if issubclass(it, Action | Event)), *_KIT_WORDS):
        catalogue.add(text, context=KIT)
    return catalogue


def _messages_in(path):
    """Babel's own extractors lose a message that has another among its fields."""
    source = path.read_text(encoding="utf-8")
    if path.suffix != ".py":
        yield from ((None, json.loads(text)) for text in _CALL.findall(source))
    elif "games" not in path.parts and re.search(r"\b(_|[np]gettext|phrase)\(", source):
        for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
            match getattr(call.func, "id", ""), [getattr(argument, "value", None) for argument in call.args]:
                case "_", [str(text)]:
                    yield None, text
                case "ngettext", [str(singular), str(plural), _]:
                    yield None, (singular, plural)
                case "pgettext", [str(context), str(text)]:
                    yield context, text
                case "phrase", [str(text)]:
                    yield KIT, text
                case "_" | "ngettext" | "pgettext", _:
                    raise ValueError(f"{path}, line {call.lineno}: a message must be a plain text in quotes")


def read(language):
    with (messages.CATALOGUES / f"{language}.po").open("rb") as file:
        return pofile.read_po(file)


def write(language, catalogue):
    with (messages.CATALOGUES / f"{language}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=120, include_lineno=False, ignore_obsolete=True)


def brought_up_to_date(language):
    catalogue = read(language) if language in messages.languages() else Catalog(language, fuzzy=False)
    catalogue.update(messages_in_source(), no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


if __name__ == "__main__":
    for language in sys.argv[1:] or messages.languages()[1:]:
        write(language, brought_up_to_date(language))
