"""Runs rules: state layout, positions, hiding, and the two speeds."""
