"""Runs the examples of a page of the manual."""

import contextlib
import functools
import re
import sys
import types
from pathlib import Path
from unittest import mock

import workbench as wb
from workbench.engine.sources import remember

ROOT = Path(__file__).parent.parent


def examples_in(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@contextlib.contextmanager
def examples_run(page, shortened):
    """Gives their names, and as `results` what each of the `shortened` functions last gave with its extra options."""
    module = types.ModuleType("example")
    module.results = {}

    def call(name, function, *arguments, **options):
        module.results[name] = function(*arguments, **options | shortened[name])
        return module.results[name]

    with contextlib.ExitStack() as stack:
        sys.modules[module.__name__] = module
        stack.callback(sys.modules.pop, module.__name__)
        stack.callback(wb.language, wb.language())
        for name in shortened:
            stack.enter_context(mock.patch.object(wb, name, functools.partial(call, name, getattr(wb, name))))
        for number, example in enumerate(examples_in(page), 1):
            remember(name := f"{name_of(page)}, example {number}", example)
            exec(compile(example, name, "exec"), vars(module))
        yield module
