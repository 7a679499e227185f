"""The bot that teaches itself: what it sees, its network, how it trains and how it searches."""
