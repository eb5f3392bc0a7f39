"""A problem and its joint table, from the definitions. It shares no code with the engine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, pairwise, permutations, product
from math import comb, factorial, perm, prod

from .polynomials import ONE, ZERO, Poly, Value, rational, total
from .reading import Budget, Matrix, NotLinear, Rejected, Undefined, Vector, Word, require

Pairs = tuple[tuple[int, int], ...]
"""Inputs with their labels."""
Cell = tuple[Pairs, int]
"""A training set d and a test point q."""
JointTable = dict[Cell, list[Value]]
IS_DISTINCT = {"draws": False, "distinct": True}
"""For each kind of size, whether a training set may not repeat an input."""


@dataclass(frozen=True)
class Target:
    weight: Value
    word: Word | None
    """Its label at each input, if it is a function."""
    clean: Matrix
    shown: Matrix
    """The distribution of the label at each input, once the noise has acted on `clean`."""


@dataclass(frozen=True)
class Listed:
    """A prior on some targets. In a hole, each function's weight is a variable."""

    targets: tuple[Target, ...]
    known: dict[Pairs, Value] = field(default_factory=dict, compare=False)

    @property
    def effort(self) -> int:
        return len(self.targets)

    def evidence(self, pairs: Pairs) -> Value:
        """The probability of seeing those labels at those inputs."""
        if pairs not in self.known:
            possible = (f for f in self.targets if all(f.shown[x][y] for x, y in pairs))
            self.known[pairs] = total(f.weight * likelihood(f, pairs) for f in possible)
        return self.known[pairs]


@dataclass(frozen=True)
class Dirichlet:
    alpha: Vector
    shared: bool
    effort = 10

    def evidence(self, pairs: Pairs) -> Value:
        chance = ONE
        for i, (x, y) in enumerate(pairs):
            earlier = [b for a, b in pairs[:i] if self.shared or a == x]
            chance *= (self.alpha[y] + earlier.count(y)) / (sum(self.alpha) + len(earlier))
        return chance


Prior = Listed | Dirichlet


def likelihood(target: Target, pairs: Pairs) -> Fraction:
    return prod((target.shown[x][y] for x, y in pairs), start=ONE)


def is_hole(prior: Prior) -> bool:
    return isinstance(prior, Listed) and isinstance(prior.targets[0].weight, Poly)


def targets_of(prior: Prior) -> tuple[Target, ...]:
    if not isinstance(prior, Listed):
        raise Rejected("this needs a list of targets")
    return prior.targets


def evenly_on(targets: Sequence[Target]) -> Listed:
    return Listed(tuple(replace(f, weight=Fraction(1, len(targets))) for f in targets))


def row_name(d: Pairs, q: int | None = None) -> str:
    """What a proof calls a training set, or one with a test point."""
    return ("" if q is None else f"q{q}|") + ",".join(f"{x}:{y}" for x, y in d)


def weight_name(word: Iterable[int]) -> str:
    """The variable for a function's weight in a hole."""
    return "p_" + ".".join(map(str, word))


@dataclass(frozen=True)
class Learner:
    """A kind, with the keys that this kind has. `learners.KINDS` says what it guesses."""

    kind: str
    words: tuple[Word, ...] = ()
    k: int = 0
    points: Matrix = ()
    pick: str = ""
    among: tuple[Learner, ...] = ()
    orientations: Mapping[tuple[str, str], Fraction] = field(default_factory=dict, compare=False)
    """For a set of inputs and an edge, by their names, the chance of guessing the label 1."""


