"""The law of a term that draws, given an experiment's target and training set.

Each term is compiled once, to a function that gives the probability of each value. Equal values are
merged at every step, so a sum of many independent draws takes no exponential time.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from math import prod
from typing import TypeAlias, cast

from otsproof.language import binders, operators
from otsproof.language.binders import binding, paced
from otsproof.language.evaluation import UNDEFINED, compiled, compiled_range, placed
from otsproof.language.instance import Instance
from otsproof.language.operators import connect, decided, operands_of, operator_of, required
from otsproof.language.registry import (
    ENTRIES,
    draws,
    is_name,
    is_random,
    reads_outcome,
    same_experiment,
)
from otsproof.language.terms import (
    LIST,
    TABLE,
    Binder,
    Call,
    Clause,
    Comparison,
    Operation,
    Term,
    Use,
    children,
    free_slots,
    per_term,
)
from otsproof.language.values import (
    NotSymbolic,
    TooMuch,
    Value,
    ValueLaw,
    WrongValue,
    check_length,
    check_outcomes,
)
from otsproof.model.arithmetic import Partial, Symbolic, Undefined
from otsproof.model.number_types import Num
from otsproof.model.numbers import nonzero

CompiledLaw: TypeAlias = Callable[[Instance], ValueLaw]
"""Gives the probability of each value, of which `UNDEFINED` may be one."""


def runs(
    case: Instance, subject: Term, given: Term | None, chance: Num
) -> Iterator[tuple[Num, Value]]:
    """Draw the random names, then the condition, then the subject; on one outcome of this chance.

    Yields each value of the subject, with the probability that it occurs and the condition holds.
    """
    names = random_names(subject) | random_names(given) if given else random_names(subject)
    if isinstance(case.model.arithmetic, Symbolic):  # the others count only where they are used
        names = {name: use for name, use in names.items() if draws(children(use)[0])}
    outer = case.names, case.chance
    case.names = {}
    try:
        for weight in _draw_names(case, list(names.values()), chance) if names else [chance]:
            if given is not None:
                case.chance = weight
                one_if = case.model.arithmetic.one_if
                weight = sum(p * one_if(truth) for p, truth in _defined(case, given, weight))
            if nonzero(weight):
                case.chance = weight
                yield from _defined(case, subject, weight)
    finally:
        case.names, case.chance = outer


@per_term
def random_names(term: Term) -> dict[str, Term]:
    """The uses of random definitions without parameters, by name, each after those that it uses."""
    found: dict[str, Term] = {}
    for child in same_experiment(term):
        found |= random_names(child)
    if isinstance(term, Use) and is_name(term) and is_random(term):
        found.setdefault(term.name, term)
    return found


def _draw_names(case: Instance, names: Sequence[Term], chance: Num) -> Iterator[Num]:
    """Set `case.names` to each joint value in turn, and yield its probability times `chance`."""
    name, rest = names[0], names[1:]
    assert isinstance(name, Use)
    case.chance = chance
    for value, p in _law(case, name.body).items():
        case.names[name.name] = value
        case.spend(1)
        if rest:
            yield from _draw_names(case, rest, chance * p)
        else:
            yield chance * p


def _defined(case: Instance, term: Term, chance: Num) -> list[tuple[Num, Value]]:
    """Each value with its probability times `chance`. An undefined one must not be possible."""
    found = []
    for value, p in _law(case, term).items():
        weight = chance if type(p) is int and p == 1 else chance * p
        if value is UNDEFINED:
            arithmetic = case.model.arithmetic
            arithmetic.require_nonzero(arithmetic.equal(weight, 0))
        else:
            found.append((weight, value))
    return found


def _law(case: Instance, term: Term) -> ValueLaw:
    """The term's law on the outcome at hand. It need be defined only if that outcome can happen."""
    arithmetic = case.model.arithmetic
    if not isinstance(arithmetic, Symbolic):
        return compiled_law(term)(case)
    compute: Callable[[], Value] = partial(compiled_law(term), case)
    defined, law = arithmetic.attempt(compute)
    if defined is not True:
        if draws(term):  # the condition would need the chance of the draws that led to it
            raise NotSymbolic
        assert case.chance is not None
        impossible = arithmetic.compare("==", case.chance, 0)
        required(case, Partial(arithmetic.some([defined, impossible]), 0))
    return cast(ValueLaw, law)


