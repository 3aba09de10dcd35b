"""The commands that give no estimates: verify, replay, show, perft, new and games."""
