"""What holds in every game of Corvus, whatever the board, the position, the options and the moves."""

from collections import Counter
from itertools import compress, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.corvus import (
    ATTACKER,
    DEFAULTS,
    DEFENDER,
    KING,
    PRESETS,
    Model,
    neighbours,
    read_position,
    read_square,
    write_position,
    write_square,
)
from steelyard.simulator.game import IllegalMove
from steelyard.simulator.games import find_game
from support import Twin, begin, comparable_frame, random_moves

PLIES = 30
SYMMETRIES = list(product([False, True], repeat=3))
seeds = st.integers(0, 2**32 - 1)
CHOICES = {
    "first_move": ["attackers", "defenders"],
    "escape": ["corner", "edge"],
    "king_strength": ["strong", "strong_by_throne", "strong_on_throne", "weak"],
    "king_capture_on": ["any_move", "closing_move"],
    "repetition": ["none", "draw", "defenders_lose"],
} | {name: [False, True] for name, default in DEFAULTS.items() if isinstance(default, bool)}


def squares_of(size):
    return list(product(range(size), repeat=2))


def crowd(rng, size):
    """From bare to crowded, since it takes a crowd to capture a king or leave a side no move."""
    weights = [rng.randint(1, 6), rng.randint(0, 4), rng.randint(2, 20)]
    board = {square: rng.choices([ATTACKER, DEFENDER, None], weights)[0] for square in squares_of(size)}
    return board | {rng.choice([(size // 2, size // 2), rng.choice(squares_of(size))]): KING}


def siege(rng, size):
    """A king all but surrounded, on or beside the throne, on the edge or beside a corner."""
    middle = size // 2
    king = rng.choice([(middle, middle), (middle, middle - 1), (middle - 1, middle - 1), (1, 0), (middle, 0)])
    guards = {square: rng.choice([ATTACKER, ATTACKER, ATTACKER, None]) for square in neighbours(king)}
    return without_king(crowd(rng, size)) | guards | {king: KING}


def wall(rng, size):
    """Rows along the first rank, on both sides of a gap, nearly all faced and bracketed."""
    board = crowd(rng, size)
    own, enemy = rng.sample([ATTACKER, DEFENDER], 2)
    gap = rng.randrange(size)
    left, right = gap - rng.randint(1, 4), gap + rng.randint(1, 4)
    built = {(file, rank): (enemy, own)[rank] for file in range(left + 1, right) for rank in (0, 1)}
    built |= {(left, 0): own, (right, 0): own, (gap, 1): own, (gap, 0): None}
    built = {square: piece for square, piece in built.items() if 0 <= square[0] < size}
    if rng.random() < 0.5:
        posts = [square for square, piece in built.items() if piece == DEFENDER]
        built |= {rng.choice(posts or [(gap, 2)]): KING}
        board = without_king(board)
    return board | built


def fort(rng, size):
    """A room on the edge with the king inside, and a wall that may have weak points."""
    room = {(rng.randint(1, size - 2), 0)}
    king = min(room)
    for _ in range(rng.randint(1, 2 * size)):
        room.add(rng.choice([at for at in neighbours(rng.choice(sorted(room))) if at in squares_of(size)]))
    stones = sorted({square for inside in room for square in neighbours(inside)} - room)
    stones += [square for stone in stones for square in neighbours(stone) if rng.random() < 0.3]
    board = {square: rng.choice([ATTACKER, None, None, None]) for square in squares_of(size)}
    return board | dict.fromkeys(stones, DEFENDER) | dict.fromkeys(room) | {king: KING}


def ring(rng, size):
    """A diamond of attackers around the defenders, which may touch the edge, with a gap or two."""
    middle = size // 2
    radius = rng.randint(2, middle + 1)
    board = {}
    for file, rank in squares_of(size):
        distance = abs(file - middle) + abs(rank - middle)
        if distance == radius:
            board[file, rank] = None if rng.random() < 0.08 else ATTACKER
        elif rng.random() < 0.25:
            board[file, rank] = DEFENDER if distance < radius else ATTACKER
    return board | {rng.choice([(middle, middle), (middle, middle - 1)]): KING}


def without_king(board):
    return {square: piece for square, piece in board.items() if piece != KING}


SCENES = {
    crowd: {},
    siege: {},
    wall: {"shieldwall": True},
    fort: {"exit_fort": True, "escape": "corner"},
    ring: {"encirclement": True},
}


def random_options(rng, scene):
    """A preset, about half of the options over it, and a playable setup that shows the scene."""
    while True:
        options = {name: rng.choice(values) for name, values in CHOICES.items() if rng.random() < 0.6}
        options |= {"preset": rng.choice(list(PRESETS)), "max_plies": rng.choice([2000, rng.randint(1, PLIES)])}
        options |= SCENES[scene] if rng.random() < 0.9 else {}
        size = rng.choice([5, 7, 9, 11])
        mirror = Mirror(size, rng.choice(SYMMETRIES))
        board = {mirror.square(square): piece for square, piece in scene(rng, size).items() if piece}
        model = Model(options | {"setup": write_position(board, size)})
        board = {at: piece for at, piece in model.board.items() if piece == KING or model.may_stop(piece, at)}
        options["setup"] = write_position(board, size)
        model = Model(options)
        if model.holding(KING) and not model.is_escape(model.king()) and model.moves():
            return options


def playable_options():
    return st.builds(random_options, seeds.map(Random), st.sampled_from(list(SCENES)))


def pointed_moves(model, rng, limit):
    """Moves for the caller to play. They favour captures and the king's sides, or else taking a move back."""
    shuffling, played = rng.random() < 0.25, []
    while len(played) < limit and not model.end:
        slides, king = sorted(model.slides()), model.king()
        undoing = [slide for slide in slides if played[-2:-1] == [slide[::-1]]] if shuffling else []
        near_king = [(source, target) for source, target in slides if source == king or target in neighbours(king)]
        on_edge = [slide for slide in slides if slide[1] in model.edge and model.rules["shieldwall"]]
        walling = [slide for slide in on_edge if any(model.walled(slide[1]))]
        played.append(rng.choice(undoing or rng.choice([slides, near_king, on_edge, walling, walling]) or slides))
        yield "-".join(map(write_square, played[-1]))


class Mirror:
    """One of the eight symmetries of a square board."""

    def __init__(self, size, symmetry):
        self.size = size
        self.flip_files, self.flip_ranks, self.transpose = symmetry

    def square(self, square):
        file, rank = square
        file = self.size - 1 - file if self.flip_files else file
        rank = self.size - 1 - rank if self.flip_ranks else rank
        return (rank, file) if self.transpose else (file, rank)

    def move(self, text):
        return "-".join(write_square(self.square(read_square(name))) for name in text.split("-"))

    def position(self, text):
        board, _ = read_position(text)
        return write_position({self.square(square): piece for square, piece in board.items()}, self.size)


def play_both(options, rng, limit):
    twin = Twin("corvus", options)
    for move in pointed_moves(twin.model, rng, limit):
        twin.play(move)
    return twin


@settings(max_examples=100)
@given(playable_options(), seeds)
def test_engine_agrees_with_the_model_move_for_move(options, seed):
    twin = play_both(options, Random(seed), PLIES)
    assert twin.match.result() == twin.model.result()


@pytest.mark.slow
def test_engine_agrees_with_the_model_in_scenes_that_reach_every_ending_and_counter():
    game, rng = find_game("corvus"), Random(1)
    names = game.counters(game.make_rules({}))
    seen = Counter()
    for scene in list(SCENES) * 100:
        match = play_both(random_options(rng, scene), rng, 9).match
        seen.update([match.result()["end"], *compress(names, match.counters())])
    assert [name for name in (*game.endings, *names) if not seen[name]] == []


@pytest.mark.parametrize("preset", PRESETS)
def test_engine_agrees_with_the_model_from_each_presets_own_setup(preset):
    twin = play_both({"preset": preset, "max_plies": 100}, Random(2), 100)
    assert twin.match.result()["end"] is not None


@settings(max_examples=30)
@given(playable_options(), seeds)
def test_pieces_are_conserved(options, seed):
    match = begin("corvus", options)
    for move in random_moves(match, Random(seed), PLIES):
        match.play(move)
        frame = match.frame()
        captured = {DEFENDER: frame["scores"][0], ATTACKER: frame["scores"][1], KING: 0}
        for piece, count in captured.items():
            assert frame["position"].count(piece) + count == options["setup"].count(piece)


@settings(max_examples=4)
@given(playable_options(), seeds, st.integers(0, PLIES))
@pytest.mark.slow
def test_every_unlisted_move_is_refused_and_changes_nothing(options, seed, length):
    match = begin("corvus", options)
    for move in random_moves(match, Random(seed), length):
        match.play(move)
    before = (match.frame(), match.result(), match.moves())
    _, size = read_position(options["setup"])
    names = [write_square(square) for square in product(range(size), repeat=2)]
    for move in sorted(set(map("-".join, product(names, repeat=2))) - set(match.moves())):
        with pytest.raises(IllegalMove):
            match.play(move)
    assert (match.frame(), match.result(), match.moves()) == before


@settings(max_examples=25)
@given(playable_options(), seeds)
def test_rules_are_the_same_under_the_eight_symmetries_of_the_board(options, seed):
    _, size = read_position(options["setup"])
    match = begin("corvus", options)
    mirrors = [Mirror(size, symmetry) for symmetry in SYMMETRIES]
    images = [begin("corvus", options | {"setup": mirror.position(options["setup"])}) for mirror in mirrors]
    model = Model(options)
    for move in pointed_moves(model, Random(seed), PLIES // 3):
        model.play(move)
        match.play(move)
        frame, moves = comparable_frame(match), match.moves()
        for mirror, image in zip(mirrors, images, strict=True):
            image.play(mirror.move(move))
            assert comparable_frame(image) == frame | {"position": mirror.position(frame["position"])}
            assert set(image.moves()) == set(map(mirror.move, moves))
            assert (image.result(), image.counters()) == (match.result(), match.counters())
