"""The forms from which programs are written, one or more to a line, by the type that they give.

`$I` stands for an expression of type I, `$i` for a variable of that type, and `$Z` for a statement. With `@` in place
of `$`, the whole number `v` may be used in it. Every loop is bounded, and no loop holds another.
"""

import re


def _forms(text):
    return re.split(r"\s*\n\s*| ; ", text.strip())


def _blocks(text):
    return text.strip().split("\n\n")


HEADER = """\
import copy, itertools, math
from collections import Counter, defaultdict, deque
from dataclasses import replace
from differential.pieces import *
from steelyard.simulator.plain.rng import ChanceRng, SharedRng
"""

# The parameters are small whole numbers `a` and `b`, one `n` near an edge, a float `x`, a string `w` and a tuple `row`.
PARAMETERS = "a, b, n, x, w, row"
EDGES = [sign * (2**bits + off) for bits in (31, 32, 53, 60, 61, 62, 63) for off in (-1, 0, 1) for sign in (1, -1)]
FLOATS = [0.0, -0.0, 0.1, 0.5, 1.5, 2.5, -2.5, -0.75, 3.0, 2.675, 1e-7, 1e15, 1 / 3]
WORDS = ["", "a", "wood", "gold", "Red 7", " a b ", "a,b,,c", "12", "-3", "é♠"]

# Forms with no parts, which end an expression.
LEAVES = {
    "I": _forms("a ; b ; a ; b ; 0 ; 1 ; 2 ; 3 ; -1 ; -7 ; 8 ; 17 ; 40 ; 255 ; row[0] ; row[-1] ; True"),
    "K": _forms("0 ; 1 ; 2 ; 3 ; a % 4 ; b % 3"),
    "J": _forms("0 ; 0 ; 1 ; -1 ; -1 ; -2 ; a % 2"),
    "V": _forms("1 ; 2 ; 3 ; 7 ; -1 ; -2 ; -3 ; 8 ; a or 5 ; b or -4"),
    "H": _forms("n ; n ; n ; a ; -1 ; 1 << 61 ; 2**62 - 1 ; -(2**61) ; 1 << 64 ; 1 << 100 ; 0xFFFFFFFFFFFFFFFF"),
    "F": _forms("x ; x ; 0.5 ; -1.25 ; 0.1 ; 2.0 ; 1e-3 ; math.pi"),
    "B": _forms("True ; False ; a < b ; a > 0 ; b % 2 == 0"),
    "S": _forms("w ; w ; '' ; 'a' ; 'wood' ; 'b a' ; 'Zed'"),
    "L": _forms("list(row) ; list(row) ; [a, b, 3] ; [5, a, 5, -2] ; [b, 1, 0, a, 9] ; TABLE[:]"),
    "W": _forms("[w, 'b', 'A'] ; ['wood', 'gold', w] ; list(PRICES)"),
    "M": _forms("[[a, 1], [2, b]] ; [[0, a]] * 2 ; [list(row), [1, 2]]"),
    "T": _forms("(a, b) ; (1, a) ; (0, 0) ; row[:2]"),
    "D": _forms("{a: b, 1: 2} ; {0: 5, 1: a, 2: b} ; dict(enumerate(row))"),
    "O": _forms("{w: a, 'gold': 1} ; dict(PRICES) ; dict(a=a, wood=b)"),
    "E": _forms("set(row) ; set(row) ; {a, b, 8} ; {40, 9, 17, 3} ; {16, a, 0, 32, b, 24} ; set()"),
    "C": _forms("Counter(row) ; Counter([a, b, a, 1]) ; Counter()"),
    "A": _forms("defaultdict(int) ; defaultdict(lambda: 4)"),
    "Q": _forms("deque(row) ; deque([a, b, 2]) ; deque(row, maxlen=3)"),
    "G": _forms("row ; row ; range(3) ; (a, b, 4)"),
    "N": _forms("Point(a, b) ; Point(1) ; Point(y=a, x=2)"),
    "U": _forms("Suit.CLUBS ; Suit.HEARTS ; Suit(a % 3 + 1)"),
    "Y": _forms("Card(a) ; Card(b, w) ; Card(rank=3, name='ace')"),
    "P": _forms("Unit(a) ; Knight(b) ; Knight(life=9)"),
    "R": _forms("SharedRng(a + 100) ; ChanceRng(b + 100) ; SharedRng(123)"),
    "X": _forms("None ; a ; w ; x ; True ; row"),
}

