"""Random variables, and the outcomes of the experiment: a target, a training set, and choices.

A target that is drawn from a Dirichlet law is kept as unknowns, one for each input and label. A
variable is then a polynomial in them, and the mean of a monomial is the chance of further pairs.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, pairwise, product
from math import prod

from . import learners, merging
from .designs import Pairs, Target
from .model import Dirichlet, Learner, Prior, Problem, evenly_on, targets_of
from .polynomials import ONE, ZERO, Poly, Value, dot, rational, total, var
from .reading import Rejected, Undefined, require

Table = Sequence[Sequence[Value]]
"""For each input, the probability of each label."""
Choice = Callable[[int], Mapping[int, Value]]
"""What a learner has chosen: for an input, the law of its guess there."""
TARGET = "f"


@dataclass(frozen=True)
class Variable:
    """A random variable of a term, once its arguments are numbers."""

    function: str
    """risk, train or kfold; worst, for a risk with the worst ties; or sample, of no learner."""
    learner: str
    size: int
    folds: int = 1

    @property
    def chooser(self) -> str:
        """The name of the learner's choice, of which there is one at each size."""
        return f"{self.learner}@{self.size}"

    def ends(self) -> list[int]:
        """The ends of the consecutive folds, from 0. The first size mod folds are longer."""
        short, longer = divmod(self.size, self.folds)
        return [0, *accumulate(short + (i < longer) for i in range(self.folds))]


@dataclass(frozen=True)
class Outcome:
    """By default, the one outcome of an experiment that has no target and no training set."""

    chance: Value = ONE
    values: Mapping[Variable, Value] = field(default_factory=dict)
    seen: Mapping[str, tuple[Prior, Pairs]] = field(default_factory=dict)
    """For the target and each chooser: the law that it was drawn from, and the pairs since seen."""
    target: Table = ()
    training: Pairs = ()
    risk: Callable[[Choice, Pairs], Value] = lambda h, d: ZERO

    def mean(self, value: Value) -> Fraction:
        """The mean over the unknowns. Given d, the target and the choices are independent."""
        if not isinstance(value, Poly):
            return value
        return total(c * self._moment(monomial) for monomial, c in value.terms.items())

    def _moment(self, monomial: Sequence[str]) -> Fraction:
        moment, unknowns = ONE, [name.split("_") for name in monomial]
        for owner in {owner for owner, _, _ in unknowns}:
            law, d = self.seen[owner]
            further = tuple((int(x), int(y)) for of, x, y in unknowns if of == owner)
            moment *= rational(law.evidence(d + further)) / rational(law.evidence(d))
        return moment


def number_of(value: Value) -> Fraction:
    if isinstance(value, Poly):
        raise Rejected(
            "under a Dirichlet law, only a polynomial in the variables has an exact mean"
        )
    return value


def _unknowns(p: Problem, owner: str) -> Table:
    return [[var(owner, x, y) for y in range(p.r)] for x in range(p.n)]


def choices(p: Problem, learner: Learner, d: Pairs, chooser: str) -> list[tuple[Fraction, Choice]]:
    """What a learner may choose on d, each with its probability."""

    def following(word: Sequence[int]) -> Choice:
        return lambda q: {word[q]: ONE}

    def drawing(target: Table) -> Choice:
        return lambda q: dict(zip(p.label_guesses(), target[q], strict=True))

    def best_for(f: Target) -> Choice:
        return cache(lambda q: learners.least_loss(p, p.design.at_test(f)[q], q))

    match learner.kind:
        case "erm" | "constant":
            picked = learners.word_chances(p, learner, d)
            return [(chance, following(learner.words[i])) for i, chance in picked.items()]
        case "choose":
            return [(chance, following(h)) for chance, h in learners.chosen_words(p, learner, d)]
        case "map":
            picked = learners.target_chances(p, learner, d)
            return [(chance, best_for(targets_of(p.prior)[i])) for i, chance in picked.items()]
        case "gibbs" if p.design.test_is_evidence:
            pass  # it draws a target anew at each test point
        case "gibbs" if isinstance(p.prior, Dirichlet):
            return [(ONE, drawing(_unknowns(p, chooser)))]
        case "gibbs":
            weights = learners.posterior(p, learner, d)
            if mass := total(weights):
                joint = zip(weights, targets_of(p.prior), strict=True)
                return [
                    (weight / mass, drawing(f.tested or f.shown)) for weight, f in joint if weight
                ]
        case "cross-validation":
            return [
                (chance * further, h)
                for i, chance in learners.learner_chances(p, learner, d).items()
                for further, h in choices(p, learner.among[i], d, chooser)
            ]
    return [(ONE, cache(partial(learners.guess, p, learner, d)))]  # it flips its coins at each q


@dataclass(frozen=True)
class Truth:
    """A target that nature may draw."""

    weight: Value
    labels: Table
    stream: Target
    """What the design is run on: the target itself, or a stand-in with the same possible labels."""
    law: Prior
    """The law of the labels, given as much as is known of the target."""


