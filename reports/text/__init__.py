"""Figures and commands in words, and what a terminal shows."""
