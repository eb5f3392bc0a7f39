"""A term as data. Terms never change, and are equal if they are built alike."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from otsproof.model.errors import InputError

COST = "(cost)"
"""The function that `bayes(m)` calls, on a learner and a size. No text can name it."""


class Span(NamedTuple):
    """A stretch of the text that a user wrote."""

    source: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    def error(self, message: str) -> InputError:
        first = max(0, self.start - 50)
        line = "".join(c if c.isprintable() else "?" for c in self.source[first : first + 100])
        carets = " " * (self.start - first) + "^" * min(self.end - self.start, 50)
        return InputError(f"{message}\n    {line}\n    {carets}")


@dataclass(frozen=True)
class _Node:
    span: Span | None = field(default=None, compare=False, repr=False, kw_only=True)

    def error(self, message: str) -> InputError:
        """An error that points at this term, if it was read from text."""
        return self.span.error(message) if self.span else InputError(message)


@dataclass(frozen=True)
class Number(_Node):
    """A decimal with no sign. `rational` gives a term for any other."""

    value: Fraction


@dataclass(frozen=True)
class Parameter(_Node):
    name: str


@dataclass(frozen=True)
class LearnerName(_Node):
    name: str


@dataclass(frozen=True)
class Option(_Node):
    """One of the few words that an argument may be, such as "targets"."""

    name: str


@dataclass(frozen=True)
class Call(_Node):
    """An entry of the registry. A name such as `m` has no arguments; one left out is None."""

    name: str
    arguments: tuple[Term | None, ...] = ()


@dataclass(frozen=True)
class Operation(_Node):
    """`+ - * / **` on two operands, `negative` or `not` on one, and `and` or `or` on several."""

    operator: str
    operands: tuple[Term, ...]


@dataclass(frozen=True)
class Comparison(_Node):
    """A chain, with a relation between each two neighbouring sides."""

    sides: tuple[Term, ...]
    relations: tuple[str, ...]


Term: TypeAlias = Number | Parameter | LearnerName | Option | Call | Operation | Comparison


def rational(value: Fraction) -> Term:
    """A term for this value, in whole numbers."""
    top: Term = Number(Fraction(abs(value.numerator)))
    if value < 0:
        top = Operation("negative", (top,))
    if value.denominator == 1:
        return top
    return Operation("/", (top, Number(Fraction(value.denominator))))


def children(term: Term) -> list[Term]:
    match term:
        case Call(_, inner) | Operation(_, inner) | Comparison(inner):
            return [child for child in inner if child is not None]
    return []


def parts(term: Term) -> list[Term]:
    """A term and all those in it, the outermost first."""
    found = [term]
    for part in found:
        found += children(part)
    return found


def calls(term: Term) -> Iterator[Call]:
    """Each use of an entry, from left to right."""
    if isinstance(term, Call):
        yield term
    for child in children(term):
        yield from calls(child)


def conjuncts(condition: Term) -> list[Term]:
    """The conditions that `and` joins, with a chain taken as its comparisons of two sides."""
    match condition:
        case Operation("and", operands):
            return [conjunct for operand in operands for conjunct in conjuncts(operand)]
        case Comparison(sides, relations) if len(relations) > 1:
            links = zip(pairwise(sides), relations, strict=True)
            return [Comparison(pair, (relation,)) for pair, relation in links]
    return [condition]


def atoms(condition: Term) -> list[Term]:
    """The predicates, and comparisons of two sides, that `and`, `or` and `not` join."""
    if isinstance(condition, Operation) and condition.operator in ("and", "or", "not"):
        return [atom for operand in condition.operands for atom in atoms(operand)]
    return conjuncts(condition)


def with_children(term: Term, change: Callable[[Term], Term]) -> Term:
    match term:
        case Call(_, arguments):
            return replace(term, arguments=tuple(a and change(a) for a in arguments))
        case Operation(_, operands):
            return replace(term, operands=tuple(map(change, operands)))
        case Comparison(sides):
            return replace(term, sides=tuple(map(change, sides)))
    return term


def with_leaves(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with `change` applied to each number, parameter, learner and option."""
    if isinstance(term, Call | Operation | Comparison):
        return with_children(term, lambda child: with_leaves(child, change))
    return change(term)
