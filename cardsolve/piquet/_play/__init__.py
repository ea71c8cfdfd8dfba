"""Playing Piquet in any form: bots, matches, reviews, and a game against the user.

Only the search differs between two players and several. `several` has the public names for three
and four, and each other module has those for two beside the code that all forms share.
"""
