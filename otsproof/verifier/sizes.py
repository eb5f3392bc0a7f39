"""Claims about every size m at once, and about very large sizes.

Rule `seen-sets` gives a term a closed form in m. If the truth is left open (a hole), rule
`linearity` reduces the claim to single functions.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from itertools import combinations
from math import floor
from typing import NamedTuple

from . import merging, terms
from .designs import Pairs, Target, signed_masses
from .evaluation import NO_NAMES, Evaluator, Scope, Statistic, key
from .model import Listed, Problem, evenly_on, is_hole, targets_of
from .parsing import Statement
from .polynomials import ONE, ZERO, bits, rational
from .powers import LINEAR, UNIT, Finer, NoForm, Ratio, Stretch, Varying, raised
from .reading import NotLinear, Undefined, Vector, Word, require
from .rules import SIGNS
from .values import Datum, expect
from .variables import Experiment, Variable

M = terms.Symbol("m")
Laws = dict[object, dict[Vector, Fraction]]
"""The joint laws of risks in one problem, by the truth, the risks and the inputs that are drawn."""


class _History(NamedTuple):
    """The sets of inputs that are seen at some rising sizes."""

    chance: Varying
    xs: list[int]
    """A short list of inputs whose beginnings show those sets."""
    ends: list[int]
    """The length of that beginning, for each size."""
    needs: list[int]
    """The number of new inputs, from each size to the next."""


class _Given(Experiment):
    """The experiment, given the inputs that are drawn."""

    def __init__(self, p: Problem, variables: set[Variable], xs: Sequence[int]) -> None:
        self.xs = xs
        super().__init__(p, variables)

    def _chance_kept(self) -> Fraction:
        return ONE

    def _drawn(self, f: Target) -> Iterator[tuple[Pairs, Fraction]]:
        yield tuple((x, f.shown[x].index(ONE)) for x in self.xs), ONE


class Along(Evaluator):
    """Terms on a stretch of sizes, if m is a `Ratio`; or at one size, however large."""

    def __init__(self, problem: Problem, m: Varying, laws: Laws | None = None) -> None:
        problem.require_independent("the rule seen-sets")
        super().__init__(problem, m)
        self.laws = {} if laws is None else laws
        self.known: dict[Hashable, Datum] = {}

    def evaluate(self, term: terms.Term, scope: Scope = NO_NAMES) -> Varying:
        if term.free_names and not isinstance(term, terms.Quantity):
            return super().evaluate(term, scope)
        if (known := key(term, scope)) not in self.known:
            self.known[known] = super().evaluate(term, scope)
        return self.known[known]

    def number_of(self, value: Varying) -> Varying:
        return value

    def sum(self, summands: Iterable[Varying]) -> Varying:
        result = ZERO
        for summand in summands:
            result = self.charged(result + summand)
        return result

    def floor(self, value: Varying) -> Varying:
        if not isinstance(value, Ratio):
            return super().floor(value)
        _, shift = value.line()  # its slope is whole
        return value + (floor(shift) - shift)

    def charged(self, datum: Varying) -> Varying:
        self.problem.budget.spend(1 + (bits(datum) // 1000) ** 2 if type(datum) is Fraction else 1)
        return datum

    def _compute(self, term: terms.Term, scope: Scope) -> Varying:
        p = self.problem
        match term:
            case terms.Worst(operand):
                truths = (replace(p, truth=evenly_on([f])) for f in p.hypotheses)
                return max(
                    Along(each, self.m, self.laws).constant(operand, scope) for each in truths
                )
            case terms.Cost(learner, size):
                risk = terms.Variable("risk", learner, (size,))
                return self._mean(terms.Moment("E", risk, None), term, scope)
            case terms.Moment() | terms.Probability():
                return self._mean(term, term, scope)
            case terms.Variance(size=size) | terms.Minimax(size=size):
                self._varying_size(size, scope)
                return self._plain(term, scope)
        return super()._compute(term, scope)

    def _plain(self, term: terms.Term, scope: Scope) -> Fraction:
        """A value from the joint table, which needs the size to be a number."""
        varies = isinstance(self.m, Ratio)
        if varies and M in terms.inside(term):
            raise NoForm
        plain = Evaluator(self.problem, 0 if varies else self.m)
        return plain.constant(term, self.fixed(term, scope))

    def _varying_size(self, term: terms.Term, scope: Scope) -> Varying:
        size: Varying = self.value(term, scope)
        p = self.problem
        if size < 0 or (not p.design.repeats and size > sum(map(bool, p.sampling))):
            raise Undefined
        if (size.line()[1] if isinstance(size, Ratio) else size).denominator != 1:
            raise Undefined
        return size

    def _mean(self, term: Statistic, as_written: terms.Term, scope: Scope) -> Varying:
        """A sum over the sets that are seen at each size that is named."""
        p = self.problem
        named: dict[Hashable, tuple[terms.Term, Varying]] = {}
        for child in term.children:
            for node, names in self.sized_parts(child, scope):
                named[key(node, names)] = node, self._varying_size(node.children[0], names)
        sizes: list[Varying] = [ZERO]
        for size in sorted(size for _, size in named.values()):
            if size > sizes[-1]:
                sizes.append(size)
        varies = isinstance(self.m, Ratio) and (M in terms.inside(term) or term.free_names)
        risks = {name: v for name, (v, _) in named.items() if isinstance(v, terms.Variable)}
        others = (node for node in term.own_parts if not isinstance(node, terms.Variable))
        by_sets = not any(
            terms.draws(node) or terms.reads_outcome(node) for node in others
        ) and all(
            v.function == "risk" and merging.sees_only_sets(p, p.learner(v.learner))
            for v in risks.values()
        )
        if not by_sets or not (varies or sizes[-1] > p.n) or not named:
            return self._plain(as_written, scope)
        places = {name: sizes.index(size) for name, (_, size) in named.items()}
        sums: list[Varying] = [ZERO] * 3  # of the chance, times 1, x and x²
        p.budget.spend(50 * len(sizes) ** sum(map(bool, p.sampling)))
        for chance, xs, ends, needs in self._histories(sizes):
            if not p.design.test_points(xs):
                continue
            variables = {
                name: Variable("worst" if v.worst_ties else "risk", v.learner, ends[places[name]])
                for name, v in risks.items()
            }
            try:
                given = self._moments(term, scope, variables, xs)
            except Undefined:  # which counts only if so many draws can show those sets
                if all(b - a >= k for a, b, k in zip(sizes, sizes[1:], needs, strict=False)):
                    raise Undefined from None
                continue
            sums = [
                self.charged(s + chance * e) if isinstance(e, Ratio) or e else s
                for s, e in zip(sums, given, strict=True)
            ]
        share = raised(sums[0], -ONE) if term.given or p.test == "ots" else ONE
        mean = sums[1] * share
        is_variance = isinstance(term, terms.Moment) and term.function == "Var"
        return sums[2] * share - mean * mean if is_variance else mean

    def _moments(
        self, term: Statistic, scope: Scope, named: Mapping[Hashable, Variable], xs: Sequence[int]
    ) -> list[Varying]:
        """The means of 1, x and x² on what is given, if these inputs are drawn."""
        sums = [ZERO] * 3
        for values, chance in self._law(tuple(named.values()), tuple(xs)).items():
            within = _GivenRisks(self, dict(zip(named, values, strict=True)))
            if term.is_new:
                self.problem.budget.spend(term.weight)
            if term.given is None or within.truth(term.given, scope):
                if isinstance(term, terms.Probability):
                    powers = ONE, ONE * within.truth(term.event, scope), ZERO
                else:
                    x: Varying = within.value(term.operand, scope)
                    powers = ONE, x, x * x if term.function == "Var" else ZERO
                sums = [self.charged(s + chance * e) for s, e in zip(sums, powers, strict=True)]
        return sums

    def _law(self, risks: tuple[Variable, ...], xs: Word) -> dict[Vector, Fraction]:
        truth = self.problem.truth
        words = isinstance(truth, Listed) and tuple((f.weight, f.word) for f in truth.targets)
        if (known := (words, risks, xs)) not in self.laws:
            law: dict[Vector, Fraction] = {}
            for outcome in _Given(self.problem, set(risks), xs).outcomes():
                values = tuple(rational(outcome.values[risk]) for risk in risks)
                law[values] = law.get(values, ZERO) + rational(outcome.chance)
            self.laws[known] = law
        return self.laws[known]

    def _histories(self, sizes: Sequence[Varying]) -> Iterator[_History]:
        """Each way in which the set of seen inputs can grow through these sizes."""
        p = self.problem
        if len(sizes) == 1:
            yield _History(ONE, [], [0], [])
            return
        power_of = cache(lambda mass: raised(mass, sizes[-1] - sizes[-2]))
        for chance, xs, ends, needs in self._histories(sizes[:-1]):
            seen = sum((p.sampling[x] for x in set(xs)), ZERO)
            for new in _subsets([x for x in range(p.n) if p.sampling[x] and x not in xs]):
                if new or xs:
                    further = ZERO
                    for mass, sign in signed_masses(seen, (p.sampling[x] for x in new)).items():
                        further = self.charged(further + power_of(mass) * sign)
                    longer = [*xs, *(new or xs[:1])]
                    yield _History(
                        chance * further, longer, [*ends, len(longer)], [*needs, len(new)]
                    )


class _GivenRisks(Along):
    """Terms within an E, Var or P, once its risks have values."""

    def __init__(self, outer: Along, risks: Mapping[Hashable, Fraction]) -> None:
        super().__init__(outer.problem, outer.m, outer.laws)
        self.outer, self.risks = outer, risks

    def evaluate(self, term: terms.Term, scope: Scope = NO_NAMES) -> Varying:
        if isinstance(term, terms.Variable):
            expect(key(term, scope) in self.risks, "a size that numbers, m, n and r settle")
            return self.risks[key(term, scope)]
        if isinstance(term, terms.Quantity):
            return self.outer.evaluate(term, scope)
        return super().evaluate(term, scope)


def _subsets(items: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return (some for k in range(len(items) + 1) for some in combinations(items, k))


def check_from(p: Problem, statement: Statement, first: int) -> bool:
    """Check that the statement holds at every m from the first. Say whether some m is a case.

    An assumption that speaks of a hole is done without, which is sound.
    """
    cases, assumed = [p], statement.assumptions
    if is_hole(p.nature):
        require(_mixing(statement.condition, {}) <= 1, "the condition is not linear", NotLinear)
        cases = [replace(p, truth=evenly_on([f])) for f in targets_of(p.nature)]
        assumed = tuple(each for each in assumed if _degree(each, {}) == 0)
    met = [_walk(case, assumed, statement.condition, first) for case in cases]
    return any(met) and assumed == statement.assumptions


def _walk(p: Problem, assumed: Sequence[terms.Term], condition: terms.Term, first: int) -> bool:
    """`check_from` for a problem with no hole: the sizes are taken stretch by stretch."""
    laws: Laws = {}

    def answer(m: Varying) -> bool | None:
        evaluator = Along(p, m, laws)
        try:
            return evaluator.truth(condition) if all(map(evaluator.truth, assumed)) else None
        except Undefined:
            return None

    waiting, met = [(first, 1)], False
    while waiting:
        m, period = heappop(waiting)
        on = Stretch(p.budget, period, m % period, m // period)
        try:
            said = answer(Ratio(on, {LINEAR: period * ONE}, UNIT) + m % period)
        except Finer as finer:
            p.budget.spend(1000 * finer.args[0])
            for part in range(finer.args[0]):
                heappush(waiting, (m + part * period, finer.args[0] * period))
            continue
        except NoForm:
            require(on.end is not None, "a term has no closed form, and its sizes have no end")
            said, on.end = answer(m), on.start + 1
        require(said is not False, f"the condition fails at m = {m}")
        met = met or said is True
        if on.end is not None:
            heappush(waiting, (on.size(on.end), period))
    return met


def _mixing(condition: terms.Term, names: Mapping[str, int]) -> int:
    """A condition's degree: at most 1 if the truths that meet it are closed under mixing."""
    match condition:
        case terms.Comparison(sides, relations) if SIGNS.keys() >= set(relations):
            return max(_degree(side, names) for side in sides)
        case terms.Junction(connective, parts):
            degrees = [_mixing(part, names) for part in parts]
            return max(degrees) if connective == "and" else sum(degrees)
        case terms.Apply("all", (terms.Comprehension(bare=True) as binder,)):
            return _of_binder(_mixing, binder, names)
        case terms.Use():
            return _of_use(_mixing, condition, names)
    return 2 * _degree(condition, names)


