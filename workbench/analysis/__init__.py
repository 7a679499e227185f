"""Questions put to a game: compare, sweep, sensitivity, diagnose and balance."""
