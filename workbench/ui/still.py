"""A widget's stand-in for readers with no kernel.

It is an output of its own, because a trusted notebook ignores the fallback inside a widget's output.
The widget's script hides it with `coverStill` (widgets/page.js) once the kernel has answered.
"""

from __future__ import annotations

import secrets

from IPython.display import DisplayHandle
from IPython.display import display as _display
from ipywidgets import Widget

from workbench.messages import _

_VIEW = "application/vnd.jupyter.widget-view+json"

# Only a trusted notebook keeps this, and only there does a widget with no kernel show as an error.
_NO_ERROR = (
    "<style>.jp-OutputArea-child:has(.wb-still)+.jp-OutputArea-child:has(.jupyter-widgets):not(:has(.wb-root))"
    "{display:none}</style>"
)


class Still:
    def __init__(self) -> None:
        self.name = f"wb-still-{secrets.token_hex(6)}"
        self._handle: DisplayHandle | None = None
        self._html = ""

    def display(self, widget: Widget, html: str, text: str) -> None:
        """Show `html` (or `text`, in a terminal), and then the widget."""
        self._html = html
        self._handle = _display(self._bundle(html, text), raw=True, display_id=True)  # type: ignore[no-untyped-call]
        live = {_VIEW: widget._repr_mimebundle_()[_VIEW], "text/plain": ""}
        _display(live, raw=True)  # type: ignore[no-untyped-call]

    def update(self, html: str, text: str) -> dict[str, str]:
        """Replace the picture in the latest cell to show it, so that the notebook saves what was last on show.

        A page that was reloaded ignores this, so the output is also returned, for `renewStill` to put in place.
        """
        if self._handle and html != self._html:
            self._html = html
            self._handle.update(self._bundle(html, text), raw=True)  # type: ignore[no-untyped-call]
        return self._bundle(html, text)

    def _bundle(self, html: str, text: str) -> dict[str, str]:
        invitation = _("A still picture. Run the cell to bring it to life.")
        markup = f'<div class="wb-still {self.name}">{html}<p><i>{invitation}</i></p></div>{_NO_ERROR}'
        return {"text/html": markup, "text/plain": text}