@per_term
def compiled_law(term: Term) -> CompiledLaw:
    if not draws(term):
        return _certain(compiled(term))
    function = _drawing(term)

    def law(case: Instance) -> ValueLaw:
        try:
            return function(case)
        except (WrongValue, TooMuch) as error:
            raise placed(error, term) from None

    def remembered(case: Instance) -> ValueLaw:
        if law not in case.memo:
            case.memo[law] = law(case)
        known: ValueLaw = case.memo[law]
        return known

    return remembered if _has_one_law(term) else law


@per_term
def _has_one_law(term: Term) -> bool:
    """Whether the law is the same on every outcome."""
    return not (free_slots(term) or random_names(term) or reads_outcome(term))


def _certain(function: Callable[[Instance], Value]) -> CompiledLaw:
    def law(case: Instance) -> ValueLaw:
        try:
            return {function(case): 1}
        except Undefined:
            return {UNDEFINED: 1}

    return law


def _drawing(term: Term) -> CompiledLaw:
    match term:
        case Use():
            return _use(term)
        case Binder():
            return _binder(term)
        case Operation("if", (then, condition, otherwise)):
            return _conditional(
                compiled_law(condition), compiled_law(then), compiled_law(otherwise)
            )
        case Operation("and" | "or" as connective, operands):
            is_and = connective == "and"
            return _jointly(operands, lambda case, values: _kleene(case, is_and, values))
        case Comparison(sides, relations) if len(relations) > 1:
            return _jointly(
                sides, lambda case, values: {operators.chain(case, relations, _partials(values)): 1}
            )
    assert isinstance(term, Call | Operation | Comparison)
    operator, gives_a_law = operator_of(term), isinstance(term, Call) and ENTRIES[term.name].draws

    def applied(case: Instance, values: Sequence[Value]) -> ValueLaw:
        if _any_undefined(values):
            raise Undefined
        law: ValueLaw = operator(case, *values) if gives_a_law else {operator(case, *values): 1}
        return law

    return _jointly([operand for operand, _ in operands_of(term)], applied)


def _any_undefined(values: Iterable[Value]) -> bool:
    return any(value is UNDEFINED for value in values)


def _partials(values: Iterable[Value]) -> list[Partial]:
    return [Partial(value is not UNDEFINED, value) for value in values]


def _kleene(case: Instance, is_and: bool, values: Iterable[Value]) -> ValueLaw:
    return {connect(case, is_and, _partials(values)): 1}


def _mixed(case: Instance, parts: Iterable[tuple[Num, ValueLaw]]) -> ValueLaw:
    """The mixture of some laws, each after its probability."""
    mixed: ValueLaw = {}
    for weight, law in parts:
        case.spend(len(law))
        for value, p in law.items():
            mixed[value] = mixed[value] + weight * p if value in mixed else weight * p
        check_outcomes(len(mixed))
    return mixed


def _jointly(
    operands: Sequence[Term | None], then: Callable[[Instance, Sequence[Value]], ValueLaw]
) -> CompiledLaw:
    """Draw the operands independently, and go on from their values."""
    laws = [compiled_law(each) if each else lambda case: {None: 1} for each in operands]
    certain = [compiled(each) if each else lambda case: None for each in operands]

    def after(case: Instance, values: Sequence[Value]) -> ValueLaw:
        try:
            return then(case, values)
        except Undefined:
            return {UNDEFINED: 1}

    def law(case: Instance) -> ValueLaw:
        each = [function(case).items() for function in laws]
        return _mixed(
            case,
            (
                (prod(p for _, p in drawn), after(case, [value for value, _ in drawn]))
                for drawn in product(*each)
            ),
        )

    def without_draws(case: Instance) -> ValueLaw:
        try:
            return then(case, [function(case) for function in certain])
        except Undefined:
            return {UNDEFINED: 1}

    return law if any(each and draws(each) for each in operands) else without_draws


def _use(term: Use) -> CompiledLaw:
    body, slots = compiled_law(term.body), [local.slot for local, _ in term.bindings]

    def call(case: Instance, values: Sequence[Value]) -> ValueLaw:
        if _any_undefined(values):
            raise Undefined
        for slot, value in zip(slots, values, strict=True):
            case.slots[slot] = value
        return body(case)

    return _jointly([argument for _, argument in term.bindings], call)


