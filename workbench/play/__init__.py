"""A game, and one match of it."""
