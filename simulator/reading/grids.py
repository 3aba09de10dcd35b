"""Part of the reading of tables."""
