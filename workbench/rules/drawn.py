"""`Grid`, `Track` and `PlayingCard` name both a part of the rules and a piece of a picture.

A notebook may import both in any order, so each name is one class, which gives a piece when it is called like one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

PIECES: dict[type, type] = {}  # by the class of the rules. Importing the pictures fills it


class AlsoDrawn(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return super().__instancecheck__(instance) or type(instance) is PIECES.get(cls)

    if not TYPE_CHECKING:

        def __call__(cls, *arguments, **options):
            is_piece = cls in PIECES and (len(arguments) > 2 or not options.keys() <= {"rank", "suit"})
            return PIECES[cls](*arguments, **options) if is_piece else super().__call__(*arguments, **options)
