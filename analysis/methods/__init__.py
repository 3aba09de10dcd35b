"""The workings of a question, where they are too long for its own module."""