class Experiment:
    """The experiment of one E, Var or P, which names these variables."""

    def __init__(self, p: Problem, variables: Collection[Variable], ordered: bool = False) -> None:
        """`ordered` says that a term reads the order of a sample."""
        self.p, self.variables = p, [v for v in variables if v.function != "sample"]
        if Dirichlet in (type(p.prior), type(p.nature)):
            p.require_independent("an E, Var or P under a Dirichlet law")
        used = (p.learner(v.learner) for v in self.variables)
        ordered = ordered or not all(merging.ignores_order(p, learner) for learner in used)
        self.ordered = ordered or not p.design.independent
        for v in variables:
            fits = v.function != "worst" or p.learner(v.learner).words
            require(fits, "only erm has worst ties")
            if v.function in ("train", "kfold") and not 1 <= v.folds <= v.size:
                raise Undefined
        self.choosers = {v.chooser: v for v in variables if v.function in ("risk", "train")}
        risks = [v.size for v in variables if v.function in ("risk", "worst")]
        self.tested = max(risks, default=None)
        # With one pair in each fold, their order does not matter.
        folds = (end for v in variables if v.folds < v.size for end in v.ends())
        self.cuts = sorted({0, *(v.size for v in variables), *folds})
        if self.ordered:
            self.cuts = list(range(self.cuts[-1] + 1))
        self.choices, self.held_out = cache(self._choices), cache(self._held_out)
        self.mass = self._chance_kept()

    def _chance_kept(self) -> Fraction:
        return self.p.chance_kept(self.cuts, self.tested)

    def _drawn(self, f: Target) -> Iterator[tuple[Pairs, Fraction]]:
        """The training sets that leave a test point for the largest risk."""
        p = self.p
        for d, chance in p.training_sets(f, self.cuts):
            p.budget.spend(p.n * p.slowness(0))
            if self.tested is None or p.design.test_pair(f, d[: self.tested]):
                yield d, chance

    def _truths(self) -> Iterator[Truth]:
        if isinstance(nature := self.p.nature, Dirichlet):
            yield Truth(ONE, _unknowns(self.p, TARGET), self.p.any_labels, nature)
        else:
            yield from (Truth(f.weight, f.shown, f, evenly_on([f])) for f in nature.targets)

    def _omitted(self, truth: Truth, d: Pairs) -> Value:
        """The factor of P(d | target) that the stream omits, if it is run on a stand-in."""
        return truth.law.evidence(d) if isinstance(truth.law, Dirichlet) else ONE

    def _test_points(self, d: Pairs) -> Sequence[tuple[int, Value]]:
        return self.p.design.test_points([x for x, _ in d])

    def number_of(self, value: Value) -> Fraction:
        return number_of(value)

    def outcomes(self) -> Iterator[Outcome]:
        """The outcomes of positive probability."""
        p, size = self.p, self.cuts[-1]
        steps = (10 + size + len(self.variables) * (p.n + size) * len(p.loss)) * p.slowness(size)
        for truth in self._truths():
            p.budget.spend(p.n * p.r * len(p.loss))
            risk = self._risks_on(truth)
            for d, chance in self._drawn(truth.stream):
                seen = {name: (p.prior, d[: v.size]) for name, v in self.choosers.items()}
                seen[TARGET] = truth.law, d
                options = [
                    self.choices(v, self._as_read(d[: v.size])) for v in self.choosers.values()
                ]
                p.budget.spend(prod(map(len, options)) * steps)
                drawn = truth.weight * (self._omitted(truth, d) * (chance / self.mass))
                for made in product(*options):
                    chosen = dict(zip(self.choosers, (h for _, h in made), strict=True))
                    values = {v: self._value(v, risk, d[: v.size], chosen) for v in self.variables}
                    weight = drawn * prod((c for c, _ in made), start=ONE)
                    yield Outcome(weight, values, seen, truth.labels, d, risk)

    def _as_read(self, d: Pairs) -> Pairs:
        """The training set, sorted if its order cannot matter, so that choices are shared."""
        return d if self.ordered else tuple(sorted(d))

    def _choices(self, v: Variable, d: Pairs) -> list[tuple[Fraction, Choice]]:
        p = replace(self.p, ties="split") if v.function == "worst" else self.p
        found = choices(p, p.learner(v.learner), d, v.chooser)
        p.budget.spend(len(found) * p.n * p.r * len(p.loss))
        return found

    def _risks_on(self, truth: Truth) -> Callable[[Choice, Pairs], Value]:
        """The risk on this target, as a function of a choice and of the training set."""
        p = self.p

        @cache
        def cost(q: int, g: int) -> Value:
            return dot(p.losses(g), truth.labels[q])

        def risk(h: Choice, d: Pairs) -> Value:
            if not p.design.independent:
                test = p.design.test_pair(truth.stream, d)
                return dot(test.values(), (learners.mean_loss(p, h(q), y) for q, y in test))
            return total(
                asked * total(chance * cost(q, g) for g, chance in h(q).items())
                for q, asked in self._test_points(d)
            )

        return risk

    def _value(
        self,
        v: Variable,
        risk: Callable[[Choice, Pairs], Value],
        d: Pairs,
        chosen: Mapping[str, Choice],
    ) -> Value:
        match v.function:
            case "risk":
                return risk(chosen[v.chooser], d)
            case "worst":
                fittest = self.choices(v, self._as_read(d))
                self.p.budget.spend(len(fittest) * self.p.n * len(self.p.loss))
                return max(self.number_of(risk(h, d)) for _, h in fittest)
            case "train":
                h = chosen[v.chooser]
                return total(learners.mean_loss(self.p, h(x), y) for x, y in d) * (ONE / v.size)
            case "kfold":
                return self.held_out(v, d)
        raise NotImplementedError(f"the variable {v.function} has no meaning")

    def _held_out(self, v: Variable, d: Pairs) -> Value:
        p, learner = self.p, self.p.learner(v.learner)
        losses = (
            learners.mean_loss(p, learners.guess(p, learner, d[:start] + d[end:], x), y)
            for start, end in pairwise(v.ends())
            for x, y in d[start:end]
        )
        return total(losses) * (ONE / v.size)
