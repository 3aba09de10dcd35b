"""Players that learn a plain game by playing it: what they see, how they choose, and a step of training."""
