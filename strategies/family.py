"""Families of strategies, and a game's roster of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic import Field

from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.compiled.layouts import AGENT_STATE, new
from steelyard.simulator.options import Options

LADDER = ("random", "novice", "casual", "expert")


class Parameters(Options):
    noise: float = Field(default=0, ge=0, le=1)
    """The chance of a slip: a move made at random."""


@dataclass(frozen=True, kw_only=True)
class Family:
    """A strategy with parameters."""

    name: str
    meaning: str
    version: int = 1
    """The strategy's version. It is raised whenever the same parameters would give other moves than before."""
    parameters: type[Parameters]
    choose: Callable[..., int] | None
    """A kernel of (rules, public, private, agent_state) that returns a legal move.

    For a plain Python game it is a function of (turn, parameters, profile) that returns a move's index.
    """
    agent_state: np.dtype[np.void] = AGENT_STATE
    """The layout of its agent state. Fields named like a parameter get its value; the others start a game as zero."""
    prime: Callable[[Record, Any, Any], None] = lambda agent_state, parameters, rules: None
    """Sets whatever else the agent state holds as each game begins."""
    cost: Callable[[Any], float]
    """Rough seconds a game, for given parameters."""
    cautions: Callable[[Any], Sequence[str]] = lambda rules: ()
    """Warnings for rules under which its results are known to mislead."""

    def new_agent_state(self, parameters: Parameters, rules: Any) -> Record:
        agent_state = new(self.agent_state)
        for name, value in parameters:
            if name in (self.agent_state.names or ()):
                agent_state[name] = value
        self.prime(agent_state, parameters, rules)
        return agent_state


def random_family(cost: float) -> Family:
    meaning = "Picks uniformly among the legal moves."
    return Family(name="random", meaning=meaning, parameters=Parameters, choose=None, cost=lambda _: cost)


@dataclass(frozen=True)
class Preset:
    spec: str
    meaning: str


@dataclass(frozen=True, kw_only=True)
class Roster:
    families: Sequence[Family]
    presets: Mapping[str, Preset]
    """Named strategies with set parameters. They include the rungs of `LADDER`."""
    styles: Sequence[str] = ()
    """The presets that are distinct ways to play, of about casual skill."""
    restrictions: Mapping[str, str] = field(default_factory=dict)
    """For each mechanism of the game, by name: the spec of a casual player who may not use it."""
    scale: str = "skill"
    """What separates weak players from strong ones in this game."""
    levels: Mapping[str, str] = field(default_factory=lambda: {rung: rung for rung in LADDER})
    """Strategies along `scale`, weakest first, by the label that a report gives them."""
    former_rungs: Mapping[str, str] = field(default_factory=dict)
    """For a rung that another player had in a release: the preset that is that player."""
    former_restrictions: Mapping[str, str] = field(default_factory=dict)
    """The `restrictions` of those players."""

    @property
    def random_cost(self) -> float:
        """Rough seconds for a game of random moves."""
        return next(family.cost(None) for family in self.families if family.name == "random")
