"""OpenSpiel's games, played by the plain back end. Nothing imports `pyspiel` until such a game is asked for."""

PREFIX = "openspiel:"
