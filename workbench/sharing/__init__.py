"""The playtest file, and the HTML report made from it."""
