"""Tables become charts, pages and terminal text."""