def _degree(node: terms.Term, names: Mapping[str, int]) -> int:
    """How a value depends on the truth: 0 for not at all, 1 for linearly, and more otherwise."""
    match node:
        case terms.Name(name):
            return names[name]
        case terms.Worst():
            return 2 * sum(names[name] for name in node.free_names)
        case terms.Cost(_, inner) | terms.Moment("E", inner, None) | terms.Probability(inner, None):
            return 1 + _degree(inner, names)
        case terms.Moment() | terms.Probability() | terms.Variance():
            return 2
        case terms.Entries(name) | terms.Property(_, name):
            return 2 if name in ("prior", "truth") else 0
        case terms.Negative(inner) | terms.Apply("sum" | "mean", (inner,)):
            return _degree(inner, names)
        case terms.Operation("+" | "-", left, right):
            return max(_degree(left, names), _degree(right, names))
        case terms.Operation("*" | "/" as operator, left, right):
            return _degree(left, names) + _degree(right, names) * (1 if operator == "*" else 2)
        case terms.Conditional(then, condition, otherwise):
            return max(
                _degree(then, names), _degree(otherwise, names), 2 * _degree(condition, names)
            )
        case terms.Comprehension():
            return _of_binder(_degree, node, names)
        case terms.Use():
            return _of_use(_degree, node, names)
    return 2 * sum(_degree(child, names) for child in node.children)


Degree = Callable[[terms.Term, Mapping[str, int]], int]


def _of_binder(degree: Degree, binder: terms.Comprehension, names: Mapping[str, int]) -> int:
    """The degree of the body, provided that the truth changes no range and no filter."""
    for clause in binder.clauses:
        if _degree(clause.term, names):
            return 2
        names = {**names, **dict.fromkeys(terms.names_in(clause.pattern), 0)}
    return degree(binder.body, names)


def _of_use(degree: Degree, use: terms.Use, names: Mapping[str, int]) -> int:
    """An argument counts even if the body ignores it, since it decides where the use is defined."""
    given = {name: _degree(argument, names) for name, argument in use.bindings}
    return max([degree(use.body, given), *given.values()])
