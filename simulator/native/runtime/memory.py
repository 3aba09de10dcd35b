"""The few operations that are written in LLVM's own language. All others are built from them.

    field(a_list, LEN)    loads the word after the list's head

Memory is read as heads, fields, items, slots or state, and each word always as the same one. LLVM is told so, which
lets it keep a list's length in a register while the items change.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from steelyard.simulator.lanes import KEYS, LANES, MOST_HIDDEN, SCATTER, SUM_SHIFT
from steelyard.simulator.native.runtime.layout import STATE_WORDS

F = TypeVar("F", bound=Callable[..., Any])
_AREAS = "head", "field", "item", "slot", "state"
PRELUDE = "\n".join(
    [
        *(f"declare {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64, i64)" for name in ("add", "sub", "mul")),
        *(f"declare double @llvm.{name}.f64(double)" for name in ("sqrt", "floor", "rint")),
        "declare double @log(double) nobuiltin\ndeclare double @exp(double) nobuiltin",
        "declare double @pow(double, double) nobuiltin",
        "declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)\ndeclare i64 @llvm.ctpop.i64(i64)",
        "declare i64 @llvm.ctlz.i64(i64, i1)\ndeclare void @llvm.assume(i1)",
        f"declare i32 @llvm.vector.reduce.add.v{LANES}i32(<{LANES} x i32>)",
        '!0 = !{!"memory"}\n!1 = !{i64 1, i64 0}\n!5 = !{i64 1, i64 14, i64 15, i64 0}',
        '!2 = !{}\n!3 = !{!"branch_weights", i32 1000, i32 1}',
        '!4 = !{!"branch_weights", i32 1, i32 1000}',
        *(f'!1{n} = !{{!"{area}", !0}}\n!2{n} = !{{!1{n}, !1{n}, i64 0}}' for n, area in enumerate(_AREAS)),
    ]
)
STATE = f"global [{STATE_WORDS} x i64]"


class Assembly:
    """The body of a function whose arguments are %a, %b and so on, and whose result is %r. `;` ends a line."""

    def __init__(self, arguments: int, body: str) -> None:
        self.arguments, self.body = arguments, body.replace("; ", "\n")

    def __call__(self, *words: Any) -> Any:
        raise TypeError("This runs only as machine code.")


def inline(function: F) -> F:
    """Marks a function that is copied into its callers. Only short and common paths should be."""
    vars(function)["inline"] = True
    return function


WAYS: dict[Any, list[Any]] = {}
"""For a general routine, its quick ways."""


def way_of(general: Any) -> Callable[[F], F]:
    def register(function: F) -> F:
        WAYS.setdefault(general, []).append(inline(function))
        return function

    return register


def _at(base: str, index: str, unit: str = "i64") -> str:
    return f"%p = inttoptr i64 {base} to ptr; %q = getelementptr {unit}, ptr %p, i64 {index}"


def _area(name: str, arguments: int, place: str) -> tuple[Assembly, Assembly]:
    tag = f"!tbaa !2{_AREAS.index(name)}"
    store = f"{place}; store i64 %{'abc'[arguments]}, ptr %q, {tag}; %r = add i64 0, 0"
    return Assembly(arguments, f"{place}; %r = load i64, ptr %q, {tag}"), Assembly(arguments + 1, store)


def _overflows(name: str) -> Assembly:
    call = f"%p = call {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64 %a, i64 %b)"
    return Assembly(2, f"{call}; %o = extractvalue {{i64, i1}} %p, 1; %r = zext i1 %o to i64")


def _on_floats(arguments: int, operation: str, result: str = "bitcast double") -> Assembly:
    casts = "".join(
        f"%{to} = bitcast i64 %{of} to double; " for of, to in list(zip("ab", "xy", strict=True))[:arguments]
    )
    return Assembly(arguments, f"{casts}%z = {operation}; %r = {result} %z to i64")


head, set_head = _area("head", 1, _at("%a", "0"))
field, set_field = _area("field", 2, _at("%a", "%b"))
item, set_item = _area("item", 2, _at("%a", "%b"))
slot, set_slot = _area("slot", 2, _at("%a", "%b"))
state, set_state = _area("state", 1, "%q = getelementptr i64, ptr @machine, i64 %a")
state_address = Assembly(1, "%q = getelementptr i64, ptr @machine, i64 %a; %r = ptrtoint ptr %q to i64")
element = Assembly(2, f"{item.body}, !range !5")
"""An item that is a value, and so is neither 0 nor ABSENT."""
fixed = Assembly(2, f"{_at('%a', '%b')}; %r = load i64, ptr %q, !invariant.load !2, !range !1")
"""A word that is not 0 and never changes."""
entry_at = Assembly(
    2,
    f"{_at('%a', '%b', 'i32')}; %v = load i32, ptr %q, !tbaa !22; %r = zext i32 %v to i64",
)
set_entry = Assembly(
    3,
    f"{_at('%a', '%b', 'i32')}; %v = trunc i64 %c to i32; store i32 %v, ptr %q, !tbaa !22; %r = add i64 0, 0",
)
"""The entries of a dict's index have 32 bits."""
byte = Assembly(1, "%p = inttoptr i64 %a to ptr; %v = load volatile i8, ptr %p; %r = zext i8 %v to i64")
move_words = Assembly(
    3,
    "%p = inttoptr i64 %a to ptr; %q = inttoptr i64 %b to ptr; %r = shl i64 %c, 3; "
    "call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %r, i1 false)",
)
"""Takes the address to copy to, the address to copy from, and a count."""
move_four = Assembly(
    2,
    "%p = inttoptr i64 %a to ptr; %q = inttoptr i64 %b to ptr; %v = load <4 x i64>, ptr %q, align 8, !tbaa !22; "
    "store <4 x i64> %v, ptr %p, align 8, !tbaa !22; %r = add i64 0, 0",
)
jump = Assembly(7, "%p = inttoptr i64 %a to ptr; %r = call i64 %p(i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g)")

