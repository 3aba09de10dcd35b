"""The strategies of each built-in game, in a folder of its name that has a `ROSTER`."""
