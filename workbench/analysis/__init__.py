"""Questions put to a game. Each gives a `Result`."""
