"""`wb.language`: choosing the language that is shown."""

from __future__ import annotations

import contextlib
import os
import re

from workbench import messages
from workbench.errors import WorkbenchError, brief, listing, notify
from workbench.messages import _

VARIABLE = "WORKBENCH_LANGUAGE"


def language(name: str | None = None) -> str:
    """Show the table, the tuner, charts, findings, reports and errors in "en" or "ko". Returns the language in use."""
    if name is not None:
        messages.choose(code_of(name))
    return messages.spoken()


def speaking(name: str | None) -> contextlib.AbstractContextManager[None]:
    """For an option `language=`, where None means the language in use."""
    return messages.speaking(messages.spoken() if name is None else code_of(name))


def code_of(name: object) -> str:
    """It also takes "ko-KR", "Korean" and "한국어"."""
    known = messages.languages()
    if isinstance(name, str):
        if (code := re.split(r"[-_.]", name.strip().casefold())[0]) in known:
            return code
        from babel import Locale

        for each in map(Locale.parse, known):
            if code in (str(each.english_name).casefold(), str(each.display_name).casefold()):
                return str(each)
    raise WorkbenchError(_("There is no language {name}. Choose from {known}.", name=brief(name), known=listing(known)))


def choose_from_environment() -> None:
    try:
        language(os.environ.get(VARIABLE) or None)
    except WorkbenchError as error:
        notify(f"{VARIABLE}: {error}")
