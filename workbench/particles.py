"""Korean particles, whose form follows the last sound of the word before them.

A translation writes both forms after a field, as in "{card}을(를)", and one is picked once the field is filled in.
"""

from __future__ import annotations

import re
import unicodedata
from enum import Enum


class Sound(Enum):
    VOWEL = "vowel"
    RIEUL = "ㄹ"
    CONSONANT = "any other consonant"


_AFTER_CONSONANT_AND_VOWEL = {
    **{f"{one}({other})": (one, other) for one, other in ("을를", "이가", "은는", "과와")},
    **{f"{other}({one})": (one, other) for one, other in ("을를", "이가", "은는", "과와")},
    "(이)": ("이", ""),
    "(으)": ("으", ""),
}
_PARTICLE = re.compile(rf"""(["'”’`*)\]]*)({"|".join(map(re.escape, _AFTER_CONSONANT_AND_VOWEL))})""")
_UNSPOKEN_END = re.compile(r"(?:(?<=\S) ?\([^()]*\)|[^\w%])+\Z")  # a particle agrees with the word before brackets
_FIRST_SYLLABLE, _SYLLABLES, _FINALS, _RIEUL = 0xAC00, 11172, 28, 8
_SPOKEN = dict(zip("0123456789%", "영일이삼사오육칠팔구트", strict=True))  # tens and hundreds end as 영 does
_ENGLISH = (  # by spelling, so only where it is all but sure
    (r"(?:l|L|le|(?<![a-z])R)\Z", Sound.RIEUL),
    (r"(?:[mnMN]|ng|[aeiou][mn]e|ck|(?<![aeiou])[aeiou][pt])\Z", Sound.CONSONANT),
    (r"(?:[A-Z]|[aiouyrsxzhfvwd]|[^kp]e|[a-z]{2}t)\Z", Sound.VOWEL),
)


def fit_particle(word: str, rest: str) -> str:
    """`rest`, with the particle that opens it in the form that suits `word`. If that is unknown, both forms stay."""
    if rest.isascii() or not (found := _PARTICLE.match(rest)) or not (sound := last_sound(word)):
        return rest
    is_open = sound is Sound.VOWEL or (sound is Sound.RIEUL and found[2] == "(으)")
    return found[1] + _AFTER_CONSONANT_AND_VOWEL[found[2]][is_open] + rest[found.end() :]


def last_sound(word: str) -> Sound | None:
    word = _UNSPOKEN_END.sub("", unicodedata.normalize("NFC", word[-80:]))
    syllable = ord(_SPOKEN.get(word[-1:], word[-1:] or " ")) - _FIRST_SYLLABLE
    if 0 <= syllable < _SYLLABLES:
        return {0: Sound.VOWEL, _RIEUL: Sound.RIEUL}.get(syllable % _FINALS, Sound.CONSONANT)
    return next((sound for ending, sound in _ENGLISH if re.search(ending, word)), None)
