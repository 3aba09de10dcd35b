"""Flea Market: build a little business from three shelves of four stalls.

A move names a place: ("buy", shelf, slot). Higher shelves cost more and give
more prestige. Every card knocks a coin off later cards of its kind, and some
bring income. ("collect",) takes 3 coins and your income. A bought card is
replaced where it lay. Once somebody has 20 prestige the round is played out;
the market closes after 30 rounds in any case.
"""

KINDS = ["books", "clocks", "lamps"]

# cost, prestige, income
SHELVES = [
    [(2, 0, 0), (3, 0, 1), (3, 1, 0), (4, 0, 1), (4, 1, 0), (5, 1, 1)],
    [(6, 2, 0), (7, 1, 2), (7, 3, 0), (8, 2, 1), (9, 3, 1)],
    [(11, 5, 0), (12, 5, 0), (13, 6, 0), (15, 8, 0)],
]


def price(card, player):
    discount = len([c for c in player["cards"] if c["kind"] == card["kind"]])
    return max(1, card["cost"] - discount)


def total(player, key):
    return sum(card[key] for card in player["cards"])


class FleaMarket:
    title = "Flea Market"

    def __init__(self, rng, players=2, goal=20):
        if players not in (2, 3, 4):
            raise ValueError("Flea Market is for 2 to 4 players")
        self.goal = goal
        self.piles = []
        self.shelves = []
        for recipes in SHELVES:
            pile = [{"kind": kind, "cost": cost, "prestige": prestige, "income": income}
                    for kind in KINDS for cost, prestige, income in recipes]
            rng.shuffle(pile)
            self.shelves.append(pile[:4])
            self.piles.append(pile[4:])
        self.people = [{"coins": 3 + i, "cards": []} for i in range(players)]
        self.active = 0
        self.round = 1

    def seat(self):
        return self.active

    def moves(self):
        player = self.people[self.active]
        result = [("collect",)]
        for i, shelf in enumerate(self.shelves):
            for j, card in enumerate(shelf):
                if card is not None and price(card, player) <= player["coins"]:
                    result.append(("buy", i, j))
        return result

    def play(self, move):
        player = self.people[self.active]
        if move[0] == "collect":
            player["coins"] += 3 + total(player, "income")
        else:
            _, i, j = move
            card = self.shelves[i][j]
            player["coins"] -= price(card, player)
            player["cards"].append(card)
            self.shelves[i][j] = self.piles[i].pop() if self.piles[i] else None
        self.active += 1
        if self.active == len(self.people):
            self.active = 0
            self.round += 1

    def scores(self):
        return [total(p, "prestige") for p in self.people]

    def winners(self):
        best = max(self.scores())
        if self.active != 0 or (best < self.goal and self.round <= 30):
            return None
        return [i for i, score in enumerate(self.scores()) if score == best]

    def view(self, seat):
        return {"shelves": self.shelves, "people": self.people, "round": self.round,
                "goal": self.goal, "piles": [len(p) for p in self.piles]}

    def sample(self, seat, rng):
        for pile in self.piles:
            rng.shuffle(pile)


def rule_of_thumb(view, moves, rng, seat):
    """Income early, prestige late, and save up rather than buy junk."""
    me = view["people"][seat]
    leader = max(total(p, "prestige") for p in view["people"])
    early = max(0, 1 - leader / (0.7 * view["goal"]))
    best, picks = 1.0, [("collect",)]
    for move in moves:
        if move[0] != "buy":
            continue
        card = view["shelves"][move[1]][move[2]]
        value = card["prestige"] + early * (3 * card["income"] + 0.7) - 0.25 * price(card, me)
        if total(me, "prestige") + card["prestige"] >= view["goal"]:
            value += 100
        if value > best:
            best, picks = value, [move]
        elif value == best:
            picks.append(move)
    return rng.choice(picks)
