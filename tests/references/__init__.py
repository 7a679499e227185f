"""Known strategies and exact measures for the shipped games, to hold bots against."""
