"""A PNG is lettered with this machine's fonts. One that is missing must not pass as a row of empty boxes."""

from __future__ import annotations

import functools
import html
import re
import unicodedata
import warnings

from workbench.errors import WorkbenchError, listing
from workbench.messages import _
from workbench.picture.shapes import FONT

_IN_NO_FONT = "\U0010fffd"
_MOST_PROBES = 100


def check_fonts(markup: str) -> None:
    """Refuses SVG with words that cannot be drawn here, and warns of lone symbols."""
    shown = html.unescape("".join(re.findall(r"<(?:text|tspan)\b[^>]*>([^<]*)", markup)))
    samples: dict[str, str] = {}  # one letter stands for its script, and each symbol for itself
    for letter in dict.fromkeys(shown):
        if not letter.isascii() and unicodedata.category(letter)[0] in "LNPS":
            samples.setdefault(unicodedata.name(letter, letter).split()[0] if letter.isalpha() else letter, letter)
    missing = [letter for letter in list(samples.values())[:_MOST_PROBES] if _drawn(letter) == _drawn(_IN_NO_FONT)]
    problem = _(
        "No font on this machine has {letters}, so a PNG shows empty boxes. Save it as .svg, which uses "
        "the reader's fonts, or install a font and restart the kernel",
        letters=listing(missing),
    )
    if any(map(str.isalpha, missing)):
        raise WorkbenchError(
            _("{problem} (for Korean on Debian or Ubuntu: apt install fonts-noto-cjk).", problem=problem)
        )
    if missing:
        warnings.warn(f"{problem}.", stacklevel=2)


@functools.cache
def _drawn(letter: str) -> bytes:
    import vl_convert

    text = f'<text x="4" y="24" font-size="24" font-family="{FONT}">{letter}</text>'
    return vl_convert.svg_to_png(f'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="32">{text}</svg>')
