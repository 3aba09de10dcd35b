"""A designer's table of cards: as a game uses it, and as a rule whose cells can be changed."""
