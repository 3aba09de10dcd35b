"""What questions return, and opening it again from a folder."""
