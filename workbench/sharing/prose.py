"""Markdown as HTML. Markup that is typed into it stays text, and nothing in it is fetched."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markdown_it.token import Token
from markupsafe import Markup

_LINKS = ("http://", "https://", "mailto:", "#")
_UNSPACED = re.compile("[ㄱ-ㆎ가-힣ぁ-ヿ一-鿿]")  # Korean, Japanese and Chinese letters
Rule = Callable[[StateInline, bool], bool]


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.strip().lower().startswith(_LINKS)


def _image_as_link(renderer: Any, tokens: Sequence[Token], index: int, *_: object) -> str:
    image = tokens[index]
    return Markup('<a href="{0}">{1}</a>').format(image.attrs["src"], image.content or image.attrs["src"])


def _before_particles(rule: Rule) -> Rule:
    """CommonMark wants a space after `**51%**`, where Korean goes straight on with a particle."""

    def tokenize(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before, after = state.src[start - 1 : start].strip(), state.src[state.pos : state.pos + 1].strip()
        for delimiter in state.delimiters[count:] if before and after and state.src[start] != "_" else ():
            delimiter.close |= bool(_UNSPACED.match(after))
            delimiter.open |= bool(_UNSPACED.match(before))
        return True

    return tokenize


_MARKDOWN = _Markdown("commonmark", {"html": False}).enable(["table", "strikethrough"])
_MARKDOWN.inline.ruler.at("emphasis", _before_particles(emphasis.tokenize))
_MARKDOWN.inline.ruler.at("strikethrough", _before_particles(strikethrough.tokenize))
_MARKDOWN.add_render_rule("image", _image_as_link)
_MARKDOWN.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table>')
_MARKDOWN.add_render_rule("table_close", lambda *_: "</table></div>")


def rendered(markdown: str) -> tuple[str, Markup]:
    """The words of its first heading, and its HTML. The highest heading becomes an h2, under the report's title."""
    first, newline, rest = markdown.partition("\n")  # a triple-quoted text is indented along with the code
    tokens = _MARKDOWN.parse(first + newline + textwrap.dedent(rest) if _all_indented(rest) else markdown)
    headings = [token for token in tokens if token.type.startswith("heading")]
    levels = sorted({token.tag for token in headings})
    for token in headings:
        token.tag = f"h{min(levels.index(token.tag) + 2, 6)}"
    first_heading = tokens[tokens.index(headings[0]) + 1].children if headings else None
    title = "".join(token.content for token in first_heading or ())
    return title, Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _all_indented(text: str) -> bool:
    return all(line.startswith(("    ", "\t")) for line in text.splitlines() if line.strip())
