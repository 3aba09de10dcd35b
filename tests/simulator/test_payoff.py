from fractions import Fraction

import numpy as np
import pytest

from steelyard.simulator.compiled.jit import routine
from steelyard.simulator.payoff import mask_of, payoff, seats_in
from steelyard.strategies.search.rewards import final_reward


@routine
def in_a_kernel(winners, seat, seats):
    return final_reward(winners, seat, seats)


@pytest.mark.parametrize("seats", [2, 3, 5])
def test_winners_split_one_win_evenly_in_numbers_fractions_arrays_and_kernels(seats):
    masks = np.arange(1 << seats, dtype=np.int32)
    for seat in range(seats):
        truth = [Fraction(1, mask.bit_count()) if seat in seats_in(mask) else 0 for mask in masks.tolist()]
        assert [payoff(mask, seat, seats, Fraction(1)) for mask in masks.tolist()] == truth
        assert [payoff(mask, seat, seats) for mask in masks.tolist()] == list(map(float, truth))
        assert payoff(masks, seat, seats).tolist() == list(map(float, truth))
        assert [in_a_kernel(mask, seat, seats) for mask in masks] == list(map(float, truth))
    assert [mask_of(seats_in(mask)) for mask in masks.tolist()] == masks.tolist()
