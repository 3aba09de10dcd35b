"""Questions become runs, and runs become tables."""
