"""Loading a user's strategy, and hosting it at each back end."""
