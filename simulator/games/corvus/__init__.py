"""Corvus: a tafl game, in which attackers besiege a king and his defenders."""

from steelyard.simulator.compiled.game import CompiledGame
from steelyard.simulator.games.corvus import notation, packing, places, rules, state, views, written
from steelyard.simulator.games.corvus.options import SIDES, Rules

GAME = CompiledGame(
    name="corvus",
    title="Corvus",
    version=1,
    options=Rules,
    endings=state.ENDINGS,
    unit="plies",
    sides=lambda chosen: list(SIDES),
    side_aliases={"black": "attackers", "white": "defenders"},
    counters=lambda chosen: state.COUNTERS,
    readings=Rules.readings,
    read_written=written.read_transcripts,
    levers=Rules.levers,
    phrases={
        "first_move": "the {} move first",
        "escape": "the king escapes at any {}",
        "king_armed=true": "the king is armed",
        "king_armed=false": "the king is unarmed",
        "king_strength=strong": "it always takes four sides to capture the king",
        "king_strength=strong_by_throne": "two attackers capture the king away from the throne",
        "king_strength=strong_on_throne": "two attackers capture the king off the throne",
        "king_strength=weak": "two attackers capture the king anywhere",
        "king_capture_on=any_move": "the king can lose by his own move",
        "king_capture_on=closing_move": "only an attacker's move captures the king",
        "repetition=none": "positions may repeat",
        "repetition=draw": "a third repetition is a draw",
        "repetition=defenders_lose": "the defenders lose on a third repetition",
        **{
            f"{name}={value}": phrase.format(verb)
            for name, phrase in {
                "edge_traps_king": "the edge {} trap the king",
                "throne_reentry": "the king {} return to the throne",
                "throne_hostile": "the empty throne {} help to capture",
                "shieldwall": "a shieldwall {} be captured",
                "exit_fort": "the defenders {} win with an exit fort",
                "encirclement": "the attackers {} win by encircling",
            }.items()
            for value, verb in (("true", "can"), ("false", "cannot"))
        },
    },
    labels={"plies": "moves", "steady": "all-round", "preset": "the variant", "setup": "the opening position"},
    rule_counters={
        "throne_captures": "The throne helps to capture a soldier",
        "corner_captures": "A corner helps to capture a soldier",
        "king_aided_captures": "The king helps to capture",
        "shieldwalls": "A shieldwall is captured",
        "throne_returns": "The king returns to the throne",
        "kings_trapped_by_throne": "The throne helps to trap the king",
        "kings_trapped_by_edge": "The edge helps to trap the king",
        "kings_trapped_on_own_move": "The king steps into a trap",
        "weak_kings_captured": "Two attackers capture the king",
        "edge_escapes": "The king escapes at the edge",
        "exit_forts": "An exit fort wins",
        "encirclements": "A ring wins",
        "repetitions": "A repetition ends the game",
    },
    switched_off=Rules.switched_off,
    progress="the share of the enemy's soldiers that a side has captured",
    has_deal=False,
    places=places.places,
    invariants=packing.invariants,
    kernels=rules,
    loop_compiles_sooner=True,
    state=state.STATE,
    pack=packing.pack,
    notation=notation,
    views=views,
    position_start=lambda position: {"position": position},
)
