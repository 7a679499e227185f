"""Many games by bots: planning a run, playing it on threads or a cluster, and keeping it."""
