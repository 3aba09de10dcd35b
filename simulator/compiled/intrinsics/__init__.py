"""Operations that Numba lacks, written as LLVM instructions."""
