"""Trained nets as JSON. It is data only: numbers, and the names of the attributes and keys that a net reads."""

import base64
import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.lanes import KEYS, LANES, MOST_WEIGHT, Layer
from steelyard.strategies.learning.network import Network, Sight

FORMAT, MOST_BYTES = 1, 64 << 20


class _Layer(BaseModel):
    keys: list[Annotated[int, Field(ge=0, lt=KEYS)]] = Field(max_length=KEYS - 1)
    rows: Base64Bytes
    """For each key, `LANES` weights of 16 bits, with the low byte first."""


class _Network(BaseModel):
    sight: Sight
    samples: int = Field(ge=0, le=16)
    margin: int = Field(ge=0, le=256)
    sharpness: int = Field(ge=1, le=64)
    inputs: _Layer
    outputs: _Layer


class PlayerFile(BaseModel):
    model_config = ConfigDict(defer_build=True)

    format: Literal[1]
    kind: Literal["player"]
    game: str
    """The name of its class, which stays as the file is edited, copied or renamed."""
    seats: int
    rules: Json
    games: int
    """How many games its nets were trained on, all together."""
    files: dict[str, str | None]
    """A hash of each file that the game read in training, as a manifest has them."""
    networks: list[_Network] = Field(min_length=1, max_length=64)

    def nets(self) -> tuple[Network, ...]:
        return tuple(
            Network(one.sight, _layer(one.inputs), _layer(one.outputs), one.samples, one.margin, one.sharpness)
            for one in self.networks
        )


def _layer(stored: _Layer) -> Layer:
    index = np.zeros(KEYS, np.uint16)
    index[stored.keys] = np.arange(len(stored.keys)) + 1
    return Layer(index, np.frombuffer(bytes(2 * LANES) + stored.rows, "<i2").reshape(-1, LANES))


def _is_whole(stored: _Layer) -> bool:
    is_sized = len(stored.rows) == 2 * LANES * len(stored.keys)
    return is_sized and np.abs(np.frombuffer(stored.rows, "<i2").astype(int)).max(initial=0) <= MOST_WEIGHT


def as_json(network: Network) -> Json:
    def layer(weights: Layer) -> Json:
        keys = np.flatnonzero(weights.index)
        rows = weights.rows[weights.index[keys]].astype("<i2").tobytes()
        return {"keys": keys.tolist(), "rows": base64.b64encode(rows).decode()}

    sight = TypeAdapter(Sight).dump_python(network.sight, mode="json", exclude_defaults=True)
    head = {"sight": sight, "samples": network.samples, "margin": network.margin, "sharpness": network.sharpness}
    return head | {"inputs": layer(network.inputs), "outputs": layer(network.outputs)}


def player_text(networks: Sequence[Json], **about: Any) -> str:
    """The text of a player file. `about` has the other fields of `PlayerFile`."""
    return json.dumps({"format": FORMAT, "kind": "player", **about, "networks": list(networks)}) + "\n"


def read_player(text: str | bytes, name: str) -> PlayerFile:
    """Checks the text of a player file, which messages call `name`."""
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not a whole player file: {error}.") from None
    if not isinstance(stored, dict) or stored.get("kind") != "player":
        raise InputError(f"{name} is not a player that `steelyard learn` wrote.")
    if isinstance(stored.get("format"), int) and stored["format"] > FORMAT:
        raise InputError(f"{name} was written by a newer steelyard. Upgrade to read it.")
    try:
        found = PlayerFile.model_validate(stored)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"][:4]))
        raise InputError(f"{name} is damaged: its {place!r} is missing or wrong.") from None
    if not all(_is_whole(layer) for one in found.networks for layer in (one.inputs, one.outputs)):
        raise InputError(f"{name} is damaged: its weights are cut short, or out of range.")
    return found
