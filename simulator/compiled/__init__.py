"""The compiled back end: Numba kernels over NumPy records."""
