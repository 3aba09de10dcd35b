"""The lowest layer: the games, the back ends that play them, and the storage of their results."""
