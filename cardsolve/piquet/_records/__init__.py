"""Piquet in words, for two, three or four players: records, and what a player is told.

A record is read in two stages, and `record` runs both.

1. From text to entries. `header` takes the lines that are for the whole record, and `score_sheets`
   any sheet at its top. `parsing` and `sentences` cut each other line into clauses. `sections` then
   groups those by deal, and settles whose they are, with `subjects` and `dialogue`.
2. From entries to a deal. `replay` takes each turn through the rules, with what `dealing` and
   `declaring` make of the entries. In a record of one hand, `unseen` tracks the other cards.

Each step is given the `Form`. With one opponent more goes without saying, such as who "he" is and
who answers a call. The places that allow for that test `form.seats == 2`, and say why.

`writing` writes a record. `commentary` and `position` speak to a player.
"""
