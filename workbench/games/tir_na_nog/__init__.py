"""Tír na nÓg (티르 나 노그): a hobbyist's turn structure, with our least rules and cards around it."""

from workbench.games.tir_na_nog.rules import TirNaNog

RULES = TirNaNog