EXPRESSIONS = {
    # Whole numbers.
    "I": _forms("""
        $I + $I ; $I - $I ; $I * $I ; $I // $V ; $I % $V ; $I + $I ; $I - $I ; $I // $V ; $I % $V ; $I // $I ; $I % $I
        -$I ; +$I ; ~$I ; $I & $I ; $I | $I ; $I ^ $I ; $I << $K ; $I >> $K ; $I ** $K ; abs($I) ; $B + $B ; $B * $I
        $H & 255 ; $H >> 58 & 63 ; n % $V ; n // $V % 100 ; ($I).bit_length() ; ($I).bit_count() ; pow($I, $K, 7)
        min($I, $I) ; max($I, $I, $I) ; $I if $B else $I ; $I and $I ; $I or $I ; int($F) ; round($F) ; int($B)
        round($I, -1) ; int(str($I + 0)) ; ord(($S + 'z')[0]) ; $S.find($S) ; $S.count('o') ; len($S)
        len($L) ; len($D) ; len($E) ; len($Q) ; len($C) ; $L[$J] ; $l[$J] ; $T[$J] ; $Q[$J] ; $M[$J][$J] ; $l.pop()
        $L.count($I) ; [*$G, a].index(a) ; $D.get($I, $I) ; $O.get($S, 0) ; $d.pop($I, -1) ; $d.setdefault($I, $I)
        $C[$I] ; $a[$I] ; $C.total() ; TABLE[$I % 5] ; PRICES.get($S, $I) ; sum($G) ; sum($G, $I)
        sum(@I for v in $G) ; sum(1 for v in $G if @B) ; sum(@B for v in $G) ; max($G, default=0) ; min($G, default=$I)
        max($G, key=lambda v: @I, default=0) ; min($L, key=lambda v: @T)
        (lambda u: max(u, key=u.get, default=0))($D)
        next(iter($G), -1) ; next((v for v in $G if @B), $I) ; (lambda v: @I)($I) ; adder($I)($I) ; triangle($K)
        clamp($I) ; clamp($I, high=$I) ; total(*$L) ; total($I, $I, start=$I) ; math.floor($F) ; math.ceil($F)
        math.gcd($I, $I) ; math.isqrt(abs($I)) ; math.comb($K + 3, $K) ; math.factorial($K) ; math.prod($T)
        $N.x ; $N[1] ; $N.distance($N) ; $U.value ; $Y.rank ; $P.life ; $P.power() ; $p.hit($I) ; $P.armour
        Rank.MIDDLE + $I ; $r.randint(1, 6) ; $r.randint(-$K, $K) ; $r.randrange($K + 1) ; $r.randrange(2, 20, 3)
        $r.choice($L) ; $r.getrandbits($K + 5)
    """),
    # Whole numbers near where machine words end.
    "H": _forms("""
        $H + $H ; $H - $H ; $H + $I ; $H - $I ; $H & $H ; $H | $H ; $H ^ $H ; ~$H ; -$H ; $H >> $K ; $H << $K
        $H >> 60 + $K ; $I << 58 + $K ; 1 << $I % 120 ; $H & ~(1 << $I % 70) ; n * $K ; n // $V ; max($H, $H)
    """),
    "F": _forms("""
        $F + $F ; $F - $I ; $F * $F ; $I * $F ; $I / $V ; $F / $V ; $F // $V ; $F % $V ; $I % 1.5 ; $I // -0.75
        $F / $F ; -$F ; abs($F) ; $F ** 2 ; 2 ** -($K + 1) ; float($I) ; round($F, $K) ; max($F, $I) ; min($I, $F)
        n / $V ; n + $F ; $F if $B else $I ; sum(v * $F for v in $G) ; math.sqrt(abs($F)) ; math.log(abs($I) + 1)
        math.exp(-abs($F)) ; math.hypot($I, $F) ; math.copysign($I, $F) ; math.sin($F) ; $r.random()
        $r.uniform($I, $F)
    """),
    "B": _forms("""
        $I < $I ; $I <= $I ; $I == $I ; $I != $I ; $I > $I ; $I >= $I ; $I < $I <= $I ; $F < $I ; $F == $I ; $F >= $F
        $H < $H ; $H == $H ; $H >= $I ; n == float(n) ; $S == $S ; $S < $S ; $L == $L ; $L < $L ; $T <= $T ; $T == $N
        $D == $D ; $E == $E ; $E <= $E ; $E > $E ; $E.isdisjoint($G) ; $X == $X ; $X is None ; $X is not None
        not $B ; not $X ; bool($X) ; $B and $B ; $B or $B ; $B & $B ; $B ^ $B ; $I in $L ; $I not in $E ; $I in $D
        $I in $G ; $I in range($I, $I, $V) ; $F in $L ; $S in $S ; $S in $W ; $S in $O ; $T in {$T, $T} ; $l is $l
        any(@B for v in $G) ; all(@B for v in $G) ; any($G) ; all($L) ; $S.startswith($S) ; $S.isdigit()
        isinstance($X, int) ; isinstance($X, (str, float)) ; isinstance($P, Knight) ; $P.alive ; $P == $P
        $U is $U ; $U != $U ; $U.is_red ; $Y < $Y ; $Y == $Y ; $r.random() < 0.5
    """),
    "S": _forms("""
        $S + $S ; $S * $K ; $S[$J:] ; $S[:$I] ; $S[::-1] ; ($S + 'xy')[$J] ; $S.upper() ; $S.lower() ; $S.title()
        $S.strip() ; $S.replace('o', '0') ; $S.rjust($K + 2) ; $S.zfill(4) ; str($I) ; str($F) ; str($T) ; repr($S)
        str($L) ; chr(97 + $I % 26) ; '-'.join($W) ; ''.join(str(v) for v in $G) ; $S or $S ; max($S, $S) ; $W[$J]
        f'{a}:{w}' ; f'{$i:03d}|{$s:>5}' ; f'{$f:.2f}' ; f'{$s!r}{$i + 1}' ; f'{$t}{$b}' ; f'{$i:+}{$u.name}'
        '%d %s' % ($I, $S) ; '{}/{}'.format($I, $S) ; $U.name ; $Y.name ; $r.choice($W)
    """),
    # Lists of whole numbers, of strings and of lists.
    "L": _forms("""
        [$I, $I] ; [$I, $I, $I] ; $L + $L ; $L * $K ; [$I] * ($K + 1) ; [*$G, $I] ; list($G) ; list($E) ; $L.copy()
        $L[$J:] ; $L[:$I] ; $L[$I:$I] ; $L[::$V] ; $L[$I:$I:$V] ; [@I for v in $G] ; [v for v in $G if @B]
        [@I for u in $T for v in (u, b)] ; [u * v for u, v in zip($G, $G)] ; [u + @I for u, v in enumerate($G, $K)]
        [u - v for u, v in $D.items()] ; [v for u in $M for v in u] ; sorted($G) ; sorted($G, reverse=$B)
        sorted($G, key=lambda v: @I) ; sorted($G, key=lambda v: @T, reverse=True) ; sorted($G, key=abs) ; $M[$J]
        $L or $L ; $L if $B else $L ; copy.copy($L) ; [u for u, v in $C.most_common($K)] ; sum($M, [])
        [len(list(v)) for u, v in itertools.groupby($G)] ; [u - v for u, v in itertools.combinations($L[:4], 2)]
        [u * v for u, v in itertools.product($T, $T)] ; [u[0] for u in itertools.permutations($L[:3])]
        [u.rank for u in sorted([$Y, $Y, $Y])] ; $r.sample(range(9), $K) ; $r.sample($L + [1, 2, 3], $K)
        $r.choices($T, k=$K) ; $r.choices([1, 2, 3], weights=[$K, 1, 2.5], k=2)
    """),
    "W": _forms("""
        [$S, $S] ; $S.split() ; $S.split(',') ; list($S) ; $W + $W ; sorted($W) ; sorted($W, key=len) ; list($O)
        [@S for v in $G] ; [u.upper() for u in $W if u] ; sorted(set($W)) ; list(map(str, $G)) ; [u.name for u in Suit]
    """),
    "M": _forms("""
        [$L, $L] ; [$l, $l] ; [$L] * 2 ; [@L for v in $T] ; copy.deepcopy($M) ; $M[:] ; sorted($M)
        [list(u) for u in zip(*$M)] ; [u[:] for u in $M] ; sorted($M, key=sum)
    """),
    # Pairs.
    "T": _forms("""
        ($I, $I) ; ($I, $I) ; ($B, $I) ; divmod($I, $V) ; $T[::-1] ; tuple($N) ; max($T, $T) ; ($T + $T)[1:3]
        tuple(@I for v in $T) ; min($D.items(), default=(0, 0)) ; max(enumerate($T), key=lambda u: u[1])
    """),
    # Dicts by whole number and by string, sets, counters, default dicts and deques.
    "D": _forms("""
        {$I: $I, $I: $I} ; {v: @I for v in $G} ; {@I: v for v in $G if @B} ; dict(zip($G, $G)) ; $D | $D ; $D.copy()
        {**$D, $I: $I} ; dict.fromkeys($G, $I) ; dict($C) ; dict($a) ; dict(sorted($D.items())) ; dict([$T, $T])
    """),
    "O": _forms("{$S: $I, $S: $I} ; {u: len(u) for u in $W} ; dict(zip($W, $G)) ; $O | $O ; dict(Counter($S))"),
    "E": _forms("""
        {$I, $I, $I} ; set($G) ; set($D) ; {@I for v in $G} ; {v * 8 for v in $G} ; set(range($I % 9, 60, $K + 4))
        $E | $E ; $E & $E ; $E - $E ; $E ^ $E ; $E | $E ; $E & $E ; $E - $E ; $E ^ $E ; $E.copy() ; set($E) ; {*$G, $I}
        $E.union($G) ; $E.intersection($L) ; $E.difference($L) ; $E.symmetric_difference($L) ; set(frozenset($G))
    """),
    "C": _forms("Counter($G) ; $C + $C ; $C - $C ; $C & $C ; $C | $C ; +$C ; $C.copy() ; Counter($D)"),
    "A": _forms("defaultdict(int, $D)"),
    "Q": _forms("deque($G) ; deque($G, maxlen=$K + 1) ; $Q.copy()"),
    # Whatever gives whole numbers when iterated.
    "G": _forms("""
        $L ; $L ; $l ; $E ; $e ; $D ; $T ; $Q ; $D.values() ; $D.keys() ; $O.values() ; range($K) ; range(-$K, $K)
        range(5, -$K, -2) ; reversed($L) ; (@I for v in $G) ; (v for v in $G if @B) ; map(abs, $G) ; countdown($K)
        map(lambda v: @I, $G) ; filter(lambda v: @B, $G) ; filter(None, $G) ; itertools.chain($G, $G)
        itertools.accumulate($G) ; itertools.islice($G, $K) ; itertools.islice(itertools.cycle($T), 5)
        itertools.repeat($I, $K) ; itertools.takewhile(lambda v: @B, $G) ; itertools.chain.from_iterable($M)
    """),
    # Named tuples, enums, frozen dataclasses and objects.
    "N": _forms("Point($I, $I) ; Point(*$T) ; $N._replace(y=$I) ; max($N, $N)"),
    "U": _forms("$U.following() ; list(Suit)[$J] ; Suit[$U.name] ; $U if $B else $U ; $r.choice(list(Suit))"),
    "Y": _forms("Card($I, $S) ; replace($Y, rank=$I) ; min($Y, $Y)"),
    "P": _forms("Unit($I) ; Knight($I) ; copy.copy($P) ; copy.deepcopy($P) ; max($P, $P, key=lambda u: u.power())"),
    # Anything whose repr is fixed.
    "X": _forms("""
        $I ; $H ; $F ; $B ; $S ; $L ; $T ; $D ; $N ; $U ; $Y ; $P ; $W ; $D.get($I) ; $X or $X ; $X and $X ; ($X, $X)
        list({$T, $T, $T}) ; list({$S, $S, $S}) ; list({n, $I, -1, -2}) ; {$T: $X} ; {$U: $I, $U: $I} ; $C.most_common()
    """),
}

