"""A game between the user and a bot, which the terminal and the browser both play."""
