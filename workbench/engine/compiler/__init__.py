"""Turns rules into machine code."""