@dataclass(frozen=True)
class Problem:
    n: int
    r: int
    sampling: Vector
    prior: Prior
    test: str | Vector = "ots"
    size: str = "distinct"
    truth: Prior | None = None
    loss: Matrix = ()
    noise: tuple[Matrix, ...] | None = None
    ties: str | Word = "split"
    answers: Word | None = None
    """The guess that names each label."""
    learners: Mapping[str, Learner] = field(default_factory=dict)
    budget: Budget = field(default_factory=Budget)
    digits: int = 1
    """The length of its longest number."""
    hypotheses: tuple[Target, ...] = ()
    """The class, if there is one."""
    solution: Callable[[str, int], object] = lambda function, size: {}
    """What the proof offers for `minimax` or `proper_minimax` at a size. None of it is trusted."""
    three_valued: bool = True
    """Whether conditions follow Kleene's logic. Before version 3, any undefined part counted."""

    @property
    def nature(self) -> Prior:
        """What the target is drawn from."""
        return self.truth or self.prior

    def test_points(self, xs: Sequence[int]) -> list[tuple[int, Fraction]]:
        match self.test:
            case tuple() as chances:
                return [(q, p) for q, p in enumerate(chances) if p]
            case "iid":
                return [(q, p) for q, p in enumerate(self.sampling) if p]
            case "ots":
                unseen = [(q, p) for q, p in enumerate(self.sampling) if p and q not in xs]
                mass = sum(p for _, p in unseen)
                return [(q, p / mass) for q, p in unseen]
        raise NotImplementedError(f"the test {self.test} has no meaning")

    def row(self, prior: Prior, d: Pairs, q: int) -> list[Value]:
        return [prior.evidence(tuple(sorted((*d, (q, y))))) for y in range(self.r)]

    def table(self, m: int, ordered: bool = False) -> JointTable:
        """P(d, q, y), given that a test point exists. Unordered, by rule `counts`."""
        n, r, distinct = self.n, self.r, IS_DISTINCT[self.size]
        self.budget.spend(
            table_size(n, r, m, self.size, ordered) * (self.nature.effort + m) * self.slowness(m)
        )
        sequences: Iterable[tuple[int, ...]]
        if ordered:
            sequences = permutations(range(n), m) if distinct else product(range(n), repeat=m)
        else:
            sequences = (combinations if distinct else combinations_with_replacement)(range(n), m)
        drawn = [
            (xs, prod((self.sampling[x] for x in xs), start=ONE), self.test_points(xs))
            for xs in sequences
        ]
        mass = ONE
        if distinct or self.test == "ots":
            mass = total(p * (1 if ordered else orders(xs)) for xs, p, points in drawn if points)
        if not mass:
            raise Undefined
        table: JointTable = {}
        for xs, chance, points in drawn:
            runs = [(x, 1) for x in xs] if ordered else Counter(xs).items()
            for parts in product(*(combinations_with_replacement(range(r), k) for _, k in runs)):
                d = tuple(zip(xs, (y for part in parts for y in part), strict=True))
                for q, asked in points:
                    weight = chance * asked * (1 if ordered else orders(d)) / mass
                    if any(row := [p * weight for p in self.row(self.nature, d, q)]):
                        table[d, q] = row
        return table

    def training_sets(self, pairs: Pairs, cuts: Sequence[int]) -> Iterator[tuple[Pairs, Fraction]]:
        """Each training set made of these pairs, with the chance of drawing its inputs.

        The `cuts` rise from 0 to its size. Between two, its orders are summed, by rule `counts`.
        With sizes in distinct inputs, those that repeat an input are left out.
        """
        distinct, m = IS_DISTINCT[self.size], cuts[-1]
        drawn = [(x, y) for x, y in pairs if self.sampling[x]]
        lengths = [end - start for start, end in pairwise(cuts)]
        sets = prod(comb(len(drawn) + (0 if distinct else k - 1), k) for k in lengths)
        self.budget.spend(sets * (5 + m) * self.slowness(m))
        choose = combinations if distinct else combinations_with_replacement
        for parts in product(*(choose(drawn, k) for k in lengths)) if sets else ():
            d = tuple(pair for part in parts for pair in part)
            if not distinct or len(dict(d)) == m:
                ways = Fraction(prod(map(orders, parts)))
                yield d, prod((self.sampling[x] for x, _ in d), start=ways)

    def slowness(self, m: int) -> int:
        """How many steps one counts for, since the numbers of a table at this size are long."""
        return 1 + (self.digits * (m + 1) // 500) ** 2

    def words(self) -> list[Word]:
        """Those of the class."""
        return [f.word for f in self.hypotheses if f.word]

    def words_as_guesses(self) -> list[Word]:
        return [tuple(self.label_guesses()[y] for y in word) for word in self.words()]

    def by_target(self) -> list[tuple[Value, Problem]]:
        """The problem with each target in turn as the truth, after that target's probability."""
        return [(f.weight, replace(self, truth=evenly_on([f]))) for f in targets_of(self.nature)]

    def label_guesses(self) -> Word:
        if self.answers is None:
            raise Rejected("this needs each label to be a guess")
        return self.answers

    def function_weights(self, prior: Prior) -> list[Fraction]:
        """The probability of each function, listed or not, in the order of their words."""
        require(not is_hole(prior), "this is not linear in the prior", NotLinear)
        self.budget.spend(self.r**self.n * self.n)
        found = {f.word: rational(f.weight) for f in targets_of(prior)}
        require(None not in found, "this needs a prior on functions")
        return [found.get(word, ZERO) for word in product(range(self.r), repeat=self.n)]

    def is_ideal(self, prior: Prior) -> bool:
        """The definition of a relative ideal, tried with every center and pair of words."""
        require(self.r == 2, "a relative ideal has two labels")
        p = self.function_weights(prior)
        self.budget.spend(len(p) ** 3 // 10)
        words = range(len(p))  # as bits: u is farther from g than v if v ⊕ g is within u ⊕ g
        return any(
            all(p[u] <= p[v] for u in words for v in words if (v ^ g) & ~(u ^ g) == 0)
            for g in words
        )

    def noise_rate(self) -> Fraction:
        if self.noise is None:
            return ZERO
        slips = {channel[y][z] for channel in self.noise for y, z in permutations(range(self.r), 2)}
        require(len(slips) == 1, "this noise is no single rate")
        return slips.pop() * (self.r - 1)

    def is_negative_type(self) -> bool:
        """Whether −zᵀLz, on the basis e_y − e_0 of Σz = 0, survives symmetric elimination."""
        self.budget.spend(self.r**4 * self.digits)
        loss, rest = [self.loss[g] for g in self.label_guesses()], range(1, self.r)
        half = [[loss[a][0] + loss[0][b] - loss[a][b] - loss[0][0] for b in rest] for a in rest]
        form = [[half[a][b] + half[b][a] for b in range(len(half))] for a in range(len(half))]
        while form:
            (pivot, *top), *below = form
            if pivot < 0 or (pivot == 0 and any(top)):
                return False
            form = [
                [v - lead * t / pivot for v, t in zip(row, top, strict=True)] if pivot else row
                for lead, *row in below
            ]
        return True


def table_size(n: int, r: int, m: int, size: str, ordered: bool) -> int:
    """The most numbers that a table can have."""
    if IS_DISTINCT[size]:
        sets = (perm(n, m) if ordered else comb(n, m)) * r**m
    else:
        sets = (n * r) ** m if ordered else comb(n * r + m - 1, m)
    return int(sets * n * r)


def orders(items: Sequence[object]) -> int:
    return factorial(len(items)) // prod(map(factorial, Counter(items).values()))


def unit(position: int, length: int) -> Vector:
    return tuple(ONE if i == position else ZERO for i in range(length))
