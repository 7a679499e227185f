"""PDF files: a print-and-play kit of a game, and a playtest on pages."""
