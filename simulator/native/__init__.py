"""Compiles a designer's ordinary Python to machine code. `docs/native.md` says what compiles, and how."""
