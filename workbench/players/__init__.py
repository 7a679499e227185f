"""Bots as users name them, and the lessons that a learned one needs."""
