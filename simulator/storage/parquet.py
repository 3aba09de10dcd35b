"""A chunk as a Parquet file, with columns that a person can read."""

import re
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from steelyard.simulator.chunk import SAMPLE, VERBS, Array, Chunk, MoveLog
from steelyard.simulator.metadata import Metadata


def _component_names(metadata: Metadata) -> Any:
    return pa.array([f"{deck} {id_}" for deck, id_ in metadata.components], pa.string())


def _counter_columns(metadata: Metadata) -> list[str]:
    """The column name of each counter: its own, with `counter_` in front if it could clash with one of ours."""
    ours = rf"index|end|length|trace|moves|progress|counter_.*|(won|score|{'|'.join(VERBS)})_[0-9]+"
    ours += "|faction_[0-9]+" * bool(metadata.factions)
    return [f"counter_{name}" if re.fullmatch(ours, name) else name for name in metadata.counters]


def _seal(chunk: Chunk, metadata: Metadata) -> bytes:
    """The stamp that ties a file to its run, its place in it and its contents."""
    checksum = 0
    # Stored files were sealed with just these columns in this order, so the list may change only with the format.
    sealed = chunk.winners, chunk.end, chunk.length, chunk.scores, chunk.counters, chunk.component_events, chunk.trace
    for column in sealed:
        checksum = zlib.crc32(np.ascontiguousarray(column, column.dtype.newbyteorder("<")).reshape(-1).data, checksum)
    return f"{metadata.key} {chunk.first} {len(chunk)} {checksum:08x}".encode()


def write(chunk: Chunk, metadata: Metadata, path: Path) -> None:
    seats, names = range(len(metadata.sides)), _component_names(metadata)
    columns = {
        "index": chunk.index,
        "end": pa.DictionaryArray.from_arrays(chunk.end, list(metadata.endings)),
        "length": chunk.length,
        **{f"won_{seat}": chunk.winners >> seat & 1 == 1 for seat in seats},
        **{f"score_{seat}": chunk.scores[:, seat] for seat in seats},
        **dict(zip(_counter_columns(metadata), chunk.counters.T, strict=True)),
        "trace": chunk.trace,
    }
    if lineups := metadata.lineups:  # Only for people who read the file: the index gives them again.
        factions = np.array(lineups.factions)[lineups.table(chunk.index // metadata.repeats)]
        columns |= {f"faction_{seat}": factions[:, seat] for seat in seats}
    # Move logs run from the start of the chunk. Later games have none, which is not the same as no moves.
    move_logs = [log for log in chunk.move_logs if log.index < SAMPLE]
    for name, kind, values in [
        ("moves", pa.string(), [log.moves for log in move_logs]),
        ("progress", pa.float32(), [log.progress.ravel() for log in move_logs]),
    ]:
        untold = pa.nulls(len(chunk) - len(move_logs), pa.list_(kind))
        columns[name] = pa.concat_arrays([pa.array(values, pa.list_(kind)), untold])
    for seat in seats if len(names) else ():
        rows, components = np.nonzero(chunk.component_events[:, seat])
        component_events = chunk.component_events[rows, seat, components]
        for n, verb in enumerate(VERBS):
            did = component_events >> n & 1 == 1
            starts = np.searchsorted(rows[did], np.arange(len(chunk) + 1)).astype(np.int32)
            columns[f"{verb}_{seat}"] = pa.ListArray.from_arrays(starts, names.take(components[did]))
    worded = ["end", *(f"{name}.list.element" for name, column in columns.items() if isinstance(column, pa.ListArray))]
    table = pa.table(columns, metadata={"steelyard": _seal(chunk, metadata)})
    pq.write_table(
        table, path, use_dictionary=worded, compression="zstd", write_page_checksum=True, write_statistics=False
    )


def read(first: int, metadata: Metadata, path: Path) -> Chunk:
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        table = file.read(use_threads=False)

    def block(columns: list[str]) -> Array:
        return np.array([table[name].to_numpy() for name in columns], np.int32).reshape(len(columns), len(table)).T

    seats, names = range(len(metadata.sides)), _component_names(metadata)
    component_events = np.zeros((len(table), len(seats), len(names)), np.uint8)
    for seat in seats if len(names) else ():
        for n, verb in enumerate(VERBS):
            lists = table[f"{verb}_{seat}"].combine_chunks()
            component_events[pc.list_parent_indices(lists), seat, pc.index_in(lists.flatten(), names)] |= 1 << n
    told = zip(table["moves"].drop_null().to_pylist(), table["progress"], strict=False)
    move_logs = [
        MoveLog(index, moves, progress.values.to_numpy().reshape(-1, len(seats)))
        for index, (moves, progress) in enumerate(told, first)
    ]
    chunk = Chunk(
        first,
        winners=block([f"won_{seat}" for seat in seats]) @ (1 << np.array(seats)).astype(np.int32),
        end=pc.index_in(table["end"], pa.array(list(metadata.endings))).to_numpy(),
        length=table["length"].to_numpy(),
        scores=block([f"score_{seat}" for seat in seats]),
        counters=block(_counter_columns(metadata)),
        component_events=component_events,
        trace=table["trace"].to_numpy(),
        move_logs=move_logs,
    )
    if table.schema.metadata[b"steelyard"] != _seal(chunk, metadata):
        raise ValueError("the seal does not match")
    return chunk
