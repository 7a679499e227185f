"""Games, matches and runs of many games."""
