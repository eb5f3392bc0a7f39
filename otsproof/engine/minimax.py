"""The best possible learner for a class: the least, over all learners, of the worst cost.

A learner takes one decision for each training set and test point; a proper one, for each training
set. All that matters of a training set is its likelihood under each word (a hypothesis of the
class), up to a factor.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from numbers import Rational
from typing import Any, TypeAlias

from otsproof.engine.games import Decision, Game
from otsproof.engine.merging import Merging, may_merge
from otsproof.engine.prices import CALL, OUT_OF_REACH, STEP, binomial, capped
from otsproof.engine.seen_sets import Inputs, chances_of_sets
from otsproof.engine.training_sets import (
    Sample,
    count_training_sets,
    labellings,
    samples,
    training_inputs,
)
from otsproof.model.alphabets import Word
from otsproof.model.arithmetic import EXACT, Undefined
from otsproof.model.core import Model, Training
from otsproof.model.errors import InputError, LimitError
from otsproof.model.gmp import mpq
from otsproof.model.learners import (
    Choices,
    Constant,
    Guess,
    Learner,
    as_guesses,
    class_as_guesses,
    mix,
)
from otsproof.model.number_types import Matrix, Num
from otsproof.model.numbers import dot, fraction, ratio
from otsproof.model.priors import Belief, FiniteBelief, as_finite, evenly

Likelihood: TypeAlias = tuple[tuple[int, Num], ...]
"""The position of each word that can give a training set, with the chance of its labels."""
TestedAt: TypeAlias = int | tuple[tuple[int, Num], ...]
"""What one decision answers: a test point; or for a proper learner, all, with their chances."""
Questions: TypeAlias = tuple[tuple[TestedAt, Num], ...]
"""The decisions that follow a training set, each with its probability."""
Situation: TypeAlias = tuple[Likelihood, TestedAt]
"""All that a learner needs to know in order to take a decision."""
Labelling: TypeAlias = tuple[Training, Num, Likelihood]
"""A training set, with a factor and a likelihood whose product is its chance."""
IS_PROPER = {"minimax": False, "proper_minimax": True}


def check(model: Model, proper: bool) -> None:
    model.the_class("a minimax learner")
    assert model.loss.matrix  # a loss that is no matrix raises an error that says so
    if model.inputs.has_equal_values:
        raise InputError(
            "a minimax learner tells all inputs apart, but some rows of this table have equal "
            "features; merge = true makes one input of them"
        )
    if proper:
        class_as_guesses(model, "a proper learner")


class Solution:
    """A prior and a learner. The prior's Bayes cost and the learner's worst cost are `value`."""

    def __init__(self, model: Model, size: int, proper: bool) -> None:
        self.model, self.size, self.proper = model, size, proper
        self.words = model.the_class("a minimax learner")
        self.pairs = size * model.design.step
        self._targets = list(map(model.shown, self.words))
        self._tested = list(map(model.design.at_test, self._targets))
        self._positions = {id(f): i for i, f in enumerate(self._targets)}  # two may be equal
        self._flat = FiniteBelief(tuple((1, f) for f in self._targets), model.r)
        if not model.design.independent:
            self._flat = self._given_a_test_point()
        self._certain = [(i, 1) for i in range(len(self.words))]
        self._risks: dict[TestedAt, Matrix] = {}
        self._plays: dict[Situation, dict[Any, Fraction]] = {}
        self._equilibrium = self._game().solve()
        self.value: Num = self._equilibrium.value

    @property
    def prior(self) -> dict[Word, Fraction]:
        weights = zip(self.words, self._equilibrium.prior, strict=True)
        return {word: fraction(weight) for word, weight in weights if weight}

    def _samples(self) -> Iterator[Sample]:
        return samples(self.model, [self.pairs], may_merge(self.model, []), self.pairs, self._flat)

    def _given_a_test_point(self) -> FiniteBelief:
        """Each word, weighted by 1 over its own chance that a run is kept."""
        kept: list[Num] = [0] * len(self.words)
        for sample in self._samples():
            for chance, f in as_finite(sample.belief).terms:
                kept[self._positions[id(f)]] += chance
        for chance in kept:
            self.model.arithmetic.require_nonzero(chance)
        weights = (ratio(1, chance) for chance in kept)
        return FiniteBelief(tuple(zip(weights, self._targets, strict=True)), self.model.r)

    def _by_inputs(self, repeats: bool) -> Iterator[tuple[Questions, Num, list[Labelling]]]:
        """The training sets that leave a test point, in groups with the same inputs."""
        if self.model.design.independent:
            for xs, drawn in _training_inputs(self.model, self.size, repeats):
                if questions := self._questions(xs):
                    yield questions, drawn, self._labellings(xs)
            return
        for sample in self._samples():
            d = sample.training
            yield self._questions([x for x, _ in d]), 1, [(d, *self._likelihood(sample.belief))]

    def _game(self) -> Game:
        model = self.model
        mass: Num = 0
        numbers: dict[Likelihood, int] = {}  # a likelihood is slow to hash, so it gets a number
        chances: dict[Questions, dict[int, Num]] = defaultdict(lambda: defaultdict(int))
        for questions, drawn, labelled in self._by_inputs(repeats=model.noise is not None):
            mass, by_likelihood = mass + drawn, chances[questions]
            for _, factor, likelihood in labelled:
                by_likelihood[numbers.setdefault(likelihood, len(numbers))] += drawn * factor
        if not model.design.independent:  # each word has been divided by its own mass
            mass = 1
        stakes: dict[tuple[int, TestedAt], Num] = defaultdict(int)
        for questions, by_likelihood in chances.items():
            for (number, chance), (question, asked) in product(by_likelihood.items(), questions):
                stakes[number, question] += chance * asked
        game, likelihoods = Game(len(self.words), model.arithmetic), list(numbers)
        for (number, question), stake in stakes.items():
            decision = self._decision((likelihoods[number], question))
            game.add(decision, model.arithmetic.divide(stake, mass))
        return game

    def _questions(self, xs: Sequence[int]) -> Questions:
        points = tuple(self.model.design.test_points(xs))
        return ((points, 1),) if self.proper and points else points

    def _likelihood(self, belief: Belief) -> tuple[Num, Likelihood]:
        """A belief as a factor times a likelihood that starts with 1. Formulas are not divided."""
        terms = sorted(as_finite(belief).terms, key=lambda term: self._positions[id(term[1])])
        first = terms[0][0]
        if self.model.arithmetic is not EXACT or first == 1:
            return 1, tuple((self._positions[id(f)], p) for p, f in terms)
        return first, tuple((self._positions[id(f)], p / first) for p, f in terms)

    def _labellings(self, xs: Sequence[int]) -> list[Labelling]:
        """Each sorted training set on these inputs, and the chance of its labels in any order."""
        if self.model.noise is None:  # then one pass sorts the words by their labels
            fitting = defaultdict(list)
            for word, certain in zip(self.words, self._certain, strict=True):
                fitting[bytes(map(word.__getitem__, xs))].append(certain)
            labels = sorted(fitting)
            return [(tuple(zip(xs, ys, strict=True)), 1, tuple(fitting[ys])) for ys in labels]
        found = []
        for d, orders, belief in sorted(labellings(self._flat, Counter(xs).items(), self.model.r)):
            factor, likelihood = self._likelihood(belief)
            found.append((d, orders * factor, likelihood))
        return found

    def _risks_of(self, question: TestedAt) -> Matrix:
        """The risks by option and target. An option is a guess, or for a proper learner a word."""
        if question not in self._risks:
            if isinstance(question, int):
                shown = [f[question] for f in self._tested]
                risks = ((dot(losses, row) for row in shown) for losses in self.model.loss.matrix)
            else:
                asked = [chance for _, chance in question]
                by_word = (
                    zip(*(self._risks_of(q)[h[q]] for q, _ in question), strict=True)
                    for h in class_as_guesses(self.model, "a proper learner")
                )
                risks = ((dot(asked, row) for row in rows) for rows in by_word)
            self._risks[question] = tuple(map(tuple, risks))
        return self._risks[question]

    def _decision(self, situation: Situation) -> Decision:
        likelihood, question = situation
        costs = (tuple(p * risks[f] for f, p in likelihood) for risks in self._risks_of(question))
        return Decision(tuple(f for f, _ in likelihood), tuple(costs))

    def situation(self, d: Training, q: int | None) -> Situation:
        """The situation after d at the test point q, which is None for a proper learner."""
        question = tuple(self.model.design.test_points(x for x, _ in d)) if q is None else q
        weighted = ((w * self.model.design.likelihood(f, d), f) for w, f in self._flat.terms)
        if not (terms := tuple((weight, f) for weight, f in weighted if weight)):
            return (), question
        return self._likelihood(FiniteBelief(terms, self.model.r))[1], question

    def situations(self, repeats: bool) -> Iterator[tuple[Training, int | None, Situation]]:
        """Every situation that can occur. Without noise, `repeats` may be left out."""
        for questions, _, labelled in self._by_inputs(repeats):
            for (d, _, likelihood), (asked, _) in product(labelled, questions):
                yield d, asked if isinstance(asked, int) else None, (likelihood, asked)

    def play(self, situation: Situation) -> dict[Any, Fraction]:
        """The chance of each guess, by its position; or if proper, of each word."""
        if situation not in self._plays:
            matters = situation[1] != ()  # with no test point left, any word will do
            options = self._equilibrium.play(self._decision(situation)) if matters else {0: 1}
            self._plays[situation] = {
                self.words[option] if self.proper else option: fraction(chance)
                for option, chance in options.items()
            }
        return self._plays[situation]


def _training_inputs(model: Model, size: int, repeats: bool) -> Iterator[tuple[Inputs, Num]]:
    """Sorted inputs with their chances. Without `repeats`, a set stands for all its draws."""
    if repeats or not model.design.repeats:
        return training_inputs(model, size, Merging.ORDER)
    return iter(chances_of_sets(model, size).items())


def _essential(model: Model) -> Model:
    """The model without what a minimax does not depend on, so that solutions can be shared."""
    prior = evenly(model.the_class("a minimax learner"))
    if model.query is not None:  # it may read the prior and the rule for ties
        return model.but(truth=prior, engine="auto")
    return model.but(prior=prior, truth=None, ties="split", engine="auto")


def solve(model: Model, size: int, proper: bool) -> Solution | None:
    """The solution in exact numbers. None if no training set of this size leaves a test point."""
    exact = _essential(model).convert(lambda v: mpq(v if isinstance(v, float) else fraction(v)))
    return _solved(exact, size, proper) if model.defined(size) else None


_solved = lru_cache(maxsize=8)(Solution)


def value(model: Model, pairs: int, proper: bool) -> Num:
    """The minimax cost, in the model's kind of number. A search's floats are taken as exact."""
    size, numbers = pairs // model.design.step, list[Num]()
    if not model.defined(size):
        raise Undefined

    def noted(number: Num) -> Num:
        numbers.append(number)
        return number

    _essential(model).convert(noted)
    if all(isinstance(number, Rational | float) for number in numbers):
        solution = solve(model, size, proper)
        assert solution is not None
        return fraction(solution.value)
    if model.arithmetic.scout() is None:
        raise LimitError(
            "a minimax is a linear program, whose value is found as a formula in one parameter "
            "only; give the others values"
        )
    return Solution(_essential(model), size, proper).value


class OtherSize(InputError, Undefined):
    """A minimax learner is asked at another size: undefined in a term, and elsewhere an error."""


class Optimal(Learner):
    """The learner of a solution, which is made for one size."""

    def __init__(self, solution: Solution) -> None:
        self.solution, self.name = solution, "proper-minimax" if solution.proper else "minimax"
        self.chooses = solution.proper

    def defined(self, size: int) -> bool:
        return size == self.solution.pairs

    def check(self, model: Model) -> None:
        super().check(model)
        own = self.solution.model
        if (model.inputs, model.labels, model.guesses) != (own.inputs, own.labels, own.guesses):
            raise InputError(f"this {self.name} learner is for other inputs, labels or guesses")

    def _play(self, d: Training, q: int | None) -> dict[Any, Fraction]:
        if not self.defined(len(d)):
            raise OtherSize(f"this {self.name} learner is for size {self.solution.size} alone")
        return self.solution.play(self.solution.situation(d, q))

    def guess(self, model: Model, d: Training, q: int) -> Guess:
        if not self.solution.proper:
            return {model.guesses.values[g]: chance for g, chance in self._play(d, q).items()}
        return mix((chance, h.guess(model, d, q)) for h, chance in self.choices(model, d).items())

    def choices(self, model: Model, d: Training) -> Choices:
        if not self.chooses:
            return {self: 1}
        words = self._play(d, None).items()
        return {Constant("", as_guesses(model, word) or word): chance for word, chance in words}

    def effort(self, model: Model, size: int) -> int:
        return 20 + 2 * model.n + len(self.solution.words) * (3 + min(size, model.n))


def _input_sets(model: Model, size: int, repeats: bool) -> dict[int, int]:
    """For each number of distinct inputs, how many lists of sorted inputs have so many."""
    n = len(model.support)
    if not model.design.repeats or size == 0:
        return {size: binomial(n, size)}
    counts = range(1, min(size, n, 200) + 1)
    return {k: binomial(n, k) * (binomial(size - 1, k - 1) if repeats else 1) for k in counts}


def sorted_training_sets(model: Model, size: int, repeats: bool) -> int:
    """A bound on the number of sorted training sets that the words of the class can give."""
    words = len(model.hypotheses or ())
    if not model.design.independent:
        ordered = not model.design.ignores_order
        return count_training_sets(_essential(model), size * model.design.step, ordered)
    if model.noise is None:
        sets = _input_sets(model, size, repeats).items()
        return capped(sum(count * min(words, model.r**k) for k, count in sets))
    if model.design.repeats:
        return binomial(len(model.support) * model.r + size - 1, size)
    return capped(binomial(len(model.support), size) * model.r ** min(size, 64))


def minimax_work(model: Model, size: int, proper: bool) -> int:
    """The microseconds to fill the game's table, and then to invert a matrix over the words."""
    words = len(model.hypotheses or ())
    fitting: float
    if not model.design.independent:
        fitting = words * sorted_training_sets(model, size, repeats=True) * (1 + size)
    elif model.noise is None:  # each word fits one training set on a set of inputs, and many merge
        fitting = words * capped(sum(_input_sets(model, size, repeats=False).values())) / 2
    else:
        fitting = words * sorted_training_sets(model, size, repeats=True)
    options = model.n + words if proper else model.n * len(model.guesses)
    if proper and model.design.off_training:  # few sets leave the same test points, so few merge
        options *= 4
    tables = words * model.n * (words if proper else model.r * len(model.guesses))
    lengthening = 1 + size / 200
    work = (3 * fitting * options + tables) * CALL + (12 if proper else 4) * words**3 * STEP
    return int(min(1000 + work * lengthening, OUT_OF_REACH))
