"""Tabletop Workbench: write a game's rules once, then play, tune and chart it."""
