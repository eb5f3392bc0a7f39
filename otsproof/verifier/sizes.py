"""Claims about every size m at once, and about very large sizes.

Rule `seen-sets` gives a term a closed form in m. If the truth is left open (a hole), rule
`linearity` reduces the claim to single functions.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from itertools import combinations
from typing import NamedTuple

from . import learners, terms
from .designs import Pairs, Target, signed_masses
from .evaluation import Evaluator
from .model import Listed, Problem, evenly_on, is_hole, targets_of
from .polynomials import ONE, ZERO, bits, rational
from .powers import LINEAR, UNIT, Finer, NoForm, Ratio, Stretch, Varying, raised
from .reading import NotLinear, Undefined, Vector, Word, require
from .variables import Experiment, Variable

M = terms.Symbol("m")
Laws = dict[object, dict[Vector, Fraction]]
"""The joint laws of risks in one problem, by the truth, the risks and the inputs that are drawn."""


def sees_only_sets(p: Problem, name: str) -> bool:
    """Whether each input always shows one label, and seeing it again changes no choice."""
    if p.noise or not p.design.repeats or not isinstance(p.nature, Listed):
        return False
    learner, drawn = learners.named(p, name), [x for x in range(p.n) if p.sampling[x]]
    words = [f.word for f in p.nature.targets if f.word]
    if len(words) < len(p.nature.targets):
        return False
    p.budget.spend(len(words) * p.n * (1 + len(learner.words) + len(p.hypotheses)))
    match learner.kind:
        case "bayes" | "gibbs" | "map":
            return isinstance(p.prior, Listed) and all(f.word for f in p.prior.targets)
        case "erm":  # if one word is best on every pair, the best words are just those
            least = [
                [min(p.loss[h[x]][y] for h in learner.words) for y in range(p.r)]
                for x in range(p.n)
            ]
            return all(
                any(all(p.loss[h[x]][f[x]] == least[x][f[x]] for x in drawn) for h in learner.words)
                for f in words
            )
        case "one-inclusion":
            return all(any(all(h[x] == f[x] for x in drawn) for h in p.words()) for f in words)
    return learner.kind in ("memoriser", "constant", "random")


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

    def __init__(
        self,
        problem: Problem,
        m: Varying,
        laws: Laws | None = None,
        drawn: Mapping[terms.Node, Varying] | None = None,
    ) -> None:
        problem.require_independent("the rule seen-sets")
        super().__init__(problem, m)
        self.laws = {} if laws is None else laws
        self.known: dict[terms.Node, Varying] = dict(drawn or {})

    def value(self, term: terms.Term) -> Varying:
        if term not in self.known:
            self.known[term] = self._charged(self._compute(term))
        return self.known[term]

    def constant(self, term: terms.Term) -> Varying:
        return self.value(term)

    def _charged(self, value: Varying) -> Varying:
        self.problem.budget.spend(1 if isinstance(value, Ratio) else 1 + (bits(value) // 1000) ** 2)
        return value

    def _compute(self, term: terms.Term) -> Varying:
        p = self.problem
        match term:
            case terms.Symbol("m"):
                return self.m * ONE
            case terms.Operation("/", left, right):
                return self.value(left) * raised(self.value(right), -ONE)
            case terms.Operation("**", left, right):
                return raised(self.value(left), self.value(right))
            case terms.Worst(operand):
                truths = (replace(p, truth=evenly_on([f])) for f in p.hypotheses)
                return max(Along(each, self.m, self.laws).value(operand) for each in truths)
            case terms.Cost(learner, size):
                risk = terms.Variable("risk", learner, (size,))
                return self._mean(terms.Moment("E", risk, None), term)
            case terms.Moment() | terms.Probability():
                return self._mean(term, term)
            case terms.Variance(size=size) | terms.Minimax(size=size):
                self._whole(size)
                return self._plain(term)
        return super()._compute(term)

    def _plain(self, term: terms.Term) -> Fraction:
        """A value from the joint table, which needs the size to be a number."""
        varies = isinstance(self.m, Ratio)
        if varies and M in terms.inside(term):
            raise NoForm
        return Evaluator(self.problem, 0 if varies else self.m).constant(term)

    def _whole(self, term: terms.Term) -> Varying:
        size, p = self.value(term), self.problem
        if size < 0 or (not p.design.repeats and size > sum(map(bool, p.sampling))):
            raise Undefined
        if (size.line()[1] if isinstance(size, Ratio) else size).denominator != 1:
            raise Undefined
        return size

    def _mean(self, term: terms.Moment | terms.Probability, as_written: terms.Term) -> Varying:
        """A sum over the sets that are seen at each size that is named."""
        p, subject = self.problem, term.operand if isinstance(term, terms.Moment) else term.event
        named = {v: self._whole(v.arguments[0]) for v in terms.variables((subject, term.given))}
        sizes: list[Varying] = [ZERO]
        for size in sorted(named.values()):
            if size > sizes[-1]:
                sizes.append(size)
        varies = isinstance(self.m, Ratio) and M in terms.inside(term)
        by_sets = all(v.function == "risk" and sees_only_sets(p, v.learner) for v in named)
        if not by_sets or not (varies or sizes[-1] > p.n) or not named:
            return self._plain(as_written)
        places = {v: sizes.index(size) for v, size in named.items()}
        numbers = terms.inside((subject, term.given), (terms.Variable, *terms.Quantity.__args__))
        outer = [node for node in numbers if isinstance(node, terms.Quantity)]
        sums: list[Varying] = [ZERO] * 3  # of the chance, times 1, x and x²
        p.budget.spend(50 * len(sizes) ** sum(map(bool, p.sampling)))
        for chance, xs, ends, needs in self._histories(sizes):
            if p.design.test_points(xs):
                try:
                    given = self._moments(term, outer, {v: ends[places[v]] for v in named}, xs)
                except Undefined:  # which counts only if so many draws can show those sets
                    if all(b - a >= k for a, b, k in zip(sizes, sizes[1:], needs, strict=False)):
                        raise Undefined from None
                    continue
                sums = [
                    self._charged(s + chance * e) if isinstance(e, Ratio) or e else s
                    for s, e in zip(sums, given, strict=True)
                ]
        share = raised(sums[0], -ONE) if term.given or p.test == "ots" else ONE
        mean = sums[1] * share
        is_variance = isinstance(term, terms.Moment) and term.function == "Var"
        return sums[2] * share - mean * mean if is_variance else mean

    def _moments(
        self,
        term: terms.Moment | terms.Probability,
        outer: Sequence[terms.Term],
        sizes: Mapping[terms.Variable, int],
        xs: Sequence[int],
    ) -> list[Varying]:
        named = {
            v: Variable("worst" if v.worst_ties else "risk", v.learner, size)
            for v, size in sizes.items()
        }
        numbers: dict[terms.Node, Varying] = {}
        for node in outer:
            with suppress(Undefined):  # it is found to be so again, wherever it is read
                numbers[node] = self.value(node)
        sums = [ZERO] * 3
        for values, chance in self._law(tuple(named.values()), tuple(xs)).items():
            numbers.update(zip(named, values, strict=True))
            within = Along(self.problem, self.m, self.laws, numbers)
            if term.given is None or within.truth(term.given):
                if isinstance(term, terms.Probability):
                    powers = ONE, ONE * within.truth(term.event), ZERO
                else:
                    x = within.value(term.operand)
                    powers = ONE, x, x * x if term.function == "Var" else ZERO
                sums = [self._charged(s + chance * e) for s, e in zip(sums, powers, strict=True)]
        return sums

    def _law(self, risks: tuple[Variable, ...], xs: Word) -> dict[Vector, Fraction]:
        truth = self.problem.truth
        words = isinstance(truth, Listed) and tuple((f.weight, f.word) for f in truth.targets)
        if (key := (words, risks, xs)) not in self.laws:
            law: dict[Vector, Fraction] = {}
            for outcome in _Given(self.problem, set(risks), xs).outcomes():
                values = tuple(rational(outcome.values[risk]) for risk in risks)
                law[values] = law.get(values, ZERO) + rational(outcome.chance)
            self.laws[key] = law
        return self.laws[key]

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
                        further = self._charged(further + power_of(mass) * sign)
                    longer = [*xs, *(new or xs[:1])]
                    yield _History(
                        chance * further, longer, [*ends, len(longer)], [*needs, len(new)]
                    )


def _subsets(items: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return (some for k in range(len(items) + 1) for some in combinations(items, k))


def check_from(p: Problem, statement: terms.Statement, first: int) -> bool:
    """Check that the statement holds at every m from the first. Say whether some m is a case.

    An assumption that speaks of a hole is done without, which is sound.
    """
    cases, assumed = [p], statement.assumptions
    if is_hole(p.nature):
        require(_degree(statement.condition) <= 1, "the condition is not linear", NotLinear)
        cases = [replace(p, truth=evenly_on([f])) for f in targets_of(p.nature)]
        assumed = tuple(each for each in assumed if _degree(each) == 0)
    met = [_walk(case, assumed, statement.condition, first) for case in cases]
    return any(met) and assumed == statement.assumptions


def _walk(
    p: Problem, assumed: Sequence[terms.Condition], condition: terms.Condition, first: int
) -> bool:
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


def _degree(node: object) -> int:
    """How a term depends on the truth: 0 for not at all, 1 for linearly, and more otherwise.

    A condition has the degree 1 if the truths that meet it are closed under mixing.
    """
    match node:
        case terms.Worst():
            return 0
        case terms.Cost(_, size):
            return 1 + _degree(size)
        case terms.Moment("E", inner, None) | terms.Probability(inner, None):
            return 1 + _degree(inner)
        case terms.Moment() | terms.Probability() | terms.Variance():
            return 2
        case terms.Entries(name) | terms.Property(_, name):
            return 2 * (name in ("prior", "truth"))
        case terms.Negative(operand):
            return _degree(operand)
        case terms.Operation("+" | "-", left, right):
            return max(_degree(left), _degree(right))
        case terms.Operation("*" | "/" as operator, left, right):
            return _degree(left) + _degree(right) * (1 if operator == "*" else 2)
        case terms.Comparison(parts, relations) if "!=" not in relations:
            return max(map(_degree, parts))
        case terms.Junction(connective, conditions):
            degrees = list(map(_degree, conditions))
            return max(degrees) if connective == "and" else sum(degrees)
        case tuple():
            return sum(map(_degree, node))
    return 2 * _degree(tuple(vars(node).values())) if isinstance(node, terms.Node) else 0
