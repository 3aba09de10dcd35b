"""A chunk as a Parquet file, with columns that a person can read."""

import re
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from steelyard.simulator.chunk import SAMPLE, VERBS, Array, Chunk, Story
from steelyard.simulator.game import Json


def _component_names(about: Json) -> Any:
    return pa.array([f"{deck} {id_}" for deck, id_ in about["components"]], pa.string())


def _counter_columns(about: Json) -> list[str]:
    """A designer's counter may have the name of one of our columns."""
    ours = rf"index|end|length|trace|moves|progress|counter_.*|(won|score|{'|'.join(VERBS)})_[0-9]+"
    return [f"counter_{name}" if re.fullmatch(ours, name) else name for name in about["counters"]]


def _seal(chunk: Chunk, about: Json) -> bytes:
    """Ties a file to its run, its place in it and its contents."""
    checksum = 0
    for column in (chunk.winners, chunk.end, chunk.length, chunk.scores, chunk.counters, chunk.marks, chunk.trace):
        checksum = zlib.crc32(np.ascontiguousarray(column, column.dtype.newbyteorder("<")).reshape(-1).data, checksum)
    return f"{about['key']} {chunk.first} {len(chunk)} {checksum:08x}".encode()


def write(chunk: Chunk, about: Json, path: Path) -> None:
    seats, names = range(len(about["sides"])), _component_names(about)
    columns = {
        "index": chunk.index,
        "end": pa.DictionaryArray.from_arrays(chunk.end, list(about["endings"])),
        "length": chunk.length,
        **{f"won_{seat}": chunk.winners >> seat & 1 == 1 for seat in seats},
        **{f"score_{seat}": chunk.scores[:, seat] for seat in seats},
        **dict(zip(_counter_columns(about), chunk.counters.T, strict=True)),
        "trace": chunk.trace,
    }
    # Stories run from the start of the chunk. Later games have none, which is not the same as no moves.
    stories = [story for story in chunk.stories if story.index < SAMPLE]
    for name, kind, values in [
        ("moves", pa.string(), [story.moves for story in stories]),
        ("progress", pa.float32(), [story.progress.ravel() for story in stories]),
    ]:
        untold = pa.nulls(len(chunk) - len(stories), pa.list_(kind))
        columns[name] = pa.concat_arrays([pa.array(values, pa.list_(kind)), untold])
    for seat in seats if len(names) else ():
        rows, components = np.nonzero(chunk.marks[:, seat])
        marks = chunk.marks[rows, seat, components]
        for n, verb in enumerate(VERBS):
            did = marks >> n & 1 == 1
            starts = np.searchsorted(rows[did], np.arange(len(chunk) + 1)).astype(np.int32)
            columns[f"{verb}_{seat}"] = pa.ListArray.from_arrays(starts, names.take(components[did]))
    worded = ["end", *(f"{name}.list.element" for name, column in columns.items() if isinstance(column, pa.ListArray))]
    table = pa.table(columns, metadata={"steelyard": _seal(chunk, about)})
    pq.write_table(
        table, path, use_dictionary=worded, compression="zstd", write_page_checksum=True, write_statistics=False
    )


def read(first: int, about: Json, path: Path) -> Chunk:
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        table = file.read(use_threads=False)

    def block(columns: list[str]) -> Array:
        return np.array([table[name].to_numpy() for name in columns], np.int32).reshape(len(columns), len(table)).T

    seats, names = range(len(about["sides"])), _component_names(about)
    marks = np.zeros((len(table), len(seats), len(names)), np.uint8)
    for seat in seats if len(names) else ():
        for n, verb in enumerate(VERBS):
            lists = table[f"{verb}_{seat}"].combine_chunks()
            marks[pc.list_parent_indices(lists), seat, pc.index_in(lists.flatten(), names)] |= 1 << n
    told = zip(table["moves"].drop_null().to_pylist(), table["progress"], strict=False)
    stories = [
        Story(index, moves, progress.values.to_numpy().reshape(-1, len(seats)))
        for index, (moves, progress) in enumerate(told, first)
    ]
    chunk = Chunk(
        first,
        winners=block([f"won_{seat}" for seat in seats]) @ (1 << np.array(seats)).astype(np.int32),
        end=pc.index_in(table["end"], pa.array(list(about["endings"]))).to_numpy(),
        length=table["length"].to_numpy(),
        scores=block([f"score_{seat}" for seat in seats]),
        counters=block(_counter_columns(about)),
        marks=marks,
        trace=table["trace"].to_numpy(),
        stories=stories,
    )
    if table.schema.metadata[b"steelyard"] != _seal(chunk, about):
        raise ValueError("the seal does not match")
    return chunk
