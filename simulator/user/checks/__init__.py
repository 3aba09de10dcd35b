"""Experiments on a plain game, to find faults that would spoil its figures without stopping it."""
