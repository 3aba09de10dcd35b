"""Figures, names and commands as text, and tables for a terminal."""
