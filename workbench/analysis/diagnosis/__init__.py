"""What is wrong with a game: the bots that are asked, the games that they play, and the checks made of those."""