def _conditional(condition: CompiledLaw, then: CompiledLaw, otherwise: CompiledLaw) -> CompiledLaw:
    def branches(case: Instance) -> Iterator[tuple[Num, ValueLaw]]:
        for truth, p in condition(case).items():
            if truth is UNDEFINED:
                yield p, {UNDEFINED: 1}
            elif (known := decided(case, truth)) is not None:
                yield p, then(case) if known else otherwise(case)
            else:
                holds = case.model.arithmetic.one_if(truth)
                yield p * holds, then(case)
                yield p * (1 - holds), otherwise(case)

    return lambda case: _mixed(case, branches(case))


# Binders. A loop carries the law of the body's values so far, each as a tuple.

Continuation: TypeAlias = Callable[[Instance, ValueLaw], ValueLaw]
"""From the law of the values so far, to that law after some more turns of a loop."""


def _binder(term: Binder) -> CompiledLaw:
    loop, reduced = _loop(term, term.clauses), _reducer(term.reducer)

    def law(case: Instance) -> ValueLaw:
        found = loop(case, {(): 1}).items()
        return _mixed(case, ((p, {reduced(case, values): 1}) for values, p in found))

    return law


def _reducer(name: str) -> Callable[[Instance, Sequence[Value]], Value]:
    """The binder's value, from those of its body. It may be `UNDEFINED`, and so may they."""

    def reduced(case: Instance, values: Sequence[Value]) -> Value:
        try:
            if name in ("all", "any"):
                return connect(case, name == "all", _partials(values))
            return UNDEFINED if _any_undefined(values) else binders.REDUCERS[name](case, values)
        except Undefined:
            return UNDEFINED

    return reduced


def _loop(term: Binder, clauses: Sequence[Clause]) -> Continuation:
    if not clauses:
        return _extended(term, compiled_law(term.body))
    (pattern, source), inner = clauses[0], _loop(term, clauses[1:])
    with_undefined = _extended(term, lambda case: {UNDEFINED: 1})
    if pattern is None:
        condition = compiled_law(source)

        def filtered(case: Instance, so_far: ValueLaw) -> ValueLaw:
            def branches() -> Iterator[tuple[Num, ValueLaw]]:
                for truth, p in condition(case).items():
                    if truth is UNDEFINED:
                        yield p, with_undefined(case, so_far)
                    elif (holds := decided(case, truth)) is not None:
                        yield p, inner(case, so_far) if holds else so_far
                    else:
                        raise NotSymbolic

            return _mixed(case, branches())

        return filtered
    ranges, bind = compiled_law(source) if draws(source) else None, binding(pattern)
    entries_of = compiled_range(source) if ranges is None else None

    def over(case: Instance, entries: Value, so_far: ValueLaw) -> ValueLaw:
        if entries is UNDEFINED:
            return with_undefined(case, so_far)
        for entry in paced(case, entries, to_the_end=True):
            bind(case.slots, entry)
            so_far = inner(case, so_far)
        return so_far

    def each(case: Instance, so_far: ValueLaw) -> ValueLaw:
        if ranges is not None:
            return _mixed(case, ((p, over(case, s, so_far)) for s, p in ranges(case).items()))
        assert entries_of is not None
        try:
            entries = entries_of(case)
        except Undefined:
            entries = UNDEFINED
        return over(case, entries, so_far)

    return each


def _extended(term: Binder, body: CompiledLaw) -> Continuation:
    """One more value of the body. If the reducer allows, the values so far become one."""
    reduced = _reducer(term.reducer)

    def joined(case: Instance, values: tuple[Value, ...]) -> tuple[Value, ...]:
        if term.reducer in (LIST, TABLE):
            return values
        if term.reducer == "mean":  # the sum, and as many zeros as keep the count
            return (_reducer("sum")(case, values), *[0] * (len(values) - 1))
        return (reduced(case, values),)

    def extend(case: Instance, so_far: ValueLaw) -> ValueLaw:
        law, grown = body(case), ValueLaw()
        length = 1 + len(next(iter(so_far), ()))
        check_outcomes(len(so_far) * len(law))
        check_length(len(so_far) * len(law) * length // 4)
        case.spend(len(so_far) * len(law) * (1 + length // 16))
        for (values, p), (value, q) in product(so_far.items(), law.items()):
            longer = joined(case, (*values, value))
            grown[longer] = grown[longer] + p * q if longer in grown else p * q
        return grown

    return extend
