#!/bin/sh
# A strategy with no code: weights over the features that `steelyard games corvus` lists.
steelyard simulate corvus --games 200 --strategy defenders=heuristic,material=2,king_distance=-1
