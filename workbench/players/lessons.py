"""Which lesson a game calls for, and giving it: once, where it can be watched and stopped."""

from __future__ import annotations

import contextlib
import hashlib
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench.bots.tastes import Taste
from workbench.engine import compiler
from workbench.engine.blueprint import Variant
from workbench.engine.compiler import NativeGame, NotCompilable
from workbench.engine.description import description_of
from workbench.engine.kernels import Words
from workbench.errors import WorkbenchError, brief
from workbench.messages import _
from workbench.players import machine_code
from workbench.progress import is_watched

if TYPE_CHECKING:
    from workbench.bots.learned.model import Lesson, Model
    from workbench.bots.learned.teaching import Teacher

LEAST_EFFORT, MOST_EFFORT = 0.0001, 1000
_ADAPTING, _RESIZING = 0.08, 0.3  # the share of the effort that a change takes: of a value, and of the table or board
_LAST_MEASURES = 2  # seconds that an interrupted lesson may take for its chart
_one_at_a_time = threading.Lock()


class Supervision(NamedTuple):
    workers: int | None = None
    progress: bool = False  # whether to show a bar
    halt: Words | None = None  # another thread sets its one word to give the lesson up
    report: Callable[[float], None] | None = None  # is told the share that is done, many times a second


UNWATCHED = Supervision()


class GivenUp(Exception):
    """The lesson was not finished, because `halt` was set."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C came during a lesson. What it had learned is kept."""

    model: Model


def checked_effort(effort: object, name: str = "effort") -> float:
    if isinstance(effort, bool) or not isinstance(effort, int | float) or not LEAST_EFFORT <= effort <= MOST_EFFORT:
        raise WorkbenchError(
            _(
                "{name} cannot be {effort}: it takes a number from {least_effort} to {most_effort:,}. An effort "
                "of 1 takes up to a minute.",
                name=name,
                effort=brief(effort),
                least_effort=LEAST_EFFORT,
                most_effort=MOST_EFFORT,
            )
        )
    return float(effort)


def usual_effort() -> float:
    text = os.environ.get("WORKBENCH_EFFORT") or "1"
    try:
        return checked_effort(float(text), "WORKBENCH_EFFORT")
    except ValueError:
        return checked_effort(text, "WORKBENCH_EFFORT")


def learnable(variant: Variant) -> NativeGame:
    try:
        return compiler.compiled(variant)
    except NotCompilable as reason:
        raise WorkbenchError(
            _(
                "A bot cannot learn {title}: it needs millions of moves, and the rules do not compile because of "
                '{reason}. Until that is mended, the bots "greedy" and "mcts" still play it.',
                title=variant.blueprint.title,
                reason=reason,
            )
        ) from None


def known_model(variant: Variant, effort: float = 0) -> Model | None:
    """The best taught for these very parameters, if any has had so much effort."""
    wanted = _lesson_for(variant, 0, effort)
    return _best_kept(
        variant,
        lambda kept: kept.params == wanted.params and kept.is_finished and is_enough(kept, effort),
        lambda kept: (-kept.effort, kept.seed),
    )


def nearest_model(variant: Variant, effort: float = 0) -> Model | None:
    """Of the same rules. One that has had so much effort comes before any that has not."""
    wanted = _lesson_for(variant, 0, effort)
    return _best_kept(
        variant,
        lambda kept: True,
        lambda kept: (
            -min(kept.total_effort * 1.001, effort),
            kept.sizes != wanted.sizes,
            _distance(kept, wanted),
            -kept.effort,
        ),
    )


def model_for(variant: Variant, effort: float, supervision: Supervision) -> Model:
    """What the name "learned" means for this game: the bot that it has, or else one that goes on from the nearest."""
    if known := known_model(variant, effort):
        return known
    with _turn_to_teach(supervision):
        if known := known_model(variant, effort):
            return known
        start = nearest_model(variant, effort)
        if start:
            effort = max(effort - start.lesson.total_effort, effort * adapting_share(start, [variant]))
        return teach(variant, 0, effort, start, supervision)


def was_taught(model: Model, variant: Variant) -> bool:
    """Whether its last lesson was in these very rules and parameters."""
    wanted = _lesson_for(variant, 0, 0)
    return (model.lesson.fingerprint, model.lesson.params) == (wanted.fingerprint, wanted.params)


def adapting_share(start: Model, variants: list[Variant]) -> float:
    return _ADAPTING if all(_sizes(variant) == start.lesson.sizes for variant in variants) else _RESIZING


