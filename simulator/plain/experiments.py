"""Experiments on the worth of a card: from one position, the game is played on once for each card that could be taken.

Each row follows a game up to a decision, picked at random among those at which a card is on offer. The player is made
to take each card there in turn. A card that has no peer on offer is also left. All the games that go on from these
moves meet the same luck. That luck is new, since the game that was followed helped to pick the decision.
"""

from collections.abc import Callable
from typing import Any, cast

from steelyard.simulator.chunk import AMONG_PEERS, CUT_OFF, LEFT, MOST_OFFERS, TAKEN, Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.halt import Halt
from steelyard.simulator.payoff import mask_of
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.plain.forks import CHOSEN, PICKED, Branch, Deal
from steelyard.simulator.plain.offers import takes
from steelyard.simulator.players import Conditions, Experiment


def fill_trials(
    adapter: Adapter,
    setup: Conditions,
    rules_at: Callable[[int], Json],
    numbers: dict[Any, int],
    chunk: Chunk,
    halt: Halt,
    run: Callable[..., Any],
) -> None:
    """Fills a chunk's `trials`. `numbers` has the index of each component, by its row or its id."""
    assert chunk.trials is not None
    for row, index in enumerate(chunk.index.tolist()):
        halt.check()
        deal = Deal(adapter, setup, setup.rules.max_moves, rules_at(index), index, halt)
        if found := run(_trials, deal, numbers):
            chunk.trials[row, : len(found)] = found


def _offers(experiment: Experiment, numbers: dict[Any, int], moves: list[Any]) -> dict[tuple[int, int], list[int]]:
    """For each kind of move and component, the indices of the moves that take it, unless all of them do."""
    found: dict[tuple[int, int], list[int]] = {}
    for pick, move in enumerate(moves):
        for words, number in takes(experiment.lexicon, numbers, move):
            kind = experiment.words.index(words) if words in experiment.words else len(experiment.words)
            if kind in experiment.tried and experiment.decks[number] is not None:
                found.setdefault((kind, number), []).append(pick)
    return {offer: picks for offer, picks in found.items() if len(picks) < len(moves)}


def _trials(deal: Deal, numbers: dict[Any, int]) -> list[list[int]]:
    experiment, followed, decisions = cast(Experiment, deal.setup.experiment), Branch(deal), list[int]()

    def follow(state: Any, seat: int, moves: list[Any]) -> int:
        offers = _offers(experiment, numbers, moves) if len(moves) > 1 else {}
        if any(number in experiment.focus or not experiment.focus for _, number in offers):
            decisions.append(len(followed.picks))
        return followed.choose(state, seat, moves)

    followed.play([], follow, follow)
    if not decisions:
        return []
    followed.reseed(deal.number, PICKED)
    shared, branch, trials = followed.picks[: followed.dice.choice(decisions)], Branch(deal), list[list[int]]()

    def choose_arms(state: Any, seat: int, moves: list[Any]) -> None:
        offers, scores = list(_offers(experiment, numbers, moves).items()), deal.adapter.scores(state, branch.seats)
        followed.dice.shuffle(offers)
        offers.sort(key=lambda offer: offer[0][1] not in experiment.focus)
        branch.reseed(deal.number, CHOSEN)
        own, lead = branch.choose(state, seat, moves), _lead(scores, deal.adapter.teams(branch.seats).of[seat])
        groups = [(kind, experiment.decks[number]) for (kind, number), _ in offers[:MOST_OFFERS]]
        for (kind, number), takers in offers[:MOST_OFFERS]:
            taken, left = own if own in takers else _among(branch, state, seat, moves, takers), AMONG_PEERS
            if groups.count((kind, experiment.decks[number])) == 1:
                others = [pick for pick in range(len(moves)) if pick not in takers]
                left = own if own in others else _among(branch, state, seat, moves, others)
            trials.append([number + 1, kind, seat, len(shared), lead, int(own in takers), taken, left])

    branch.play(shared, choose_arms, choose_arms)
    outcomes = {AMONG_PEERS: AMONG_PEERS}
    for trial in trials:
        for arm in (TAKEN, LEFT):
            if trial[arm] not in outcomes:
                (branch := Branch(deal)).go_on(shared, trial[arm], deal.number)
                winners = deal.adapter.winners(branch.state, branch.seats)
                outcomes[trial[arm]] = CUT_OFF if winners is None else mask_of(winners)
            trial[arm] = outcomes[trial[arm]]
    return trials


def _lead(scores: list[int], team: list[int]) -> int:
    """A number that rises with a team's lead over the others' mean score or, if there are none, with its own score."""
    own, others = sum(scores[seat] for seat in team), len(scores) - len(team)
    return own * others - (sum(scores) - own) * len(team) if others else own


def _among(branch: Branch, state: Any, seat: int, moves: list[Any], picks: list[int]) -> int:
    """The player's choice when it may only make some of the moves."""
    if len(picks) == 1:
        return picks[0]
    try:
        return picks[branch.choose(state, seat, [moves[pick] for pick in picks])]
    except InputError:  # A designer's bot may count on a move that the rules always allow.
        return branch.streams[seat].choice(picks)
