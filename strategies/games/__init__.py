"""The strategies of the built-in games. Each game has a package here, which lists its strategies in `ROSTER`."""
