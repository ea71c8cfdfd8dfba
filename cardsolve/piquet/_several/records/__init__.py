"""Records of Normand and Voleur, and what a player is told. `lines` reads a record's text."""