add_overflows, sub_overflows, mul_overflows = _overflows("add"), _overflows("sub"), _overflows("mul")
below = Assembly(2, "%o = icmp ult i64 %a, %b; %r = zext i1 %o to i64")
"""Compares without sign, so one test tells that an index is neither negative nor too large."""
shift_down = Assembly(2, "%r = lshr i64 %a, %b")
count_ones = Assembly(1, "%r = call i64 @llvm.ctpop.i64(i64 %a)")
leading_zeros = Assembly(1, "%r = call i64 @llvm.ctlz.i64(i64 %a, i1 false)")

# A float is handled as its 64 bits.
fadd, fsub, fmul, fdiv = (_on_floats(2, f"{name} double %x, %y") for name in ("fadd", "fsub", "fmul", "fdiv"))
fless, fequal = (_on_floats(2, f"fcmp {name} double %x, %y", "zext i1") for name in ("olt", "oeq"))
fsqrt, ffloor, frint = (_on_floats(1, f"call double @llvm.{name}.f64(double %x)") for name in ("sqrt", "floor", "rint"))
flog, fexp = (_on_floats(1, f"call double @{name}(double %x)") for name in ("log", "exp"))
fpow = _on_floats(2, "call double @pow(double %x, double %y)")
to_float = Assembly(1, "%z = sitofp i64 %a to double; %r = bitcast double %z to i64")
from_float = Assembly(1, "%x = bitcast i64 %a to double; %r = fptosi double %x to i64")

_SUMS = f"<{LANES} x i32>"


def _row(feature: str) -> str:
    """Loads %row, the weights of a feature that is a value, given a layer's index in %a and its rows in %b."""
    return (
        f"%code = lshr i64 {feature}, 9; %mixed = mul i64 %code, {SCATTER}; %top = lshr i64 %mixed, 16; "
        f"%key = and i64 %top, {KEYS - 1}; %index = inttoptr i64 %a to ptr; "
        "%entry = getelementptr i16, ptr %index, i64 %key; %short = load i16, ptr %entry; "
        f"%number = zext i16 %short to i64; %rows = inttoptr i64 %b to ptr; "
        f"%at = getelementptr [{LANES} x i16], ptr %rows, i64 %number; "
        f"%narrow = load <{LANES} x i16>, ptr %at, align 2; %row = sext <{LANES} x i16> %narrow to {_SUMS}"
    )


add_rows = Assembly(
    5,
    "br label %first; first:; br label %test; test:; %n = phi i64 [0, %first], [%next, %add]; "
    f"%sum = phi {_SUMS} [zeroinitializer, %first], [%more, %add]; %go = icmp slt i64 %n, %d; "
    f"br i1 %go, label %add, label %done; add:; {_at('%c', '%n')}; %word = load i64, ptr %q; {_row('%word')}; "
    "%bare = lshr i64 %word, 1; %byte = trunc i64 %bare to i8; %signed = xor i8 %byte, -128; "
    f"%amount = sext i8 %signed to i32; %one = insertelement {_SUMS} poison, i32 %amount, i64 0; "
    f"%all = shufflevector {_SUMS} %one, {_SUMS} poison, {_SUMS} zeroinitializer; %part = mul {_SUMS} %row, %all; "
    f"%more = add {_SUMS} %sum, %part; %next = add i64 %n, 1; br label %test; done:; "
    f"%scaled = ashr {_SUMS} %sum, splat (i32 {SUM_SHIFT}); %low = icmp slt {_SUMS} %scaled, zeroinitializer; "
    f"%raised = select <{LANES} x i1> %low, {_SUMS} zeroinitializer, {_SUMS} %scaled; "
    f"%high = icmp sgt {_SUMS} %raised, splat (i32 {MOST_HIDDEN}); "
    f"%cut = select <{LANES} x i1> %high, {_SUMS} splat (i32 {MOST_HIDDEN}), {_SUMS} %raised; "
    f"%to = inttoptr i64 %e to ptr; store {_SUMS} %cut, ptr %to, align 8; %r = add i64 0, 0",
)
"""`Layer.hidden`. It takes the index, the rows, the address and the count of the features, and where to write."""
dot_row = Assembly(
    4,
    f"{_row('%c')}; %from = inttoptr i64 %d to ptr; %lanes = load {_SUMS}, ptr %from, align 8; "
    f"%parts = mul {_SUMS} %row, %lanes; %dot = call i32 @llvm.vector.reduce.add.v{LANES}i32({_SUMS} %parts); "
    "%r = sext i32 %dot to i64",
)
"""It takes the index, the rows, a feature, and the address that `add_rows` wrote to."""

aligned = Assembly(
    1,
    "%l = and i64 %a, 7; %z = icmp eq i64 %l, 0; call void @llvm.assume(i1 %z); "
    "%n = icmp sgt i64 %a, 4096; call void @llvm.assume(i1 %n); %r = and i64 %a, -8",
)
"""Tells LLVM that a word is an address, so that it need not test whether it is a number, or 0."""
promise = Assembly(1, "%z = icmp ne i64 %a, 0; call void @llvm.assume(i1 %z); %r = add i64 0, 0")
must = Assembly(1, "%r = add i64 %a, 0")
"""Gives its argument. If that is 0, the calling function fails at once."""
likely = Assembly(1, "%r = add i64 %a, 0")
"""Marks the condition of an `if` that nearly always holds."""
