"""What each card and option is worth, and the value that brings one into line."""
