"""Stand-ins for what CPython has in C. They are plain Python, and are translated like a designer's own code.

Python never runs them, except for those marked `in_python` or `looked_up`.
"""
