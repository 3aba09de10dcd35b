"""What compiled games stand on: lists, dicts, numbers and calls, in terms of 64-bit words.

These modules are never run by Python. `translate/words.py` turns them into machine code, and says what they may use.
"""
