"""What players do. Each game has a folder here, with its families and its presets."""
