"""The weights that fitting/corvus/fit.py makes, and the part of an agent state that holds them."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from steelyard.simulator.chunk import Array
from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.games.corvus.options import Rules
from steelyard.strategies.games.corvus.glance import terrain_of

FILE = Path(__file__).with_name("fitted.json")
Weights = Mapping[str, Any]
"""Arrays, each named for the field of an agent state that it fills."""


@cache
def shipped() -> dict[str, Array]:
    return {name: np.array(rows) for name, rows in json.loads(FILE.read_text(encoding="utf-8"))["weights"].items()}


def equip(agent_state: Record, rules: Rules, weights: Weights) -> None:
    agent_state["terrain"] = terrain_of(rules)
    for name in weights.keys() & agent_state.dtype.names:
        agent_state[name] = weights[name]
