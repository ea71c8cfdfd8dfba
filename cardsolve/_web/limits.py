"""The most that a request may ask of the server. `docs/api.md` states each."""

BODY_BYTES = 65_536
NESTING = 32  # Of arrays and objects in a body, with the body itself.
TEXT_LENGTH = 500  # Of a hand, a history or an action.
DISCARDS = 20  # To be compared in one request.
EFFORT = 4
COPIES, TARGET = 4, 12  # As in Le Truc's real game.
STRENGTHS, STAKES = 8, 5  # Of a game of its family whose win chances do not come with the package.
WAITING = 8  # Requests in one queue, behind the one that is being solved.
GAMES = 1000  # In the folder of games.
