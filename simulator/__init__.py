"""Games, the driver that plays them, and what a run leaves behind."""
