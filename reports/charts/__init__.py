"""Charts, as matplotlib figures."""
