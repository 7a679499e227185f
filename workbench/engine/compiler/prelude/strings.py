"""Texts that are taken apart, or made from collections."""

from __future__ import annotations

from typing import Any


def letters(text: str) -> Any:
    return [text[index] for index in range(len(text))]


def join(between: str, items: Any) -> str:
    made = ""
    for index, item in enumerate(list(items)):
        made = made + between + item if index else made + item
    return made


def of_collection(items: Any) -> str:
    if isinstance(items, dict):
        return "{" + ", ".join([repr(key) + ": " + repr(value) for key, value in items.items()]) + "}"
    inside = ", ".join([repr(item) for item in items])
    return "[" + inside + "]" if isinstance(items, list) else "(" + inside + (",)" if len(items) == 1 else ")")
