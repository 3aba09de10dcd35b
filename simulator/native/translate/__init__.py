"""From Python's syntax tree to LLVM's language. `functions.translate` is the way in."""
