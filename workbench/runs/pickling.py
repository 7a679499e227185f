"""Packs a plan for another process, with rules and bots that exist only in a notebook or a local file."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import inspect
import io
import linecache
import marshal
import pickle
import re
import sys
import threading
import types
from collections.abc import Iterator
from importlib import metadata
from typing import Any

from workbench.engine.sources import remember
from workbench.errors import WorkbenchError
from workbench.play.game import load
from workbench.rules.components import add_to_scope
from workbench.runs.plan import Plan

_LOCK = threading.Lock()


def pack(plan: Plan) -> bytes:
    try:
        import cloudpickle
    except ImportError:
        raise WorkbenchError("executor= needs Dask: pip install distributed.") from None

    blueprint = plan.variant.blueprint
    reached = [*blueprint.reach.definitions, *(player.kind for player in plan.bots)]
    own = [
        value
        for value in reached
        if isinstance(value, type | types.FunctionType)
        and not blueprint.reach.is_library(value.__module__)
        and not (value.__module__ or "").startswith("workbench.games.")
    ]
    files = {value.__code__.co_filename for value in own if isinstance(value, types.FunctionType)}
    sources = {file: "".join(linecache.getlines(file)) for file in files}
    options = {field.name: getattr(plan, field.name) for field in dataclasses.fields(plan)}
    del options["game"], options["variant"]
    modules = {sys.modules[name] for value in own if (name := value.__module__) in sys.modules and name != "__main__"}
    try:
        with _LOCK, blueprint.reach.as_loaded(), _by_value(cloudpickle, modules):
            scopes = [(value, names) for value in own if (names := _names_in_annotations(value))]
            content = _dumps(cloudpickle, (blueprint.rules, plan.game.changes, options, scopes))
    except (pickle.PicklingError, TypeError) as error:
        raise WorkbenchError(f"The rules or a bot use something that cannot be sent to a cluster: {error}.") from None
    return pickle.dumps((_versions(), sources, content))


@functools.lru_cache(maxsize=4)
def unpack(packed: bytes) -> Plan:
    versions, sources, content = pickle.loads(packed)
    if versions != _versions():
        raise WorkbenchError(f"A worker has {_versions()}, but this computer has {versions}. Install the same on both.")
    with _LOCK:
        for file, text in sources.items():
            remember(file, text)
        rules, changes, options, scopes = pickle.loads(content)
        for value, names in scopes:
            if isinstance(value, type):
                add_to_scope(value, names)
            else:
                value.__globals__.update(names)
        game = load(rules, **changes)
        return Plan(game, game.variant, **options)


def _dumps(cloudpickle: Any, content: object) -> bytes:
    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            if isinstance(value, types.CodeType):  # cloudpickle drops its file's name, which leads to its source
                return marshal.loads, (marshal.dumps(value),)
            return super().reducer_override(value)

    Pickler(buffer := io.BytesIO()).dump(content)
    return buffer.getvalue()


@functools.cache
def _versions() -> str:
    return f"Python {sys.version_info[0]}.{sys.version_info[1]}, workbench {metadata.version('tabletop-workbench')}"


def _names_in_annotations(value: Any) -> dict[str, Any]:
    """Pickling takes along the globals that code uses, but not those named only in annotations written as text."""
    space = getattr(value, "__globals__", None) or getattr(sys.modules.get(value.__module__), "__dict__", {})
    texts = (
        hint if isinstance(hint, str) else " ".join(re.findall(r"'(.*?)'", repr(hint)))
        for hint in inspect.get_annotations(value).values()
    )
    return {name: space[name] for text in texts for name in re.findall(r"[^\W\d]\w*", text) if name in space}


@contextlib.contextmanager
def _by_value(cloudpickle: Any, modules: set[types.ModuleType]) -> Iterator[None]:
    added = [module for module in modules if module.__name__ not in cloudpickle.list_registry_pickle_by_value()]
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)
