"""What a playout is worth to a team. Both tree searches go by this rule."""

from steelyard.simulator.compiled.jit import kernel
from steelyard.simulator.payoff import payoff

final_reward = kernel(payoff)
"""A team's reward for a game that has winners: the same part of the win that the estimates count."""


@kernel
def cut_off_reward(lead: float, teams: int) -> float:
    """A team's reward for a game that is not over: an even share of the win, plus the lead over the mean of all teams.

    The lead is counted in whole goals, or in twice the gap by which games usually end. With a smaller unit, a seat
    that trails among four soon gets nothing whatever it does, and plays worse.
    """
    return min(1.0, max(0.0, 1 / teams + lead))
