"""Binders: the loops of `for` clauses, and the functions that reduce the values of their bodies."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from itertools import combinations, product
from math import comb
from typing import NamedTuple, TypeAlias

from otsproof.language import operators
from otsproof.language.instance import MAX_STEPS, Instance
from otsproof.language.terms import LIST, TABLE, Local, Pattern
from otsproof.language.values import (
    PLAIN,
    Table,
    TooMuch,
    Value,
    WrongValue,
    check_length,
    described,
    entries_in,
    number,
    settled,
)
from otsproof.model.arithmetic import Undefined

TRIAL_STEPS = 200_000
"""After so many steps, a loop's pace shows whether it can end within the limit."""

Binding: TypeAlias = Callable[[list[Value], Value], None]
"""Puts one entry of a sequence into the slots of the names after `for`."""


class Listing(NamedTuple):
    """A sequence that may be too long to store. A loop takes its entries one at a time."""

    length: int
    width: int
    """The number of entries within each of its entries."""
    entries: Callable[[], Iterable[Value]]

    def stored(self) -> tuple[Value, ...]:
        check_length(self.length * (1 + self.width))
        return tuple(self.entries())


def numbers(*ends: int) -> Listing:
    """`range`, as in Python."""
    if ends[2:] == (0,):
        raise WrongValue("the step of a range cannot be 0")
    whole = range(*ends)
    return Listing(max(0, -((whole.start - whole.stop) // whole.step)), 0, lambda: whole)


def subsets(entries: tuple[Value, ...], k: int) -> Listing:
    """Each way to take k of the entries, in their order."""
    if k < 0:
        raise Undefined
    if k > len(entries):
        return Listing(0, 0, tuple)
    count = comb(len(entries), k) if min(k, len(entries) - k) < 64 else 2**64
    return Listing(count, k, partial(combinations, entries, k))


def tuples(entries: tuple[Value, ...], k: int) -> Listing:
    """Each sequence of k of the entries, with repeats."""
    if k < 0:
        raise Undefined
    check_length(k)
    return Listing(len(entries) ** min(k, 64), k, partial(product, entries, repeat=k))


def binding(pattern: Pattern) -> Binding:
    """The function that binds the names of a pattern."""
    if isinstance(pattern, Local):
        slot = pattern.slot

        def bind_name(slots: list[Value], entry: Value) -> None:
            slots[slot] = entry

        return bind_name
    parts = [binding(part) for part in pattern]
    names = [part.slot for part in pattern if isinstance(part, Local)]
    flat = slice(names[0], names[-1] + 1) if len(names) == len(parts) else None

    def bind_parts(slots: list[Value], entry: Value) -> None:
        if not isinstance(entry, tuple) or len(entry) != len(parts):
            raise WrongValue(f"{len(parts)} names cannot take {described(entry)} apart")
        if flat:
            slots[flat] = entry
        else:
            for bind, value in zip(parts, entry, strict=True):
                bind(slots, value)

    return bind_parts


def paced(case: Instance, source: Value, to_the_end: bool) -> Iterable[Value]:
    """The entries of a loop's range, counted against the limit on steps.

    A loop that must run `to_the_end` is refused as soon as its pace shows that it cannot.
    """
    if type(source) is Listing:
        return _at_a_pace(case, source.entries(), source.length, to_the_end)
    if not isinstance(source, tuple):
        raise WrongValue(f"for needs a sequence, such as range(3), not {described(source)}")
    if type(source) is Table:
        raise WrongValue("for needs a sequence, not a table")
    if len(source) > 64:
        return _at_a_pace(case, source, len(source), to_the_end)
    case.spend(len(source))
    return source


def _at_a_pace(
    case: Instance, entries: Iterable[Value], length: int, to_the_end: bool
) -> Iterator[Value]:
    start = case.steps
    for done, entry in enumerate(entries, 1):
        yield entry
        case.steps += 1
        spent = case.steps - start
        if spent > TRIAL_STEPS:
            case.spend(0)
            if to_the_end and spent * length > MAX_STEPS * done:
                raise TooMuch(f"this would take over {MAX_STEPS:,} steps, which is the limit")


# Reducers: each is a function of an `Instance` and the values of the body, in order.


def total(case: Instance, values: Iterable[Value]) -> Value:
    result: Value = 0
    for value in values:
        result += value if type(value) in PLAIN else number(value)
    return result


def _mean(case: Instance, values: Iterable[Value]) -> Value:
    result: Value = 0
    count = 0
    for value in values:
        result += number(value)
        count += 1
    return operators.divide(case, result, count)


def least(case: Instance, values: Iterable[Value], sign: int = 1) -> Value:
    """The least of some numbers, or with the sign −1 the greatest. Of none, it is undefined."""
    arithmetic, signed = case.model.arithmetic, list[Value]()
    for value in values:
        signed.append(number(value) if sign > 0 else -number(value))
        if len(signed) > 1000:
            signed = [arithmetic.minimum(signed)]
    if not signed:
        raise Undefined
    return arithmetic.minimum(signed) if sign > 0 else -arithmetic.minimum(signed)


def listed(case: Instance, values: Iterable[Value]) -> tuple[Value, ...]:
    found, entries = [], 0
    for value in values:
        found.append(value)
        entries += 1 + entries_in(value) if isinstance(value, tuple) else 1
        if entries > 1000:
            check_length(entries)
    return tuple(found)


def table(case: Instance, pairs: Iterable[Value]) -> Table:
    found = dict(listed(case, pairs))
    if case.has_unknowns:
        settled(tuple(found))
    return Table(found.items())


REDUCERS: dict[str, Callable[[Instance, Iterable[Value]], Value]] = {
    "sum": total,
    "prod": lambda case, values: reduce(partial(operators.multiply, case), values, 1),
    "mean": _mean,
    "min": least,
    "max": partial(least, sign=-1),
    LIST: listed,
    TABLE: table,
}
"""`all` and `any` are apart, since they may do without some values."""
NAMES = ("sum", "prod", "mean", "min", "max", "all", "any")
"""The reducers that are written as functions."""
IGNORE_REPEATS = ("min", "max", "all", "any")
