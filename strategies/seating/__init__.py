"""From what a user writes, such as `farmer=expert`, to players in seats."""
