"""Missions: hidden roles, votes and secret picks."""

from .rules import Missions

RULES = Missions
