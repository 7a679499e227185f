"""The bots in a recipe that is kept in a file or folder, and so may be a stranger's."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbench.errors import WorkbenchError
from workbench.players.bot import LEARNED, Bot, as_bot


class BotNotAtHand(WorkbenchError):
    """What a learned bot knows is missing or cannot be read."""


def seated(bots: Any) -> list[Any]:
    """Those of a list by seat, or else the one."""
    return list(bots) if isinstance(bots, Sequence) and not isinstance(bots, str) else [bots]


def read_bot(stored: object, *, may_adapt: bool = False) -> Bot:
    """Text is never taken for a path, and no bot gets a lesson that its recipe does not spell out."""
    player = as_bot({"kind": stored} if isinstance(stored, str) else stored)
    if player.learns and not (may_adapt and player.adapts):
        raise BotNotAtHand("Its recipe has a bot that has yet to learn the game, which a saved one never has.")
    return player


def learned_in(stored: object) -> list[dict[str, Any]]:
    """The recipes of learned bots, wherever they lie in this JSON."""
    found, waiting = [], [stored]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict) and value.get("kind") == LEARNED:
            found.append(value)
        elif isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value
    return found


def files_named_in(stored: object) -> dict[str, str]:
    """Where each model is kept within a playtest or a run's folder, by its digest."""
    digests = {digest for recipe in learned_in(stored) if isinstance(digest := recipe.get("model"), str)}
    return {digest: f"bots/{digest}.bot" for digest in sorted(digests) if re.fullmatch("[0-9a-f]{20}", digest)}


def bot_files(stored: object, at_hand: Mapping[str, bytes] | None = None) -> dict[str, bytes]:
    """The content of each file that `files_named_in` gives."""
    files = {}
    for digest, name in files_named_in(stored).items():
        from workbench.bots.learned.model_file import to_bytes
        from workbench.players.model_cache import by_digest

        files[name] = (at_hand or {}).get(name) or to_bytes(by_digest(digest))
    return files


@contextlib.contextmanager
def restored(stored: object, files: Mapping[str, bytes]) -> Iterator[None]:
    """Meanwhile `read_bot` finds the models, even if the disk is too full to keep them."""
    models = []
    for digest, name in files_named_in(stored).items():
        from workbench.players.model_cache import adopt, by_digest

        try:
            models.append(adopt(files[name], name) if name in files else by_digest(digest))
        except WorkbenchError as error:
            raise BotNotAtHand(str(error) if name in files else f"Its learned bot, {name}, is missing.") from None
        if models[-1].digest != digest:
            raise BotNotAtHand(f"{name} holds another bot than the one that played.")
    yield
