"""What players do. It holds the built-in games' strategies, search, users' strategies, and seating them all."""