SIMPLE_STATEMENTS = _forms("""
    $i = $I ; $i = $I ; $i = $I ; $h = $H ; $h = $H ; $f = $F ; $f = $F ; $b = $B ; $b = $B ; $s = $S ; $s = $S
    $l = $L ; $l = $L ; $l = $L ; $w = $W ; $m = $M ; $t = $T ; $d = $D ; $o = $O ; $e = $E ; $e = $E ; $c = $C
    $n = $N ; $u = $U ; $y = $Y ; $p = $P ; $x = $X ; $x = $X ; $i = $i = $I ; $x = list($G)
    $i += $I ; $i -= $I ; $i *= $V ; $i //= $V ; $i %= $V ; $i ^= $I ; $h |= $H ; $h += $H ; $h <<= $K ; $h >>= $K
    $f += $F ; $f /= $V ; $s += $S ; $i, $i = $T ; $i, $i = $I, $I ; $i, *$l = $L ; *$l, $i = $L ; ($i, $i), $s = $T, $S
    $l.append($I) ; $l.append($I) ; $l.extend($L) ; $l += $L ; $l *= $K ; $l.insert($I, $I) ; $l.reverse() ; $l.sort()
    $l.sort(key=lambda v: v % 3, reverse=$B) ; $l.remove($l[$J]) ; $i = $l.pop($J) ; $l[$J] = $I ; $l[$J] += $I
    $l[$J], $l[$J] = $I, $I ; $l[$I:$I] = $L ; $l[:] = $G ; $l[$J:] = [] ; $l[::2] = $l[::-2] ; del $l[$J]
    del $l[$I:$I] ; del $l[::$V] ; $l.clear() ; $w.append($S) ; $m[$J][$J] = $I ; $m[$J].append($I) ; $m.append($l)
    $d[$I] = $I ; $d[$I] = $I ; $d[$I] = $d.get($I, 0) + 1 ; $d.update($D) ; $d |= $D ; $d.pop($I, None)
    $t = $d.popitem() ; del $d[next(iter($d))] ; $o[$S] = $I ; $o.pop($S, 0)
    $e.add($I) ; $e.add($I * 8) ; $e.discard($I) ; $e.discard($I) ; $i = $e.pop() ; $e.update($L) ; $e.clear()
    $e |= $E ; $e &= $E ; $e -= $E ; $e ^= $E ; $e.difference_update($L) ; $e.intersection_update($L)
    $c[$I] += $I ; $c.update($L) ; $c.subtract($L) ; $c -= $C ; $c += $C ; del $c[$I] ; $a[$I] += $I
    $q.append($I) ; $q.appendleft($I) ; $i = $q.popleft() ; $i = $q.pop() ; $q.rotate($I % 7 - 3) ; $q.extend($L)
    $p.life += $I ; $p.life = $I ; $p.hit(damage=$I) ; $r.shuffle($l) ; $r.shuffle($w)
""")

