# Soothsayer - trick-taking for four, where you foretell your tricks.
#
# 32 cards, 2 to 9 in four suits; spades are trumps. Six cards each, the rest
# stay face down. Everybody foretells a number, then follow suit if you can.
# A trick is 1 point, and a true forecast 5 more. Four deals, so each leads once.

SUITS = "CDHS"
HAND = 6


def fresh_pack():
    return [str(rank) + suit for suit in SUITS for rank in range(2, 10)]


def power(card, led):
    rank, suit = int(card[0]), card[1]
    if suit == "S":
        return 20 + rank
    return rank if suit == led else 0


class Game:
    title = "Soothsayer"
    players = 4

    def __init__(self, rng, deals=4, reward=5):
        self.deals = deals
        self.reward = reward
        self.deal_no = 0
        self.points = [0, 0, 0, 0]
        self.deal(rng)

    def deal(self, rng):
        pack = fresh_pack()
        rng.shuffle(pack)
        self.hands = [sorted(pack[i * HAND:(i + 1) * HAND]) for i in range(4)]
        self.stock = pack[4 * HAND:]
        self.bids = [None] * 4
        self.taken = [0] * 4
        self.trick = []
        self.gone = []
        self.to_play = self.deal_no % 4

    def seat(self):
        return self.to_play

    def moves(self):
        if self.bids[self.to_play] is None:
            return [("bid", n) for n in range(5)]
        hand = self.hands[self.to_play]
        following = [c for c in hand if self.trick and c[1] == self.trick[0][1]]
        return [("card", c) for c in following or hand]

    def play(self, move, rng):
        kind, what = move
        who = self.to_play
        self.to_play = (who + 1) % 4
        if kind == "bid":
            self.bids[who] = what
            return
        self.hands[who].remove(what)
        self.trick.append(what)
        if len(self.trick) < 4:
            return
        best = max(self.trick, key=lambda c: power(c, self.trick[0][1]))
        self.to_play = (self.to_play + self.trick.index(best)) % 4
        self.taken[self.to_play] += 1
        self.points[self.to_play] += 1
        self.gone += self.trick
        self.trick = []
        if not self.hands[0]:
            for s in range(4):
                if self.taken[s] == self.bids[s]:
                    self.points[s] += self.reward
            self.deal_no += 1
            if self.deal_no < self.deals:
                self.deal(rng)

    def scores(self):
        return list(self.points)

    def winners(self):
        if self.deal_no < self.deals:
            return None
        return [s for s in range(4) if self.points[s] == max(self.points)]

    def view(self, seat):
        return dict(seat=seat, hand=self.hands[seat][:], bids=self.bids[:], taken=self.taken[:],
                    trick=self.trick[:], gone=self.gone[:], points=self.points[:], deal=self.deal_no)

    def sample(self, seat, rng):
        others = [s for s in range(4) if s != seat]
        pool = self.stock + [c for s in others for c in self.hands[s]]
        rng.shuffle(pool)
        for s in others:
            self.hands[s] = sorted(pool.pop() for _ in self.hands[s])
        self.stock = pool


def rule_of_thumb(view, moves, rng):
    # Count high cards and trumps. Then win until the forecast is met, and duck after.
    if moves[0][0] == "bid":
        guess = 0
        for rank, suit in view["hand"]:
            if suit == "S":
                guess += 0.9 if rank >= "7" else 0.45
            elif rank >= "8":
                guess += 0.6 if rank == "9" else 0.3
        return ("bid", min(4, round(guess)))
    cards = [c for _, c in moves]
    rng.shuffle(cards)
    cards.sort(key=lambda c: power(c, c[1]))
    hungry = view["taken"][view["seat"]] != view["bids"][view["seat"]]
    if not view["trick"]:
        return ("card", cards[-1] if hungry else cards[0])
    led = view["trick"][0][1]
    to_beat = max(power(c, led) for c in view["trick"])
    over = [c for c in cards if power(c, led) > to_beat]
    under = [c for c in cards if c not in over]
    if hungry and over:
        return ("card", over[0] if len(view["trick"]) == 3 else over[-1])
    return ("card", under[-1] if under and not hungry else cards[0])
