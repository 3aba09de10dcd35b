"""Pages, and the viewer of single games."""
