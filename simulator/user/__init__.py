"""Loading a designer's Python file, and making a game of it."""
