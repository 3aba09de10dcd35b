"""What CPython writes in C, written again in the Python that compiles. It only ever runs as machine code."""