def teach(
    variant: Variant,
    seed: int,
    effort: float,
    start: Model | None,
    supervision: Supervision,
    aside: bool = False,
    sparring: tuple[Taste, ...] | None = None,
) -> Model:
    """The same lesson always gives the same model, so it is given once. One set `aside` never becomes "learned".

    With `sparring` tastes, it learns to play one seat with those among bots like `start`.
    """
    from workbench.bots.learned import responding, training
    from workbench.bots.learned.teaching import Teacher
    from workbench.players import model_cache

    lesson = _lesson_for(variant, seed, effort)
    key = _digest(lesson, start and start.digest, sparring, training.KERNELS.digest())
    shelf = model_cache.ASIDE if aside else lesson.fingerprint
    if kept := model_cache.by_key(shelf, key) or model_cache.by_key(lesson.fingerprint, key):
        return kept
    training.KERNELS.load()
    native = learnable(variant)
    responding.KERNELS.load()  # it will be wanted next, and a compile leaves the other core idle
    machine_code.await_kernels(training.KERNELS, _("the learner"))
    teacher, is_interrupted = Teacher(variant, native, lesson, start, sparring), False
    with ThreadPoolExecutor(1, "workbench-teacher") as pool:
        teaching = pool.submit(teacher.teach, supervision.workers or machine_code.cores())
        try:
            _watch(teacher, lambda: bool(wait([teaching], machine_code.PATIENCE).done), lesson, supervision)
        except KeyboardInterrupt:
            is_interrupted, teacher.halt[0] = True, 1
            with contextlib.suppress(KeyboardInterrupt):
                wait([teaching], _LAST_MEASURES)
        finally:
            teacher.halt[0] = teacher.halt_measuring[0] = 1
    if not is_interrupted:
        return model_cache.keep(teaching.result(), shelf, key)
    interrupt = Interrupted()
    interrupt.model = model_cache.keep(teaching.result(), shelf)
    raise interrupt


def _watch(teacher: Teacher, is_over: Callable[[], bool], lesson: Lesson, supervision: Supervision) -> None:
    from tqdm.auto import tqdm

    shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    is_shown = supervision.progress and is_watched() and threading.current_thread() is threading.main_thread()
    with tqdm(
        desc=_("Learning {title}", title=lesson.title),
        total=1,
        leave=False,
        bar_format=shape,
        delay=0.5,
        disable=not is_shown,
    ) as bar:
        while not is_over():
            if supervision.halt and supervision.halt[0]:
                raise GivenUp
            if supervision.report:
                supervision.report(teacher.done)
            bar.set_postfix_str(_("{games:,} games against itself", games=teacher.games), refresh=False)
            bar.update(teacher.done - bar.n)
        bar.n = 1  # in a notebook, a bar that stops short stays behind, in red


@contextlib.contextmanager
def _turn_to_teach(supervision: Supervision) -> Iterator[None]:
    """A table and a tuner may ask for the same bot at once."""
    while not _one_at_a_time.acquire(timeout=machine_code.PATIENCE):
        if supervision.halt and supervision.halt[0]:
            raise GivenUp
    try:
        yield
    finally:
        _one_at_a_time.release()


def _best_kept(variant: Variant, fits: Callable[[Lesson], bool], rank: Callable[[Lesson], Any]) -> Model | None:
    from workbench.players import model_cache

    lessons = model_cache.lessons_of(variant.blueprint.fingerprint)
    paths = sorted((path for path in lessons if fits(lessons[path])), key=lambda path: rank(lessons[path]))
    return next(filter(None, map(model_cache.at, paths)), None)


def is_enough(lesson: Lesson, effort: float) -> bool:
    return lesson.total_effort * 1.001 >= effort


def _lesson_for(variant: Variant, seed: int, effort: float) -> Lesson:
    from workbench.bots.learned.model import Lesson

    params = {
        name: [_digest(row) for row in value.rows()]
        if hasattr(value, "rows")
        else list(value)
        if isinstance(value, tuple)
        else value
        for name, value in variant.values.items()
    }
    blueprint = variant.blueprint
    return Lesson(
        blueprint.title, blueprint.rules.__name__, blueprint.fingerprint, params, _sizes(variant), seed, effort
    )


def _sizes(variant: Variant) -> list[int]:
    parts = description_of(variant).root.walk()
    return [variant.seats, *(side for part in parts if len(part.size) == 2 for side in part.size)]


def _distance(one: Lesson, other: Lesson) -> float:
    """Up to 1 for each parameter, item of a tuple or row of a table."""

    def between(first: Any, second: Any) -> float:
        if isinstance(first, list) and isinstance(second, list):
            return sum(map(between, first, second)) + abs(len(first) - len(second))
        if first != second and isinstance(first, int | float) and isinstance(second, int | float):
            return abs(first - second) / (abs(first) + abs(second))
        return float(first != second)

    return sum(between(one.params.get(name), value) for name, value in other.params.items())


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode(errors="surrogatepass")).hexdigest()[:12]
