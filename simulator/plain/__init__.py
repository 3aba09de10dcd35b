"""The plain back end: it plays a Python class as it is written."""