BRANCHES = _blocks("""
if $B:
    $Z

if $X:
    $Z
else:
    $Z

if $B:
    $Z
elif $B:
    $Z
else:
    $Z

if (v := $I) > $I:
    @Z

if $B:
    return $X

try:
    $i = $L[$I] // $I
    $Z
except (IndexError, ZeroDivisionError):
    $Z

try:
    $i = $D[$I]
except KeyError:
    $Z
else:
    $Z

try:
    $l.remove($I)
except ValueError as error:
    $Z
finally:
    $Z

try:
    $i = checked($I) + next(iter($G))
except Refused:
    $Z
except StopIteration:
    $i = -1

try:
    if $B:
        raise ValueError('no')
    $Z
except Exception:
    $Z

match $I:
    case 0 | 1:
        $Z
    case v if @B:
        @Z

match $L:
    case [v]:
        @Z
    case [v, *$l]:
        @Z

match $X:
    case None | True:
        $i = 1
    case int(v) | Point(v, 0) | Card(rank=v) | {1: v}:
        $x = v
    case str() | Suit.CLUBS | (_, _):
        $Z

def inner(v, u=$I):
    return @I + u
$i = inner($I) - inner($I, u=$I)

kept = $I
def bump(v):
    nonlocal kept
    kept += @I
    return kept
$t = bump($I), bump($I) + kept

later = [lambda: v + $i for v in $T]
$Z
$l = [u() for u in later]

lazy = (@I for v in $l)
$Z
$x = next(lazy, None), list(lazy)
""")

LOOPS = _blocks("""
for v in range($K):
    @Z

for v in $T:
    @Z
    @Z

for k, v in zip(range(4), $G):
    @Z

for k, v in enumerate($l):
    if k > 3:
        break
    @Z

for v in list($G)[:4]:
    if @B:
        break
    @Z
else:
    $Z

for v in range(3):
    if @B:
        continue
    @Z

for k, v in list($d.items())[:4]:
    $d[k] = @I

for v in $l:
    if @B:
        $l.remove(v)

for v in $G:
    $i += @I

for v in range(12):
    $e.add(v * $V)
    $e.discard(@I)

for k in $T:
    for v in range($K):
        $i += k * @I

v = 0
while v < 3 and @B:
    v += 1
    @Z
else:
    $Z

def walk():
    for v in $T:
        yield @I
    yield from $T
for v in walk():
    @Z
""")
