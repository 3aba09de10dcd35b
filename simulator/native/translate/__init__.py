"""The translator from Python functions to LLVM IR, a step to a file."""
